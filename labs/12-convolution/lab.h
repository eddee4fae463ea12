/**
 * @file 12-convolution/lab.h
 * @brief Lab 12, convolution: what each function in lab12.cu must do.
 *
 * Unless a function says otherwise: pointers are device pointers from cudaMalloc(), a size may be
 * 0, outputs hold garbage on entry and inputs stay unchanged. A function may be called many times,
 * may return with work pending on the default stream, and frees what it allocates.
 *
 * A side is at most 65,535, and the image has at most 17 million pixels.
 */
#ifndef LAB12_H
#define LAB12_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Sets each pixel of `out` to a weighted sum of the pixels around it in `image`.
 *
 * The mask is a square whose side is `2 * radius + 1`. Its centre lies on the pixel, and it is not
 * flipped. So the output at row `r` and column `c` is the sum of `mask[i * side + j]` times the
 * pixel at row `r - radius + i` and column `c - radius + j`, added in any order. A pixel outside
 * the image counts as 0.
 *
 * @param image The input: @p rows rows of @p columns floats.
 * @param mask The weights, row after row. They are on the device too, and change between calls.
 * @param[out] out The result, in the same shape as @p image.
 * @param rows The image's height.
 * @param columns The image's width.
 * @param radius From 0 to 7. The mask may be larger than the image.
 */
void convolve_direct(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                     int radius);

/** @brief As convolve_direct(), with a tile and its halo in shared memory, and a constant mask. */
void convolve_tiled(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                    int radius);

/** @brief As convolve_tiled(), with several outputs in each thread's registers. */
void convolve_fast(const float *image, const float *mask, float *out, size_t rows, size_t columns,
                   int radius);

#ifdef __cplusplus
}
#endif

#endif
