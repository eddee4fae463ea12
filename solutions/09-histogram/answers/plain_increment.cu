// The bins are counted with no atomic.
// expect: histogram_atomic: fail correct
// says: global-race
#include "lab.h"

enum { BLOCK = 256, BINS = 256 };

__global__ void atomic_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) bins[x[i]]++;
}

void histogram_atomic(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS * sizeof *bins);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, bins);
}
