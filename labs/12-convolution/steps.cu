// Tries each helper of lab12.cu alone: build/bin/warpsim labs/12-convolution/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab12.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

//! [the-image]
enum { ROWS = 3, COLUMNS = 4 };
__device__ float image[] = {11, 12, 13, 14, 21, 22, 23, 24, 31, 32, 33, 34};
//! [the-image]

// The image with a border of two.
enum { FRAME_ROWS = ROWS + 4, FRAME_COLUMNS = COLUMNS + 4, FRAME = FRAME_ROWS * FRAME_COLUMNS };

int framed_pixel(int row, int column)
{
    const bool is_inside = row >= 2 && row < ROWS + 2 && column >= 2 && column < COLUMNS + 2;
    return is_inside ? 10 * (row - 1) + column - 1 : 0;
}

__global__ void try_pixel_or_zero(void)
{
    const int row = threadIdx.x / FRAME_COLUMNS, column = threadIdx.x % FRAME_COLUMNS;
    seen[threadIdx.x] = pixel_or_zero(image, ROWS, COLUMNS, row - 2, column - 2);
}

__global__ void try_load_tile(void)
{
    __shared__ float tile[FRAME];
    const bool is_first = threadIdx.x == 0 && threadIdx.y == 0;
    for (int i = 0; is_first && i < FRAME; i++) tile[i] = UNTOUCHED;
    __syncthreads();
    load_tile(tile, FRAME_ROWS, FRAME_COLUMNS, image, ROWS, COLUMNS, -2, -2);
    for (int i = 0; is_first && i < FRAME; i++) seen[i] = tile[i];
}

// Row i of the pixels holds i, and the sums start at 1000.
__global__ void try_add_column(void)
{
    float pixels[TALL + 2][2], sums[TALL];
    for (int i = 0; i < TALL + 2; i++) pixels[i][0] = i, pixels[i][1] = -1;
    for (int i = 0; i < TALL; i++) sums[i] = 1000;
    add_column<1>(sums, pixels[0], 2, 2);
    for (int i = 0; i < TALL; i++) seen[i] = sums[i];
}

void try_helpers(void)
{
    try_pixel_or_zero<<<1, FRAME>>>();
    expect("pixel_or_zero", FRAME_ROWS, FRAME_COLUMNS, framed_pixel);
    try_load_tile<<<1, dim3(3, 2)>>>();
    expect("load_tile", FRAME_ROWS, FRAME_COLUMNS, framed_pixel);

    const float mask[] = {1, 2, 3, 4, 5, 6, 7, 8, 9};
    CUDA_CHECK(cudaMemcpyToSymbol(weights, mask, sizeof mask));
    try_add_column<<<1, 1>>>();
    expect("add_column", 1, TALL,
           [](int, int i) { return 1000 + 3 * i + 6 * (i + 1) + 9 * (i + 2); });
}

} // namespace steps
