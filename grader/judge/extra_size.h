/**
 * @file extra_size.h
 * @brief Picks one more size where an answer's own launches suggest a limit past the largest case.
 *
 * A capped grid with no stride, or a second level that is a single block, is right up to millions
 * of elements. Trying every answer there would be slow, so only those that might break are.
 */
#ifndef GRADER_EXTRA_SIZE_H
#define GRADER_EXTRA_SIZE_H

#include "grader/judge/judge.h"
#include "warpsim/warpsim.h"

/** @brief What the last call launched. */
typedef struct {
    uint64_t threads;  /**< Of the widest launch. */
    uint64_t blocks;   /**< Of the kernel with the largest tiles, among those with many blocks. */
    uint64_t launches; /**< Of all kernels. */
} grid_seen;

grid_seen grid_of_last_call(const warpsim *sim);

/**
 * @param n The largest size, at which the answer launched @p largest.
 * @param earlier What it launched at a smaller size.
 * @return 0 if there is no call for another size.
 */
size_t extra_size_for(const exercise *which, const judge_task *task, size_t n, grid_seen largest,
                      grid_seen earlier);

#endif
