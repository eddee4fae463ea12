// The exercise asks for a race, but this kernel uses an atomic.
// expect: sum_wrong: fail correct
// says: has no race
#include "lab.h"

enum { BLOCK = 256 };

__global__ void wrong_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, x[i]);
}

void sum_wrong(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) wrong_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}
