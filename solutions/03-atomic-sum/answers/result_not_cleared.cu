// The result is not set to zero first.
// expect: sum_atomic: fail correct
// says: never cleared
#include "lab.h"

enum { BLOCK = 256 };

__global__ void atomic_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, x[i]);
}

void sum_atomic(const double *x, size_t n, double *out)
{
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}
