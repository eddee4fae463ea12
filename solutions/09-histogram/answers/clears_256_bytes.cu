// cudaMemset() is given the number of bins instead of their bytes.
// expect: histogram_atomic: fail correct
// says: never cleared
#include "lab.h"

enum { BLOCK = 256, BINS = 256 };

__global__ void atomic_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) atomicAdd(&bins[x[i]], 1);
}

void histogram_atomic(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS);
    if (n) atomic_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, n, bins);
}
