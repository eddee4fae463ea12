// The host reads the partial sums straight from managed memory.
// expect: dot: pass
#include "lab.h"

enum { BLOCK = 256, BLOCKS = 32 };

__global__ void dot_kernel(const int *a, const int *b, size_t n, long long *partials)
{
    __shared__ long long cache[BLOCK];
    const unsigned t = threadIdx.x;
    long long sum = 0;
    for (size_t i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        sum += (long long)a[i] * b[i];
    cache[t] = sum;
    __syncthreads();
    for (unsigned half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) cache[t] += cache[t + half];
        __syncthreads();
    }
    if (t == 0) partials[blockIdx.x] = cache[0];
}

long long dot(const int *a, const int *b, size_t n)
{
    long long partials[BLOCKS], *device_partials, total = 0;
    cudaMallocManaged(&device_partials, sizeof partials);
    dot_kernel<<<BLOCKS, BLOCK>>>(a, b, n, device_partials);
    cudaDeviceSynchronize();
    for (int i = 0; i < BLOCKS; i++) partials[i] = device_partials[i];
    cudaFree(device_partials);
    for (int i = 0; i < BLOCKS; i++) total += partials[i];
    return total;
}
