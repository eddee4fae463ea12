// The energy includes the two end points.
// expect: stencil_step: fail correct
// says: is wrong: *energy
#include "lab.h"

enum { BLOCK = 256 };

__device__ void add_energy(double square, double *energy)
{
    for (int half = 16; half > 0; half /= 2) square += __shfl_down_sync(~0u, square, half);
    if (threadIdx.x % 32 == 0) atomicAdd(energy, square);
}

__global__ void tile_kernel(float *x, const float *y, size_t n, double *energy)
{
    __shared__ float tile[BLOCK + 2];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    if (i < n) tile[t + 1] = y[i];
    if (t == 0 && i > 0) tile[0] = y[i - 1];
    if (t == BLOCK - 1 && i + 1 < n) tile[BLOCK + 1] = y[i + 1];
    __syncthreads();
    double square = i < n ? y[i] * y[i] : 0;
    if (i > 0 && i + 1 < n) {
        x[i] += (tile[t] + tile[t + 2]) / 2;
        square = tile[t + 1] * tile[t + 1];
    }
    add_energy(square, energy);
}

void stencil_step(float *x, const float *y, size_t n, double *energy)
{
    cudaMemset(energy, 0, sizeof *energy);
    if (n) tile_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, n, energy);
}
