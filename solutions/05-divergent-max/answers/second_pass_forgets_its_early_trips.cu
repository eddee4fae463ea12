// The second pass keeps only its last value. Up to two million elements, it has only one.
// expect: max_fast: fail correct
// says: a loop forgets what it found
#include <climits>

#include "lab.h"

enum { BLOCK = 1024, TILE = 2 * BLOCK };

__device__ void store_maximum(int most, int *out)
{
    __shared__ int of_warp[BLOCK / 32];
    most = __reduce_max_sync(~0u, most);
    if (threadIdx.x % 32 == 0) of_warp[threadIdx.x / 32] = most;
    __syncthreads();
    if (threadIdx.x < 32) most = __reduce_max_sync(~0u, of_warp[threadIdx.x]);
    if (threadIdx.x == 0) *out = most;
}

__global__ void tile_kernel(const int *x, size_t n, int *parts)
{
    const size_t i = (size_t)blockIdx.x * TILE + threadIdx.x;
    store_maximum(max(i < n ? x[i] : INT_MIN, i + BLOCK < n ? x[i + BLOCK] : INT_MIN),
                  &parts[blockIdx.x]);
}

__global__ void parts_kernel(const int *parts, size_t count, int *out)
{
    int most = INT_MIN;
    for (size_t i = threadIdx.x; i < count; i += BLOCK) most = parts[i];
    store_maximum(most, out);
}

void max_fast(const int *x, size_t n, int *out)
{
    const size_t blocks = n / TILE + 1;
    int *parts;
    cudaMalloc(&parts, blocks * sizeof *parts);
    tile_kernel<<<blocks, BLOCK>>>(x, n, parts);
    parts_kernel<<<1, BLOCK>>>(parts, blocks, out);
    cudaFree(parts);
}
