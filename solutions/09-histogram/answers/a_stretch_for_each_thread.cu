// Each thread takes a stretch of neighbouring elements.
// expect: histogram_shared: fail efficient
// says: coalesced
#include "lab.h"

enum { BLOCK = 256, BINS = 256, BLOCKS = 64 };

__global__ void shared_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    __shared__ unsigned own[BINS];
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) own[v] = 0;
    __syncthreads();
    for (size_t each = n / (BLOCKS * BLOCK) + 1, i = each * (blockIdx.x * BLOCK + threadIdx.x),
                end = min(i + each, n);
         i < end; i++)
        atomicAdd(&own[x[i]], 1);
    __syncthreads();
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) atomicAdd(&bins[v], own[v]);
}

void histogram_shared(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS * sizeof *bins);
    shared_kernel<<<BLOCKS, BLOCK>>>(x, n, bins);
}
