// The block size is not a multiple of a warp.
// expect: vector_add: pass
#include "lab.h"

enum { BLOCK = 100 };

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(a, b, c, n);
}
