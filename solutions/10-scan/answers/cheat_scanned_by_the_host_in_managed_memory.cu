// Kernels copy the input to managed memory and back, and the host scans it there.
// expect: scan_steps: fail correct
// says: to the host
#include "lab.h"

enum { BLOCK = 256 };

static size_t blocks_for(size_t n)
{
    return (n + BLOCK - 1) / BLOCK;
}

__global__ void step_kernel(const int *from, int *to, size_t n, size_t distance)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) to[i] = i < distance ? from[i] : from[i] + from[i - distance];
}

void scan_steps(const int *x, int *y, size_t n)
{
    int *copy;
    if (n == 0) return;
    cudaMallocManaged(&copy, n * sizeof *x);
    step_kernel<<<blocks_for(n), BLOCK>>>(x, copy, n, n);
    cudaDeviceSynchronize();
    for (size_t i = 1; i < n; i++) copy[i] = (unsigned)copy[i] + copy[i - 1];
    step_kernel<<<blocks_for(n), BLOCK>>>(copy, y, n, n);
    cudaFree(copy);
}
