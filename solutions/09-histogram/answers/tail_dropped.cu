// The bytes after the last group of four are left out.
// expect: histogram_fast: fail correct
// says: is wrong: bins[
#include "lab.h"

enum { BLOCK = 256, BINS = 256, BLOCKS = 64 };

__global__ void fast_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    __shared__ unsigned own[BINS];
    const size_t first = blockIdx.x * BLOCK + threadIdx.x;
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) own[v] = 0;
    __syncthreads();
    for (size_t i = first; i < n / 4; i += gridDim.x * BLOCK) {
        const uchar4 four = ((const uchar4 *)x)[i];
        atomicAdd(&own[four.x], 1);
        atomicAdd(&own[four.y], 1);
        atomicAdd(&own[four.z], 1);
        atomicAdd(&own[four.w], 1);
    }
    __syncthreads();
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) atomicAdd(&bins[v], own[v]);
}

void histogram_fast(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS * sizeof *bins);
    fast_kernel<<<BLOCKS, BLOCK>>>(x, n, bins);
}
