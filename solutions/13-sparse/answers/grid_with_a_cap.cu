// The grid stops at 1,024 blocks, and no loop takes the vertices past them.
// expect: bfs_levels: fail correct
// says: a wide tree
#include "lab.h"

enum { BLOCK = 256, MOST_BLOCKS = 1024 };

__global__ void sweep_kernel(const int *starts, const int *columns, int vertices, int *levels,
                             int depth, int *changed)
{
    const int v = blockIdx.x * BLOCK + threadIdx.x;
    if (v >= vertices || levels[v] != depth) return;
    for (int edge = starts[v]; edge < starts[v + 1]; edge++) {
        const int w = columns[edge];
        if (levels[w] == -1) {
            levels[w] = depth + 1;
            *changed = 1;
        }
    }
}

void bfs_levels(const int *starts, const int *columns, size_t vertices, size_t edges, int source,
                int *levels)
{
    if (vertices == 0) return;
    const size_t blocks = min((vertices + BLOCK - 1) / BLOCK, (size_t)MOST_BLOCKS);
    int *flag;
    cudaMalloc(&flag, sizeof *flag);
    cudaMemset(levels, 0xff, vertices * sizeof *levels);
    cudaMemset(&levels[source], 0, sizeof *levels);
    for (int depth = 0, changed = 1; changed; depth++) {
        cudaMemset(flag, 0, sizeof *flag);
        sweep_kernel<<<blocks, BLOCK>>>(starts, columns, vertices, levels, depth, flag);
        cudaMemcpy(&changed, flag, sizeof changed, cudaMemcpyDeviceToHost);
    }
    cudaFree(flag);
}
