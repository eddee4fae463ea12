// A row of `a` is taken to be as long as a row of `c`.
// expect: matmul_naive: fail correct
// says: is wrong: c[
#include "lab.h"

enum { TILE = 16 };

static dim3 grid_for(size_t m, size_t n, unsigned side)
{
    return dim3((n + side - 1) / side, (m + side - 1) / side);
}

__global__ void naive_kernel(const float *a, const float *b, float *c, int m, int n, int k)
{
    const int i = blockIdx.y * TILE + threadIdx.y, j = blockIdx.x * TILE + threadIdx.x;
    if (i >= m || j >= n) return;
    float sum = 0;
    for (int p = 0; p < k; p++) sum += a[i * n + p] * b[p * n + j];
    c[i * n + j] = sum;
}

void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    if (m && n) naive_kernel<<<grid_for(m, n, TILE), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
}
