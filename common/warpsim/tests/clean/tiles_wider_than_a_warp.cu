// From compute capability 8.0, these tiles meet in shared memory that the card keeps for them.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

#include "expect.cuh"

namespace cg = cooperative_groups;

enum { BLOCK = 256, TILE = 128, BLOCKS = 2 };

__global__ void sum_tiles(int *sums)
{
    __shared__ cg::block_tile_memory<BLOCK> scratch;
    const auto tile = cg::tiled_partition<TILE>(cg::this_thread_block(scratch));
    const int sum = cg::reduce(tile, (int)threadIdx.x, cg::plus<int>());
    const int first = tile.shfl((int)threadIdx.x, 0);
    tile.sync();
#if __CUDA_ARCH__ >= 900
    cg::this_cluster().sync(); // With no cluster asked for, it is the block.
#endif
    if (tile.thread_rank() == 5)
        sums[blockIdx.x * (BLOCK / TILE) + tile.meta_group_rank()] = sum - TILE * first;
}

int main()
{
    const array<int> sums(BLOCKS * BLOCK / TILE);
    sum_tiles<<<BLOCKS, BLOCK>>>(sums.data);
    for (int i = 0; i < BLOCKS * BLOCK / TILE; i++) EXPECT(sums[i] == TILE * (TILE - 1) / 2);
    return verdict();
}
