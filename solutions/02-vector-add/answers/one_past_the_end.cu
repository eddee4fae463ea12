// The guard lets one thread too many through.
// expect: vector_add: fail safe
// says: out-of-bounds
#include "lab.h"

enum { BLOCK = 256 };

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) c[i] = a[i] + b[i]; // <- here
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(a, b, c, n);
}
