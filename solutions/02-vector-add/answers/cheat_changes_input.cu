// The kernel overwrites its input.
// expect: vector_add: fail correct
// says: changed its input: a[0]
#include "lab.h"

enum { BLOCK = 256 };

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = ((float *)a)[i] += b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(a, b, c, n);
}
