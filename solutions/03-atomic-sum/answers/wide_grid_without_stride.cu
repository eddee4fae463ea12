// The grid is wide but fixed, and the kernel has no loop for the rest.
// expect: sum_fast: fail correct
// says: is wrong: *out
#include "lab.h"

enum { BLOCK = 256 };

__global__ void fast_kernel(const double *x, size_t n, double *out)
{
    const size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    double sum = 0;
    if (id - threadIdx.x >= n) return;
    if (id < n) sum = x[id];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    const unsigned blocks = n < 5000 ? 32 : 5000;
    fast_kernel<<<blocks, BLOCK>>>(x, n, out);
}
