// Lab 12: convolution. lab.h says what each function must do.
// Read the handout with: make read LAB=12
// Check your work with: make lab12 && make grade
//
// The helpers are steps on the way. You may change or ignore them. To try each one alone:
// build/bin/warpsim labs/12-convolution/steps.cu

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { MAX_RADIUS = 7, MAX_SIDE = 2 * MAX_RADIUS + 1 };
enum { TALL = 8 }; // The outputs of one thread in convolve_fast.

/** @brief The mask, for convolve_tiled and convolve_fast. Its rows are `2 * radius + 1` apart. */
__constant__ float weights[MAX_SIDE * MAX_SIDE];

// ---- 1. A thread for each output ----

/** @brief The pixel at @p row and @p column, or 0 if that is outside the image on any side. */
__device__ float pixel_or_zero(const float *image, int rows, int columns, int row, int column)
{
    // TODO(convolve_direct): test the row and the column, each against both ends.
    return 0;
}

void convolve_direct(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                     int radius)
{
    // TODO(convolve_direct): each thread adds up the weighted pixels of one output.
}

// ---- 2. A tile with a halo ----

/**
 * @brief Fills @p tile with a part of the image. When it returns, any thread may read any pixel.
 * @param tile In shared memory: @p height rows of @p width floats.
 * @param top, left Where the tile starts in the image. Both may be negative.
 * @pre The whole block calls this. It may be smaller than the tile, in x and in y.
 */
__device__ void load_tile(float *tile, int height, int width, const float *image, int rows,
                          int columns, int top, int left)
{
    // TODO(convolve_tiled): let the block step over the tile, down and across.
}

void convolve_tiled(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                    int radius)
{
    // TODO(convolve_tiled): copy the mask to `weights`. Each block loads its outputs' pixels, and a
    // halo of `radius` on every side.
}

// ---- 3. Several outputs for each thread ----

/**
 * @brief Adds what column @p j of the mask gives to TALL outputs that lie one under another.
 * @param pixels The pixel on which the column's top weight lies, for `sums[0]`.
 * @param width The distance from one row of pixels to the next.
 */
template <int RADIUS>
__device__ void add_column(float sums[TALL], const float *pixels, int width, int j)
{
    // TODO(convolve_fast): read each pixel once, and let it serve every sum that it reaches.
}

void convolve_fast(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                   int radius)
{
    // TODO(convolve_fast): make a kernel for each radius, in which a thread owns TALL outputs.
}
