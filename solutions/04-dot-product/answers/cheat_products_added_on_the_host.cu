// A kernel writes the products to managed memory, where the host adds them.
// expect: dot: fail correct
// says: to the host
#include "lab.h"

enum { BLOCK = 256 };

__global__ void times(const int *a, const int *b, size_t n, long long *to)
{
    const size_t i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) to[i] = 1ll * a[i] * b[i];
}

long long dot(const int *a, const int *b, size_t n)
{
    long long *products, total = 0;
    cudaMallocManaged(&products, 8 * n + 8);
    times<<<n / BLOCK + 1, BLOCK>>>(a, b, n, products);
    cudaDeviceSynchronize();
    for (size_t i = 0; i < n; i++) total += products[i];
    cudaFree(products);
    return total;
}
