// Lab 17: attention. lab.h says what each function must do.
// Read the handout with: make read LAB=17
// Check your work with: make lab17 && make grade
//
// The helpers are steps on the way. You may change or ignore them. To try each one alone:
// build/bin/warpsim labs/17-attention/steps.cu

#include <math.h>

#include "../../common/harness/hopper.cuh"
#include "lab.h"

// A row has WIDTH elements. attention_fast takes KEYS keys at a time.
enum { WARP = 32, WIDTH = 64, KEYS = 128 };

// ---- 1. Three kernels ----

void attention_plain(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    // TODO(attention_plain): allocate room for the scores. One kernel works them out, one turns
    // each row of them into weights, and one multiplies the weights by v.
}

// ---- 2. One key at a time ----

/** @brief What a query knows of the keys so far. It starts with a peak of -INFINITY, and zeros. */
typedef struct {
    float peak;        /**< The largest score. */
    float total;       /**< The sum of the weights, which are `exp(score - peak)`. */
    float sums[WIDTH]; /**< The sum of the values, each times its weight. */
} running_row;

/** @brief The dot product of two rows, divided by 8. @p key starts at a multiple of 16 bytes. */
__device__ float score_of(const float query[WIDTH], const float *key)
{
    // TODO(attention_fused): unroll the loop, so that the query stays in registers.
    return 0;
}

/** @brief Brings @p row up to date with one more key. @p value is aligned as a key is. */
__device__ void take_key(running_row *row, float score, const float *value)
{
    // TODO(attention_fused): a new peak shrinks all that was added before it.
}

void attention_fused(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    // TODO(attention_fused): a thread for each query. A block brings the keys and the values
    // through shared memory, a tile at a time.
}

// ---- 3. On the tensor cores ----

// In the next helpers, a warp holds 16 rows as group_multiply() leaves them. So element i of a
// lane's array lies in row `lane / 4 + 8 * (i / 2 % 2)`, and in column
// `i / 4 * 8 + lane % 4 * 2 + i % 2`. The whole warp calls each helper.

/** @brief For a lane's upper and lower row. It starts with peaks of -INFINITY, and zeros. */
typedef struct {
    float peak[2];   /**< The row's largest dot product so far, not yet divided by 8. */
    float total[2];  /**< The weights so far, in this lane's own columns alone. */
    float shrink[2]; /**< `exp((old peak - new peak) / 8)`, for the latest tile. */
} running_pair;

/** @brief Sets the columns from number @p count on to -INFINITY, so that they get no weight. */
__device__ void hide_keys(float (&dots)[KEYS / 2], int count)
{
    // TODO(attention_fast): work out the column of each element of dots.
}

/** @brief Brings @p rows up to date, and turns each dot product into `exp((dot - peak) / 8)`. */
__device__ void weigh_keys(float (&dots)[KEYS / 2], running_pair *rows)
{
    // TODO(attention_fast): four neighbouring lanes share a row, and must agree on its peak.
}

/**
 * @brief Gets both sides of `sums += weights * v` ready.
 * @param[out] pairs The weights as halves. Entries 4 i to 4 i + 3 are the factor for the 16 keys
 * from number 16 i on.
 * @param sums Each is multiplied by its row's `shrink`.
 */
__device__ void prepare_product(unsigned (&pairs)[KEYS / 4], float (&sums)[WIDTH / 2],
                                const float (&weights)[KEYS / 2], const running_pair *rows)
{
    // TODO(attention_fast): pack_halves() makes one pair.
}

/**
 * @brief Stores a warp's rows, each divided by its whole total.
 * @param head One head's output, which has @p length rows. Rows past them are left out.
 * @param top The number of the warp's first row.
 */
__device__ void store_rows(const float (&sums)[WIDTH / 2], const running_pair *rows, __half *head,
                           unsigned top, unsigned length)
{
    // TODO(attention_fast): a lane whose row is left out must still take part in a shuffle.
}

void attention_fast(const __half *q, const __half *k, const __half *v, __half *out, size_t heads,
                    size_t length)
{
    // TODO(attention_fast): a group of four warps has 64 queries. For each tile of keys it makes
    // the dot products, turns them into weights, and multiplies those by the values.
}
