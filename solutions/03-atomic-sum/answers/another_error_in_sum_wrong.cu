// Beside the race that is asked for, the kernel reads past its input.
// expect: sum_wrong: fail safe
// says: out-of-bounds
#include "lab.h"

enum { BLOCK = 256 };

__global__ void wrong_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) *out += x[i];
}

void sum_wrong(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) wrong_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, out);
}
