/**
 * @file trend.h
 * @brief How one warp's counters move in a loop, and how many rounds that leaves.
 */
#ifndef SAMPLE_TREND_H
#define SAMPLE_TREND_H

#include "warpsim/sample/loop.h"

typedef enum {
    TREND_STEADY,
    TREND_DRIFTING, /**< It moves one way, in small steps that vary. */
    TREND_NONE,
} trend_kind;

typedef struct {
    trend_kind kind;
    uint64_t last[WARP_SIZE];
    int64_t change[WARP_SIZE]; /**< Over the whole watch. */
} counter_trend;

/** @brief A watch takes three looks, at the end of a round, with equally many rounds between. */
typedef struct {
    const loop *loop;
    unsigned rounds;   /**< From the first look to the third. */
    bool minds_bounds; /**< A round in which a test of a bound turns counts as the last. */
    counter_trend counters[MAX_COUNTERS];
} loop_trend;

/** @param look 0, 1 or 2. */
void trend_look(loop_trend *trend, const warp *w, unsigned look);

bool trend_drifts(const loop_trend *trend);

/** @brief The rounds that all running lanes have left, to within one. 0 if that is not known, or
 * less than @p least. */
uint64_t trend_rounds_left(const loop_trend *trend, const warp *w, uint64_t least);

/** @brief Moves the running lanes' counters on, as this many more whole watches would. */
void trend_advance(const loop_trend *trend, const warp *w, uint64_t watches);

#endif
