/**
 * @file 17-attention/lab.h
 * @brief Lab 17, attention: what each function in lab17.cu must do.
 *
 * Unless a function says otherwise: pointers are device pointers from cudaMalloc(), a size may be
 * 0, outputs hold garbage on entry and inputs stay unchanged. A function may be called many times,
 * may return with work pending on the default stream, and frees what it allocates.
 *
 * The length is at most 4,096, and `heads * length` is at most 33,000. A score lies between -200
 * and 200, and an element of v between -1 and 1.
 */
#ifndef LAB17_H
#define LAB17_H

#include <stddef.h>

#ifdef __cplusplus
#include <cuda_fp16.h>
extern "C" {
#else
/** @brief C has no such type, and the harness only passes pointers to it. */
typedef struct __half __half;
#endif

/**
 * @brief Sets `out` to `softmax(q * transpose(k) / 8) * v`, for each head on its own.
 *
 * Each array has @p heads matrices, one after another, of @p length rows of 64 elements. The score
 * of query i and key j is the dot product of those rows of @p q and @p k, divided by 8. Row i of
 * @p out is the mean of all the rows of @p v, where row j has the weight `exp(score)`.
 *
 * @param q The queries.
 * @param k The keys.
 * @param v The values.
 * @param[out] out One row for each query.
 * @param heads The number of matrices in each array.
 * @param length The number of rows in each matrix.
 */
void attention_plain(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length);

/**
 * @brief As attention_plain(), but it never stores all the scores.
 *
 * At any moment it may hold as much device memory as its four arrays take, and 64 KB more. A thread
 * may have 4 KB of local arrays.
 */
void attention_fused(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length);

/** @brief As attention_fused(), on halves. The tensor cores make both products, in `float`. */
void attention_fast(const __half *q, const __half *k, const __half *v, __half *out, size_t heads,
                    size_t length);

#ifdef __cplusplus
}
#endif

#endif
