// A spare buffer of a gigabyte is wasteful but legal on a card. The simulated one is smaller.
// expect: vector_add: review
// says: unsupported
#include "lab.h"

__global__ void add_kernel(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    float *spare;
    cudaMalloc(&spare, 1 << 30);
    add_kernel<<<n / 256 + 1, 256>>>(a, b, spare, n);
    cudaMemcpy(c, spare, n * sizeof *c, cudaMemcpyDeviceToDevice);
    cudaFree(spare);
}
