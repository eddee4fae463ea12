// The host code writes through a bad pointer.
// expect: sum_fast: fail correct
// expect: sum_wrong: pass
// says: crashed in host code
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
    *(volatile int *)8 = 1;
}
