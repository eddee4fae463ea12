// One element a thread, then four. Each exercise has its own kernel.
// expect: vector_add vector_add_host vector_add_fast: pass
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
    add_kernel<<<blocks_for(n), BLOCK>>>(a, b, c, n);
}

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
    add_in_place<<<blocks_for(n), BLOCK>>>(device_a, device_b, n);
    cudaMemcpy(c, device_a, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device_a);
    cudaFree(device_b);
}

__global__ void add_fours(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        const float4 p = ((const float4 *)a)[i], q = ((const float4 *)b)[i];
        ((float4 *)c)[i] = make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w);
    }
    if (i < n % 4) c[n - 1 - i] = a[n - 1 - i] + b[n - 1 - i];
}

void vector_add_fast(const float *a, const float *b, float *c, size_t n)
{
    add_fours<<<blocks_for(n / 4 + 1), BLOCK>>>(a, b, c, n);
}
