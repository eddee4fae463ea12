/**
 * @file budget.h
 * @brief The counts that an exercise can put a limit on. Lower is better in each.
 *
 * docs/grading.md says what each one means, and which answers pass and fail.
 */
#ifndef SPEC_BUDGET_H
#define SPEC_BUDGET_H

typedef enum {
    NO_MEASURE, /**< Ends a list of budgets. */
    TRAFFIC,
    BUSIEST_BLOCK,
    TINY_BLOCKS,
    ATOMICS_PER_ELEMENT,
    ATOMICS_PER_THREAD,
    IDLE_LANES,
    SCATTERED_LANES,
    BANK_CONFLICTS,
    CONFLICT_RATE,
    LOAD_REQUESTS,
    FETCHES_PER_PRODUCT,
    LOADS_PER_PRODUCT,
    MEMORY_PASSES,
    DIVERGENCE,
    INSTRUCTIONS,
    OFF_TENSOR_CORES,
    PLAIN_LOADS,
    MEASURES,
} measure_kind;

/** @brief A limit that any value meets: the count is shown, and carries no points. */
#define SHOWN_ONLY 1e300

typedef struct {
    measure_kind measure;
    double limit;
} budget;

// clang-format off
/** @brief Many blocks, of many threads. Each of 16 blocks reads 0.06 of the input, or 0.13 with
 * rereads, and each of two reads 0.5. A block of 16 threads takes up 2 lanes per thread. */
#define SPREAD_BUDGETS {BUSIEST_BLOCK, 0.3}, {TINY_BLOCKS, 2}

/** @brief For a kernel that reads its input once. Two neighbouring elements per thread move twice
 * the bytes, and four move four times the bytes. */
#define STREAMING_BUDGETS {TRAFFIC, 2.5}, SPREAD_BUDGETS

/** @brief One atomic per warp passes, and so does one for each half or quarter of a warp. */
#define FEW_ATOMICS {ATOMICS_PER_ELEMENT, 0.2}

/** @brief What tells a tree from other ways to combine a block's values. Any tree idles 15 lanes
 * or fewer. One thread that folds the tile idles 31, and an atomic per thread counts 1. */
#define TREE_BUDGETS {ATOMICS_PER_THREAD, 0.5}, {IDLE_LANES, 24}

/** @brief Counts to look at, for an exercise that has no budgets. */
#define COUNTS_ON_SHOW {INSTRUCTIONS, SHOWN_ONLY}, {TRAFFIC, SHOWN_ONLY}
// clang-format on

#endif
