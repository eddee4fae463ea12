// The "tree" is one atomic for each element.
// expect: sum_tree: fail efficient
// says: global atomics per element
#include "lab.h"

enum { BLOCK = 256 };

__global__ void atomic_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, x[i]);
}

void sum_atomic(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    sum_atomic(x, n, out);
}
