/**
 * @file copies.h
 * @brief Follows asynchronous copies to shared memory, from their start until they are awaited.
 *
 * Until then their bytes hold a record that is before nothing, so that any use of them is a race.
 * Afterwards they count as written by the thread that waited.
 */
#ifndef CHECKS_COPIES_H
#define CHECKS_COPIES_H

#include "warpsim/checks/race/order.h"

/** @brief The part of one copy instruction that has not been awaited. */
typedef struct {
    uint32_t offsets[WARP_SIZE], size;
    uint32_t groups[WARP_SIZE];   /**< How many groups each lane had committed before. */
    uint32_t barriers[WARP_SIZE]; /**< For a lane in `tied`: the offset, plus the phase's parity. */
    lane_mask lanes, tied;
    record place; /**< The place bits of a record. */
    bool is_bulk;
} pending_copy;

typedef struct {
    LIST(pending_copy) pending;
    uint32_t groups[WARP_SIZE];
} warp_copies;

/** @brief All zero is a block that has started none. */
typedef struct {
    warp_copies *warps;
    uint32_t tied_count;
} block_copies;

/** @brief Takes note of the store of a copy, after it has been recorded as @p mine. */
void copies_start(block_copies *b, shadow *shared, const memory_access *a, record mine);

/** @return Whether the end of a phase has just brought some copy. */
bool copies_advance(block_copies *b, shadow *shared, const copy_event *event, record now);

/** @brief Forgets the copies that a finished block never waited for. */
void copies_abandon(block_copies *b, shadow *shared);
void block_copies_free(block_copies *b);

static inline bool is_in_flight(record r)
{
    return (r & RECORD_WIDTH) == RECORD_WIDTH;
}

#endif
