// A queue shares the tiles out, but only between two blocks.
// expect: max_reduce: fail efficient
// says: the busiest block
#include <limits.h>

#include "lab.h"

enum { BLOCK = 256, TILE = 2048, BLOCKS = 2 };

__device__ unsigned next_tile;

__global__ void start_queue(int *out)
{
    *out = INT_MIN;
    next_tile = 0;
}

__global__ void queue_kernel(const int *x, size_t n, int *out)
{
    __shared__ unsigned ticket;
    int largest = INT_MIN;
    for (;;) {
        if (threadIdx.x == 0) ticket = atomicAdd(&next_tile, 1);
        __syncthreads();
        const size_t first = (size_t)ticket * TILE;
        __syncthreads();
        if (first >= n) break;
        for (size_t i = first + threadIdx.x; i < n && i < first + TILE; i += BLOCK)
            largest = max(largest, x[i]);
    }
    for (int bit = 16; bit > 0; bit /= 2)
        largest = max(largest, __shfl_xor_sync(~0u, largest, bit));
    if (threadIdx.x % 32 == 0) atomicMax(out, largest);
}

void max_reduce(const int *x, size_t n, int *out)
{
    start_queue<<<1, 1>>>(out);
    queue_kernel<<<BLOCKS, BLOCK>>>(x, n, out);
}
