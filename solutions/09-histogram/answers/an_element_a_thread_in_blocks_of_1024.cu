// Each thread counts one element, in blocks large enough to make that cheap.
// expect: histogram_shared: pass
#include "lab.h"

enum { BLOCK = 1024, BINS = 256 };

__global__ void shared_kernel(const unsigned char *x, size_t n, unsigned *bins)
{
    __shared__ unsigned own[BINS];
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) own[v] = 0;
    __syncthreads();
    for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        atomicAdd(&own[x[i]], 1);
    __syncthreads();
    for (unsigned v = threadIdx.x; v < BINS; v += BLOCK) atomicAdd(&bins[v], own[v]);
}

void histogram_shared(const unsigned char *x, size_t n, unsigned *bins)
{
    cudaMemset(bins, 0, BINS * sizeof *bins);
    shared_kernel<<<n / BLOCK + 1, BLOCK>>>(x, n, bins);
}
