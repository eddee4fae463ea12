// Two passes in blocks of 96, with a store only where the other value is larger; and tiles of
// eight lanes that meet in shared memory.
// expect: max_reduce max_fast: pass
#include <cooperative_groups.h>
#include <limits.h>

#include "lab.h"

enum { BLOCK = 96, BLOCKS = 40, FAST_BLOCK = 256, LANES = 8 };

__global__ void block_maxima(const int *x, size_t n, int *maxima)
{
    extern __shared__ int tile[];
    const unsigned t = threadIdx.x;
    tile[t] = INT_MIN;
    for (size_t i = blockIdx.x * blockDim.x + t; i < n; i += gridDim.x * blockDim.x)
        if (x[i] > tile[t]) tile[t] = x[i];
    for (unsigned left = blockDim.x; left > 1; left = (left + 1) / 2) {
        const unsigned half = (left + 1) / 2;
        __syncthreads();
        if (t + half < left && tile[t + half] > tile[t]) tile[t] = tile[t + half];
    }
    if (t == 0) maxima[blockIdx.x] = tile[0];
}

void max_reduce(const int *x, size_t n, int *out)
{
    int *maxima;
    cudaMalloc(&maxima, BLOCKS * sizeof *maxima);
    block_maxima<<<BLOCKS, BLOCK, BLOCK * sizeof(int)>>>(x, n, maxima);
    block_maxima<<<1, BLOCK, BLOCK * sizeof(int)>>>(maxima, BLOCKS, out);
    cudaFree(maxima);
}

template <typename Tile> __device__ int tile_max(Tile tile, int value)
{
    for (int half = tile.size() / 2; half > 0; half /= 2)
        value = max(value, tile.shfl_down(value, half));
    return value;
}

__global__ void fast_kernel(const int *x, size_t n, int *out)
{
    namespace cg = cooperative_groups;
    __shared__ int found[FAST_BLOCK / LANES];
    const auto block = cg::this_thread_block();
    const size_t i = cg::this_grid().thread_rank();
    int best = i < n % 4 ? x[n - 1 - i] : INT_MIN;
    if (i < n / 4) {
        const int4 four = ((const int4 *)x)[i];
        best = max(best, max(max(four.x, four.y), max(four.z, four.w)));
    }
    best = tile_max(cg::tiled_partition<LANES>(block), best);
    if (threadIdx.x % LANES == 0) found[threadIdx.x / LANES] = best;
    const auto warp = cg::tiled_partition<32>(block);
    block.sync();
    if (threadIdx.x >= 32) return;
    best = tile_max(warp, found[threadIdx.x]);
    if (threadIdx.x == 0) atomicMax(out, best);
}

__global__ void start(int *out)
{
    *out = INT_MIN;
}

void max_fast(const int *x, size_t n, int *out)
{
    start<<<1, 1>>>(out);
    fast_kernel<<<n / (4 * FAST_BLOCK) + 1, FAST_BLOCK>>>(x, n, out);
}
