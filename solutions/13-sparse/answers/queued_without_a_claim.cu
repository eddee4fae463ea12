// A plain test and a plain store let two threads queue one vertex.
// expect: bfs_levels: fail correct
// says: global-race
#include "lab.h"

enum { WARP = 32, BLOCK = 256 };

__global__ void level_kernel(const int *starts, const int *columns, int *levels, int level,
                             const int *frontier, int size, int *next, int *next_size)
{
    const int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= size) return;
    const int v = frontier[i];
    for (int edge = starts[v]; edge < starts[v + 1]; edge++) {
        const int w = columns[edge];
        if (levels[w] != -1) continue;
        levels[w] = level;
        next[atomicAdd(next_size, 1)] = w;
    }
}

void bfs_levels(const int *starts, const int *columns, size_t vertices, size_t edges, int source,
                int *levels)
{
    if (vertices == 0) return;
    int *queues[2], *next_size;
    for (int i = 0; i < 2; i++) cudaMalloc(&queues[i], vertices * sizeof(int));
    cudaMalloc(&next_size, sizeof(int));
    cudaMemset(levels, 0xff, vertices * sizeof *levels);
    cudaMemset(&levels[source], 0, sizeof *levels);
    cudaMemcpy(queues[0], &source, sizeof source, cudaMemcpyHostToDevice);
    for (int level = 1, size = 1; size > 0; level++) {
        cudaMemset(next_size, 0, sizeof(int));
        level_kernel<<<(size + BLOCK - 1) / BLOCK, BLOCK>>>(starts, columns, levels, level,
                                                            queues[1 - level % 2], size,
                                                            queues[level % 2], next_size);
        cudaMemcpy(&size, next_size, sizeof size, cudaMemcpyDeviceToHost);
    }
    for (int i = 0; i < 2; i++) cudaFree(queues[i]);
    cudaFree(next_size);
}
