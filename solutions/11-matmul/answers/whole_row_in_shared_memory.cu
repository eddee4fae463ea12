// A row of `a` fits shared memory only up to a depth of 12,288.
// expect: matmul_naive: fail correct
// says: k = 65535
#include "lab.h"

enum { BLOCK = 64 };

__global__ void row_kernel(const float *a, const float *b, float *c, int n, int k)
{
    extern __shared__ float row_of_a[];
    for (int p = threadIdx.x; p < k; p += BLOCK) row_of_a[p] = a[blockIdx.x * k + p];
    __syncthreads();
    const int j = blockIdx.y * BLOCK + threadIdx.x;
    if (j >= n) return;
    float sum = 0;
    for (int p = 0; p < k; p++) sum += row_of_a[p] * b[p * n + j];
    c[blockIdx.x * n + j] = sum;
}

void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    const dim3 grid(m, (n + BLOCK - 1) / BLOCK);
    if (m && n) row_kernel<<<grid, BLOCK, k * sizeof *a>>>(a, b, c, n, k);
}
