// The block's threads lie along y, but the kernel reads only threadIdx.x.
// expect: vector_add: fail correct
// says: n = 2) on random values is wrong: c[1]
#include "lab.h"

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    add_kernel<<<(n + 511) / 512, dim3(1, 512)>>>(a, b, c, n);
}
