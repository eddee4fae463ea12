/**
 * @file runs.h
 * @brief Finds order in an access that is not dense, so that a checker need not take every lane.
 *
 * In a block of 16 by 16 threads, a warp's lanes lie in two rows. They then read two runs of
 * adjacent elements, or each row reads one element in all its lanes.
 */
#ifndef CHECKS_RUNS_H
#define CHECKS_RUNS_H

#include "warpsim/machine/observer.h"

/** @brief The lanes that come @p bytes after the lane below them. With 0, those that repeat it. */
INLINE lane_mask lanes_that_follow(const memory_access *a, uint32_t bytes)
{
    lane_mask found = 0;
    // The second half overlaps the first, so that both are whole vectors.
    for (int i = 1; i <= WARP_SIZE / 2; i++) {
        const int j = i + WARP_SIZE / 2 - 1;
        found |= (a->offsets[i] - a->offsets[i - 1] == bytes ? LANE_BITS[i] : 0) |
                 (a->offsets[j] - a->offsets[j - 1] == bytes ? LANE_BITS[j] : 0);
    }
    return found & a->lanes & a->lanes << 1;
}

/** @brief The first of @p lanes, with all that follow it without a break. */
INLINE lane_mask first_run(lane_mask lanes, lane_mask followers)
{
    const lane_mask first = lanes & -lanes, chain = first | followers;
    return chain & ~(chain + first);
}

#endif
