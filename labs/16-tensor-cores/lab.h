/**
 * @file 16-tensor-cores/lab.h
 * @brief Lab 16, tensor cores: what each function in lab16.cu must do.
 *
 * Unless a function says otherwise: pointers are device pointers from cudaMalloc(), a size may be
 * 0, outputs hold garbage on entry and inputs stay unchanged. A function may be called many times,
 * may return with work pending on the default stream, and frees what it allocates.
 *
 * Every size is a multiple of 16. The product has at most 4.3 million elements and sides of at most
 * 65,520, and k is at most 4,096.
 */
#ifndef LAB16_H
#define LAB16_H

#include <stddef.h>

#ifdef __cplusplus
#include <cuda_fp16.h>
extern "C" {
#else
/** @brief C has no such type, and the harness only passes pointers to it. */
typedef struct __half __half;
#endif

/**
 * @brief Sets `c` to `a * transpose(bt)`, on the tensor cores, with the `wmma` functions.
 *
 * Matrices lie in memory row after row. So `c[i * n + j]` is the sum, over all `p < k`, of
 * `a[i * k + p] * bt[j * k + p]`, added in `float` in any order. If @p k is 0, that is 0.
 *
 * @param a The left input: @p m rows of @p k halves.
 * @param bt The right input, transposed: @p n rows of @p k halves.
 * @param[out] c The product: @p m rows of @p n floats.
 * @param m The height of @p a and @p c.
 * @param n The height of @p bt, and the width of @p c.
 * @param k The width of @p a and @p bt.
 */
void hgemm_wmma(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k);

/** @brief As hgemm_wmma(), from swizzled shared tiles that `cp.async` fills ahead of time. */
void hgemm_pipelined(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k);

/** @brief As hgemm_pipelined(), with tensor maps and `wgmma`. */
void hgemm_fast(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k);

#ifdef __cplusplus
}
#endif

#endif
