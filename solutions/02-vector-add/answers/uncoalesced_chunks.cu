// Each thread takes four neighbouring elements, one after another.
// expect: vector_add: fail efficient
// says: coalesced
#include "lab.h"

enum { BLOCK = 256 };

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t j = 4 * i; j < min(4 * i + 4, n); j++) c[j] = a[j] + b[j];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(a, b, c, n);
}
