// The later passes work in place. That is a race once such a pass has two blocks.
// expect: sum_fast: fail safe
// says: global-race
#include "lab.h"

enum { BLOCK = 256, TILE = 8 * BLOCK };

__global__ void pass_kernel(const double *x, size_t n, double *totals)
{
    __shared__ double of_warp[BLOCK / 32];
    const size_t first = (size_t)blockIdx.x * TILE;
    double sum = 0;
    for (size_t i = first + threadIdx.x; i < first + TILE && i < n; i += BLOCK) sum += x[i];
    for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(~0u, sum, step);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = sum;
    __syncthreads();
    if (threadIdx.x > 0) return;
    for (int w = 1; w < BLOCK / 32; w++) sum += of_warp[w];
    totals[blockIdx.x] = sum; // <- here
}

void sum_fast(const double *x, size_t n, double *out)
{
    double *totals;
    cudaMalloc(&totals, (n / TILE + 1) * sizeof *totals);
    do {
        const size_t blocks = n / TILE + 1;
        pass_kernel<<<blocks, BLOCK>>>(x, n, totals);
        x = totals;
        n = blocks;
    } while (n > 1);
    cudaMemcpy(out, totals, sizeof *out, cudaMemcpyDeviceToDevice);
    cudaFree(totals);
}
