// The textbook way: a grid in two dimensions, and a tile of 32 for a block of 32 by 8.
// expect: transpose_naive transpose_tiled transpose_fast: pass
#include "lab.h"

enum { TILE = 32, STEP = 8 };

static dim3 grid_for(size_t rows, size_t columns, unsigned height)
{
    return dim3((columns + TILE - 1) / TILE, (rows + height - 1) / height);
}

__global__ void naive_kernel(const float *in, float *out, size_t rows, size_t columns)
{
    const size_t c = blockIdx.x * TILE + threadIdx.x, r = blockIdx.y * STEP + threadIdx.y;
    if (r < rows && c < columns) out[c * rows + r] = in[r * columns + c];
}

void transpose_naive(const float *in, float *out, size_t rows, size_t columns)
{
    if (rows && columns)
        naive_kernel<<<grid_for(rows, columns, STEP), dim3(TILE, STEP)>>>(in, out, rows, columns);
}

template <int PAD>
__global__ void tile_kernel(const float *in, float *out, size_t rows, size_t columns)
{
    __shared__ float tile[TILE][TILE + PAD];
    const size_t top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const unsigned x = threadIdx.x;
    for (unsigned y = threadIdx.y; y < TILE; y += STEP)
        if (top + y < rows && left + x < columns) tile[y][x] = in[(top + y) * columns + left + x];
    __syncthreads();
    for (unsigned y = threadIdx.y; y < TILE; y += STEP)
        if (left + y < columns && top + x < rows) out[(left + y) * rows + top + x] = tile[x][y];
}

void transpose_tiled(const float *in, float *out, size_t rows, size_t columns)
{
    if (!rows || !columns) return;
    tile_kernel<0><<<grid_for(rows, columns, TILE), dim3(TILE, STEP)>>>(in, out, rows, columns);
}

void transpose_fast(const float *in, float *out, size_t rows, size_t columns)
{
    if (!rows || !columns) return;
    tile_kernel<1><<<grid_for(rows, columns, TILE), dim3(TILE, STEP)>>>(in, out, rows, columns);
}
