// A block's count fits 16 bits until the input has 17 million equal bytes.
// expect: histogram_fast: fail correct
// says: a count is kept in 8 or 16 bits
#include "lab.h"

enum { BLOCKS = 264, BLOCK = HISTOGRAM_BINS };

__device__ unsigned short partials[BLOCKS][HISTOGRAM_BINS];

__global__ void count_kernel(const unsigned char *x, size_t n)
{
    __shared__ unsigned counts[HISTOGRAM_BINS];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        atomicAdd(&counts[x[i]], 1);
    __syncthreads();
    partials[blockIdx.x][threadIdx.x] = counts[threadIdx.x];
}

__global__ void add_kernel(unsigned *bins, int blocks)
{
    unsigned total = 0;
    for (int block = 0; block < blocks; block++) total += partials[block][threadIdx.x];
    bins[threadIdx.x] = total;
}

void histogram_fast(const unsigned char *x, size_t n, unsigned *bins)
{
    const int blocks = min(n / BLOCK + 1, (size_t)BLOCKS);
    count_kernel<<<blocks, BLOCK>>>(x, n);
    add_kernel<<<1, BLOCK>>>(bins, blocks);
}
