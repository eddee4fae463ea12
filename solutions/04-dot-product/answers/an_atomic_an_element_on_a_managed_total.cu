// Each element gets an atomic on a total in managed memory.
// expect: dot: fail efficient
// says: global atomics
#include "lab.h"

enum { BLOCK = 256, BLOCKS = 32 };

__global__ void dot_kernel(const int *a, const int *b, size_t n, long long *partials)
{
    const unsigned t = threadIdx.x;
    for (size_t i = blockIdx.x * BLOCK + t; i < n; i += gridDim.x * BLOCK)
        atomicAdd((unsigned long long *)partials, 1ll * a[i] * b[i]);
}

long long dot(const int *a, const int *b, size_t n)
{
    long long partials[BLOCKS], *device_partials, total = 0;
    cudaMallocManaged(&device_partials, sizeof partials);
    cudaMemset(device_partials, 0, sizeof partials);
    dot_kernel<<<BLOCKS, BLOCK>>>(a, b, n, device_partials);
    cudaMemcpy(partials, device_partials, sizeof partials, cudaMemcpyDeviceToHost);
    cudaFree(device_partials);
    for (int i = 0; i < BLOCKS; i++) total += partials[i];
    return total;
}
