// One thread clears the result, but a barrier does not hold back the other blocks.
// expect: sum_atomic: fail safe
// says: global-race
#include "lab.h"

enum { BLOCK = 256 };

__global__ void atomic_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i == 0) *out = 0; // <- here
    __syncthreads();
    if (i < n) atomicAdd(out, x[i]);
}

void sum_atomic(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}
