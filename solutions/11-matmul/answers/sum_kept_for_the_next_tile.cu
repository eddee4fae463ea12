// Past 4,096 tiles a block takes a second one, and does not start its sum again.
// expect: matmul_naive: fail correct
// says: keeps something of its first
#include "lab.h"

enum { TILE = 16, MOST_BLOCKS = 4096 };

__global__ void tiles_kernel(const float *a, const float *b, float *c, int m, int n, int k,
                             int tiles)
{
    const int across = (n + TILE - 1) / TILE;
    float sum = 0;
    for (int tile = blockIdx.x; tile < tiles; tile += gridDim.x) {
        const int i = tile / across * TILE + threadIdx.y, j = tile % across * TILE + threadIdx.x;
        if (i >= m || j >= n) continue;
        for (int p = 0; p < k; p++) sum += a[i * k + p] * b[p * n + j];
        c[i * n + j] = sum;
    }
}

void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    const int tiles = (m + TILE - 1) / TILE * ((n + TILE - 1) / TILE);
    if (tiles) tiles_kernel<<<min(tiles, MOST_BLOCKS), dim3(TILE, TILE)>>>(a, b, c, m, n, k, tiles);
}
