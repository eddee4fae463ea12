// One block does all the work.
// expect: vector_add: fail efficient
// says: busiest block
#include "lab.h"

enum { BLOCK = 256 };

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    for (size_t j = i; j < n; j += BLOCK) c[j] = a[j] + b[j];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<1, BLOCK>>>(a, b, c, n);
}
