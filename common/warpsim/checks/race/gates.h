/**
 * @file gates.h
 * @brief The order that gates give, and the waits for asynchronous copies.
 *
 * A copy's accesses are marked RECORD_ASYNC, so that nothing is after them by itself. The end of a
 * copy is a release. A thread learns of it by waiting for its group, or by passing the gate that it
 * was tied to, and then passes it on like any other news.
 */
#ifndef CHECKS_GATES_H
#define CHECKS_GATES_H

#include "warpsim/checks/race/order.h"

typedef struct {
    view gathering, opened; /**< What has come since it was made; what had when it last opened. */
    record opened_at;
} gate;

typedef LIST(lanes_past) group_list;

enum { KNOWN_RECORDS = 128 };

typedef struct {
    group_list groups[QUEUE_SIGNALLED]; /**< Those not awaited, oldest first. */
    record waited_at;                   /**< Its last wait for `cp.async`... */
    record awaited_before;              /**< ...which was for the copies before this. */
    record shared_before; /**< For copies before this, the lanes have met since their wait. */
    bool has_used_gate;
    /** Records that some lanes are known to be after. A tile is read many times. */
    struct {
        record earlier;
        lane_mask lanes;
    } after[KNOWN_RECORDS];
} warp_gates;

/** @brief All zero is a block that has used none. */
typedef struct {
    warp_gates *warps;
    uint32_t warp_count;
    LIST(gate) gates;
    table numbers;
    record
        cluster_met; /**< When the last phase ended that it waited for, of its cluster's barrier. */
} block_gates;

/** @brief Forgets all that an earlier block did. */
void block_gates_clear(block_gates *b);

#endif
