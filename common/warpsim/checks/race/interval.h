/**
 * @file interval.h
 * @brief Spares the shadow most of the accesses that a block makes to its shared memory.
 *
 * Two such accesses can race only in one *interval*, which is the time between two barriers. So
 * they are first only listed, and a cheap test asks whether two threads have used one word that
 * either of them wrote. In a right kernel that seldom happens, and the barrier empties the list.
 * If it does happen, the list goes to the shadow, which then judges the rest of the interval.
 *
 * The test has three steps, and most accesses pass the first: the hull lies outside the bytes that
 * have been used; or the list is short and has no rival; or marking each word shows no second user.
 */
#ifndef CHECKS_INTERVAL_H
#define CHECKS_INTERVAL_H

#include "warpsim/checks/race/shadow.h"

typedef struct {
    record first_thread; /**< What the shadow would keep for lane 0. */
    byte_range hull;
    lane_mask lanes;
    uint8_t size;
    bool stores, is_dense;
} listed_access;

enum { LONGEST_INTERVAL = 1 << 12 };

typedef struct {
    listed_access *list;
    uint32_t (*offsets)[WARP_SIZE]; /**< Those of each access that is not dense. */
    uint32_t count;
    byte_range touched, written; /**< Around all of them, and around the stores. */

    uint16_t *words;       /**< Who has used each word, as far as accesses have been marked. */
    uint32_t marked_count; /**< So many at the start of the list have been. */
    byte_range marked;
} interval;

/** @brief Whether a kernel's accesses to shared memory can all be forgotten at a barrier. */
bool interval_suits(const launch *l);

void interval_start(interval *now, uint64_t shared_bytes);
void interval_free(interval *now);

/** @brief Empties the list. */
void interval_clear(interval *now);

/** @brief Fills in the lanes and places of one access of the list. */
void interval_unpack(const interval *now, uint32_t number, memory_access *into);

/** @brief Part of interval_add(): whether the access after the list may clash. */
bool interval_may_clash(interval *now, bool is_near_others);

/** @return False if the access may clash with another, or the list is full. It is then not listed.
 */
INLINE bool interval_add(interval *now, const memory_access *a, record first_thread)
{
    if (now->count == LONGEST_INTERVAL) return false;
    const bool stores = a->kind == ACCESS_STORE;
    now->list[now->count] =
        (listed_access){first_thread, a->hull, a->lanes, a->size, stores, a->is_dense};
    if (!a->is_dense) memcpy(now->offsets[now->count], a->offsets, sizeof a->offsets);
    const bool is_near_others = ranges_overlap(stores ? now->touched : now->written, a->hull);
    if ((is_near_others || (stores && !a->is_dense)) && interval_may_clash(now, is_near_others))
        return false;
    now->touched = range_around(now->touched, a->hull);
    if (stores) now->written = range_around(now->written, a->hull);
    now->count++;
    return true;
}

#endif
