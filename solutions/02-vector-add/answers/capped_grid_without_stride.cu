// The grid has a cap, but the kernel has no loop for the rest.
// expect: vector_add: fail correct
// says: never set
#include "lab.h"

enum { BLOCK = 256 };

static unsigned blocks_for(size_t n)
{
    return (n + BLOCK - 1) / BLOCK;
}

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<min(blocks_for(n), 1024), 1024>>>(a, b, c, n);
}
