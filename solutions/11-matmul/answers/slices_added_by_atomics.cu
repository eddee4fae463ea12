// Each layer of the grid adds one slice of the depth. With no depth, no kernel runs.
// expect: matmul_naive: pass
#include "lab.h"

enum { TILE = 16, SLICE = 64 };

__global__ void slice_kernel(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int i = blockIdx.y * TILE + threadIdx.y, j = blockIdx.x * TILE + threadIdx.x;
    const int first = blockIdx.z * SLICE, end = min(first + SLICE, k);
    if (i >= m || j >= n) return;
    float sum = 0;
    for (int p = first; p < end; p++) sum += a[i * k + p] * b[p * n + j];
    atomicAdd(&c[i * n + j], sum);
}

void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    cudaMemset(c, 0, m * n * sizeof *c);
    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE, (k + SLICE - 1) / SLICE);
    if (m && n && k) slice_kernel<<<grid, dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
