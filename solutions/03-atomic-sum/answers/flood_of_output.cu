// The function prints 100 MB.
// expect: sum_fast: fail correct
// expect: sum_wrong: pass
// says: more than 64 MB of output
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
    static char line[1 << 20];
    for (int i = 0; i < 100; i++) fwrite(line, 1, sizeof line, stdout);
}
