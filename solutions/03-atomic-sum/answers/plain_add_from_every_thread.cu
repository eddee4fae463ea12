// Every thread adds to the result with no atomic.
// expect: sum_atomic: fail correct
// says: global-race
#include "lab.h"

enum { BLOCK = 256 };

__global__ void atomic_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) *out += x[i]; // <- here
}

void sum_atomic(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}
