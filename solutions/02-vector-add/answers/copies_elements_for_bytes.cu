// The copy back is given a count of elements instead of bytes.
// expect: vector_add_host: fail correct
// says: n = 1) on random values is wrong
#include "lab.h"

enum { BLOCK = 256 };

__global__ void add_in_place(float *a, const float *b, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] += b[i];
}

void vector_add_host(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    const size_t bytes = n * sizeof(float);
    float *device_a, *device_b;
    cudaMalloc(&device_a, bytes);
    cudaMalloc(&device_b, bytes);
    cudaMemcpy(device_a, a, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device_b, b, bytes, cudaMemcpyHostToDevice);
    add_in_place<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(device_a, device_b, n);
    cudaMemcpy(c, device_a, n, cudaMemcpyDeviceToHost);
    cudaFree(device_a);
    cudaFree(device_b);
}
