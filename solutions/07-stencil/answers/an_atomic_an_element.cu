// Each element adds its energy with an atomic of its own.
// expect: stencil_step: fail efficient
// says: global atomics
#include "lab.h"

enum { BLOCK = 256 };

__global__ void tile_kernel(float *x, const float *y, size_t n, double *energy)
{
    __shared__ float tile[BLOCK + 2];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    if (i < n) tile[t + 1] = y[i];
    if (t == 0 && i > 0) tile[0] = y[i - 1];
    if (t == BLOCK - 1 && i + 1 < n) tile[BLOCK + 1] = y[i + 1];
    __syncthreads();
    double square = 0;
    if (i > 0 && i + 1 < n) {
        x[i] += (tile[t] + tile[t + 2]) / 2;
        square = tile[t + 1] * tile[t + 1];
    }
    atomicAdd(energy, square);
}

void stencil_step(float *x, const float *y, size_t n, double *energy)
{
    cudaMemset(energy, 0, sizeof *energy);
    if (n) tile_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, n, energy);
}
