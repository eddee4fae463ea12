// A warp takes each vertex of a frontier, and the grid stops at 65,535 blocks.
// expect: bfs_levels: fail correct
// says: a wide tree
#include "lab.h"

enum { BLOCK = 256, THREADS_EACH = 32, MOST_BLOCKS = 65535 };

__global__ void level_kernel(const int *starts, const int *columns, int *levels, int level,
                             int *queue, int begin, int end, int *length)
{
    const int thread = blockIdx.x * BLOCK + threadIdx.x, mine = begin + thread / THREADS_EACH;
    if (mine >= end) return;
    const int v = queue[mine];
    for (int edge = starts[v] + thread % THREADS_EACH; edge < starts[v + 1]; edge += THREADS_EACH)
        if (atomicCAS(&levels[columns[edge]], -1, level) == -1)
            queue[atomicAdd(length, 1)] = columns[edge];
}

void bfs_levels(const int *starts, const int *columns, size_t vertices, size_t, int source,
                int *levels)
{
    if (vertices == 0) return;
    int *length;
    cudaMalloc(&length, (1 + vertices) * sizeof *length);
    const int at_first[] = {1, source};
    cudaMemcpy(length, at_first, sizeof at_first, cudaMemcpyHostToDevice);
    cudaMemset(levels, 0xff, vertices * sizeof *levels);
    cudaMemset(&levels[source], 0, sizeof *levels);
    for (int level = 1, begin = 0, end = 1; begin < end; level++) {
        const int blocks = min(((end - begin) * THREADS_EACH + BLOCK - 1) / BLOCK, MOST_BLOCKS);
        level_kernel<<<blocks, BLOCK>>>(starts, columns, levels, level, length + 1, begin, end,
                                        length);
        begin = end;
        cudaMemcpy(&end, length, sizeof end, cudaMemcpyDeviceToHost);
    }
    cudaFree(length);
}
