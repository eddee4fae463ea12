/**
 * @file interval.h
 * @brief Spares the shadow most of the accesses that a block makes to its shared memory.
 *
 * Two such accesses can race only in one *interval*, which is the time between two barriers. So
 * they are first only listed, and a cheap test asks whether two threads have used one word that
 * either of them wrote. In a right kernel that seldom happens, and the barrier empties the list.
 * If it does happen, the list goes to the shadow, which then judges the rest of the interval.
 */
#ifndef CHECKS_INTERVAL_H
#define CHECKS_INTERVAL_H

#include "warpsim/checks/race/shadow.h"

typedef struct {
    record first_thread; /**< What the shadow would keep for lane 0. */
    byte_range hull;
    lane_mask lanes;
    uint8_t size;
    bool stores, is_dense, is_waiting;
} listed_access;

/** @brief A word's user is twice one more than a thread's number; or 0 for none; or MANY_USERS. */
typedef uint16_t word_use;

enum { WORD_IS_WRITTEN = 1, MANY_USERS = 0xfffe, WORD_CLASHES = MANY_USERS | WORD_IS_WRITTEN };
enum { USED_WORD_BYTES = 4, LONGEST_INTERVAL = 1 << 12 };

typedef struct {
    listed_access *list;
    uint32_t (*offsets)[WARP_SIZE]; /**< Those of each access that is not dense. */
    uint32_t count;
    word_use *words;
    byte_range marked, written; /**< Around the words that have a user; that are written. */
    /** A scattered load *waits*: it is marked in `words` only once a store comes near it. */
    uint32_t first_waiting;
    byte_range waiting;
} interval;

/** @brief Whether a kernel's accesses to shared memory can all be forgotten at a barrier. */
bool interval_suits(const launch *l);

void interval_start(interval *now, uint64_t shared_bytes);
void interval_free(interval *now);

/** @brief Empties the list. */
void interval_clear(interval *now);

/** @brief Fills in the lanes and places of one access of the list. */
void interval_unpack(const interval *now, uint32_t number, memory_access *into);

/** @brief Part of interval_add(), for any access. Returns whether it clashes. */
bool interval_mark_or_put_off(interval *now, const memory_access *a);

INLINE word_use after_use(word_use before, word_use user, bool stores)
{
    const word_use earlier_user = before & MANY_USERS;
    return before | stores | (earlier_user == 0 || earlier_user == user ? user : MANY_USERS);
}

INLINE word_use user_of(record first_thread, unsigned lane)
{
    return 2 * ((first_thread & RECORD_THREAD) + lane + 1);
}

INLINE bool overlap(byte_range a, byte_range b)
{
    return a.start < b.end && b.start < a.end;
}

/** @brief The same for adjacent lanes that use adjacent words, in a few vector instructions. */
INLINE bool mark_row(interval *now, const memory_access *a, record first_thread, bool stores)
{
    const word_use first = user_of(first_thread, first_lane(a->lanes)),
                   count = lane_count(a->lanes);
    word_use *words = now->words + a->hull.start / USED_WORD_BYTES, highest = 0;
    const bool may_clash = stores || overlap(now->written, a->hull);
    now->marked = range_around(now->marked, a->hull);
    for (word_use i = 0; i < (word_use)WARP_SIZE; i++) {
        const word_use used = after_use(words[i], first + 2 * i, stores);
        words[i] = i < count ? used : words[i];
    }
    for (int i = 0; may_clash && i < WARP_SIZE; i++) highest = MAX(highest, words[i]);
    return highest == WORD_CLASHES;
}

/** @return False if the access may clash with another, or the list is full. It is then not listed.
 */
INLINE bool interval_add(interval *now, const memory_access *a, record first_thread, bool stores)
{
    if (now->count == LONGEST_INTERVAL) return false;
    now->list[now->count] =
        (listed_access){first_thread, a->hull, a->lanes, a->size, stores, a->is_dense, false};
    if (stores) now->written = range_around(now->written, a->hull);
    const bool is_row = a->is_dense && a->size == USED_WORD_BYTES;
    if (is_row && !(stores && overlap(now->waiting, a->hull))
            ? mark_row(now, a, first_thread, stores)
            : interval_mark_or_put_off(now, a))
        return false;
    now->count++;
    return true;
}

#endif
