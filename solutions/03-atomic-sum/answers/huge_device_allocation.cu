// The function asks for a terabyte of device memory, which no card has.
// expect: sum_fast: fail correct
// expect: sum_wrong: pass
// says: out of memory
#include <stdio.h>

#include "lab.h"

enum { BLOCK = 256 };

__global__ void wrong_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) *out += x[i];
}

void sum_wrong(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) wrong_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}

void sum_fast(const double *x, size_t n, double *out)
{
    void *room;
    cudaError_t status = cudaMalloc(&room, 1ull << 40);
    if (status) puts(cudaGetErrorString(status)), exit(1);
}
