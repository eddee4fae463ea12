/**
 * @file 11-matmul/lab.h
 * @brief Lab 11, matrix multiplication: what each function in lab11.cu must do.
 *
 * Unless a function says otherwise: pointers are device pointers from cudaMalloc(), a size may be
 * 0, outputs hold garbage on entry and inputs stay unchanged. A function may be called many times,
 * may return with work pending on the default stream, and frees what it allocates.
 *
 * A side is at most 65,535. The product has at most 4.3 million elements, and each input at most
 * 17 million.
 */
#ifndef LAB11_H
#define LAB11_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * @brief Sets `c` to the product of two matrices, with one thread for each element of `c`.
 *
 * Matrices lie in memory row after row, so `c[i * n + j]` is the sum of `a[i * k + p] * b[p * n +
 * j]` over all `p < k`, added in any order. If @p k is 0, that is 0.
 *
 * @param a The left input: @p m rows of @p k floats.
 * @param b The right input: @p k rows of @p n floats.
 * @param[out] c The product: @p m rows of @p n floats.
 * @param m The height of @p a and @p c.
 * @param n The width of @p b and @p c.
 * @param k The width of @p a, and the height of @p b.
 */
void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k);

/** @brief As matmul_naive(), from tiles of both inputs in shared memory. */
void matmul_tiled(const float *a, const float *b, float *c, size_t m, size_t n, size_t k);

/** @brief As matmul_tiled(), with a tile of the product in each thread's registers. */
void matmul_fast(const float *a, const float *b, float *c, size_t m, size_t n, size_t k);

#ifdef __cplusplus
}
#endif

#endif
