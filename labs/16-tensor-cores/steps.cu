// Tries each helper of lab16.cu alone: build/bin/warpsim labs/16-tensor-cores/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab16.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

enum { ROWS = 144, COLUMNS = 80, WIDE = 256 };

__managed__ __align__(16) __half matrix[ROWS * COLUMNS];

/** Small whole numbers, whose products are exact. */
__host__ __device__ int value_at(int row, int column)
{
    return (row * 37 + column * 11 + row * column) % 29 - 14;
}

__host__ __device__ int right_place(int row, int column)
{
    return row * DEPTH + (column / 8 ^ row % 8) * 8 + column % 8;
}

/** Row i of one tile times row j of the same tile. */
int product_at(int i, int j)
{
    int sum = 0;
    for (int p = 0; p < DEPTH; p++) sum += value_at(i, p) * value_at(j, p);
    return sum;
}

__device__ void fill_tile(__half *tile, int rows)
{
    for (int i = threadIdx.x; i < rows * DEPTH; i += blockDim.x)
        tile[right_place(i / DEPTH, i % DEPTH)] = (float)value_at(i / DEPTH, i % DEPTH);
    publish_stores();
    __syncthreads();
}

__device__ void show_piece(const float sums[4], int width, int top, int left)
{
    const int lane = threadIdx.x % WARP;
    for (int i = 0; i < 4; i++)
        seen[(top + lane / 4 + i / 2 * 8) * width + left + lane % 4 * 2 + i % 2] = sums[i];
}

__global__ void try_swizzled(void)
{
    seen[blockIdx.x * DEPTH + threadIdx.x] = swizzled(blockIdx.x, threadIdx.x);
}

__global__ void try_start_tile(int top, int left)
{
    __shared__ __align__(TILE_ALIGNMENT) __half tile[TILE * DEPTH];
    for (int i = threadIdx.x; i < TILE * DEPTH; i += THREADS) tile[i] = (float)UNTOUCHED;
    __syncthreads();
    start_tile(tile, matrix, ROWS, COLUMNS, top, left);
    commit_copies();
    wait_for_copies<0>();
    __syncthreads();
    for (int i = threadIdx.x; i < TILE * DEPTH; i += THREADS)
        seen[i] = tile[right_place(i / DEPTH, i % DEPTH)];
}

// The block's second warp calls the next two helpers, so its lanes are not its threadIdx.x.
__global__ void try_multiply_tiles(void)
{
    __shared__ __align__(TILE_ALIGNMENT) __half tile[96 * DEPTH];
    fill_tile(tile, 96);
    if (threadIdx.x < WARP) return;
    float sums[4][4][4] = {};
    for (int time = 0; time < 2; time++) multiply_tiles(sums, tile, &tile[64 * DEPTH]);
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) show_piece(sums[i][j], 32, 16 * i, 8 * j);
}

__global__ void try_store_piece(void)
{
    if (threadIdx.x < WARP) return;
    const int lane = threadIdx.x % WARP, top = blockIdx.y * 16, left = blockIdx.x * 8;
    float sums[4];
    for (int i = 0; i < 4; i++)
        sums[i] = value_at(top + lane / 4 + i / 2 * 8, left + lane % 4 * 2 + i % 2);
    store_piece(sums, seen, 32, 48, top, left);
}

__global__ void try_start_slice(void)
{
    __shared__ __align__(TILE_ALIGNMENT) __half tile[WIDE * DEPTH];
    fill_tile(tile, WIDE);
    float sums[WIDE / 2];
    for (float &sum : sums) sum = UNTOUCHED;
    start_slice(sums, &tile[64 * DEPTH], tile, false);
    start_slice(sums, &tile[64 * DEPTH], tile, true);
    finish_products(sums);
#pragma unroll
    for (int j = 0; j < WIDE / 8; j++)
        show_piece(&sums[4 * j], WIDE, threadIdx.x / WARP * 16, 8 * j);
}

void try_helpers(void)
{
    for (int i = 0; i < ROWS * COLUMNS; i++) matrix[i] = (float)value_at(i / COLUMNS, i % COLUMNS);

    //! [the-steps]
    try_swizzled<<<TILE, DEPTH>>>();
    expect("swizzled", TILE, DEPTH, right_place);

    try_start_tile<<<1, THREADS>>>(0, 0);
    expect("start_tile", TILE, DEPTH, value_at);
    //! [the-steps]
    try_start_tile<<<1, THREADS>>>(TILE, DEPTH);
    expect("start_tile at an edge", TILE, DEPTH, [](int i, int j) {
        return TILE + i < ROWS && DEPTH + j < COLUMNS ? value_at(TILE + i, DEPTH + j) : 0;
    });

    try_multiply_tiles<<<1, 2 * WARP>>>();
    expect("multiply_tiles twice", 64, 32, [](int i, int j) { return 2 * product_at(i, 64 + j); });

    try_store_piece<<<dim3(7, 3), 2 * WARP>>>(); // One row and one column of pieces too many.
    expect("store_piece", 48, 48,
           [](int i, int j) { return i < 32 ? value_at(i, j) : (int)UNTOUCHED; });

    try_start_slice<<<1, 4 * WARP>>>();
    expect("start_slice twice", 64, WIDE, [](int i, int j) { return 2 * product_at(64 + i, j); });
}

} // namespace steps
