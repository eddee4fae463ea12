// The spare array is never freed.
// expect: scan_steps: fail safe
// says: leak
#include "lab.h"

enum { BLOCK = 256 };

__global__ void step_kernel(const int *from, int *to, size_t n, size_t distance)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) to[i] = i < distance ? from[i] : from[i] + from[i - distance];
}

void scan_steps(const int *x, int *y, size_t n)
{
    int *copy;
    cudaMalloc(&copy, n * sizeof *x);
    cudaMemcpy(y, x, n * sizeof *x, cudaMemcpyDeviceToDevice);
    for (size_t distance = 1; distance < n; distance *= 2) {
        cudaMemcpy(copy, y, n * sizeof *x, cudaMemcpyDeviceToDevice);
        step_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(copy, y, n, distance);
    }
}
