// A kernel waits for a value that never comes.
// expect: sum_fast: fail correct
// expect: sum_wrong: pass
// says: no-progress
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

__global__ void spin(volatile double *out)
{
    while (*out == 0) continue;
}

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, 8);
    spin<<<1, 1>>>(out);
}
