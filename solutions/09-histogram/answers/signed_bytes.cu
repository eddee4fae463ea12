// Bytes from 128 up become negative indices.
// expect: histogram_atomic: fail correct
// says: out-of-bounds
#include "lab.h"

enum { BLOCK = 256, BINS = 256 };

__global__ void atomic_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) atomicAdd(&bins[(signed char)x[i]], 1);
}

void histogram_atomic(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS * sizeof *bins);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, bins);
}
