// Lab 15: softmax and layer normalization. lab.h says what each function must do.
// Read the handout with: make read LAB=15
// Check your work with: make lab15 && make grade
//
// The helpers are steps on the way. You may change or ignore them. To try each one alone:
// build/bin/warpsim labs/15-softmax/steps.cu

#include <float.h>
#include <math.h>

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { WARP = 32, BLOCK = 512 };

// ---- 1. A thread for each row ----

void softmax_rows(const float *x, float *y, size_t rows, size_t columns)
{
    // TODO(softmax_rows): a thread for each row. What must it subtract, so that expf() neither
    // overflows nor gives only zeros?
}

// ---- 2. A block for each row ----

/** @brief Some elements of a row: the largest, and the sum of exp(element - peak). */
typedef struct {
    float peak, sum;
} summary;

/** @brief The summary of both parts. One element x is {x, 1}, and none is {-FLT_MAX, 0}. */
__device__ summary merge(summary a, summary b)
{
    // TODO(softmax_fast): each sum shrinks by as much as its peak lies below the new one.
    return a;
}

/**
 * @brief The summary of all the threads' parts, in every thread.
 * @pre All BLOCK threads of the block call this, once.
 */
__device__ summary block_merge(summary mine)
{
    // TODO(softmax_fast): merge within each warp by shuffles, and then merge the warps' results.
    return mine;
}

void softmax_fast(const float *x, float *y, size_t rows, size_t columns)
{
    // TODO(softmax_fast): a block reads its row once for the summary, and once for the result.
}

// ---- 3. Two reductions in one kernel ----

/**
 * @brief The sum of all the threads' values, in every thread.
 * @pre All BLOCK threads of the block call this. They may call it again at once.
 */
__device__ float block_sum(float value)
{
    // TODO(layer_norm_fast): as block_merge. What may a slow warp still be reading?
    return value;
}

void layer_norm_fast(const float *x, const float *scale, const float *shift, float *y, size_t rows,
                     size_t columns)
{
    // TODO(layer_norm_fast): a block finds its row's mean, then the variance, and then the result.
}
