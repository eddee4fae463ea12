/**
 * @file checker.h
 * @brief What the parts of the race checker share.
 */
#ifndef CHECKS_RACE_CHECKER_H
#define CHECKS_RACE_CHECKER_H

#include "warpsim/checks/race/copies.h"
#include "warpsim/checks/race/idioms.h"
#include "warpsim/checks/race/locks.h"
#include "warpsim/checks/race/race.h"

/** @brief A memory instruction and the user's line that it ran for. Records hold its number. */
typedef struct {
    const instruction *step;
    site *where;
    access_kind kind;
    bool is_examined; /**< Whether `habits` has been worked out. */
    read_habits habits;
} access_place;

enum { REPEATED_STORES = 4 };

/** @brief A region's note. Only a block's shared region uses more than `accesses`. */
typedef struct {
    shadow accesses;
    block_order order;
    block_locks locks;
    block_copies copies;
    uint64_t (*repeated_stores)[REPEATED_STORES]; /**< By thread: where it stored a same value. */
} race_note;

struct race_checker {
    finding_log *log;
    unsigned note;
    launch_order order;
    lock_history locks;
    race_note *block; /**< The running block's. */
    LIST(region *) touched;
    bool touched_heap;
    LIST(access_place) places;
    uint16_t *place_at; /**< By instruction: the place that it last had. */
    table place_numbers;
};

/** @brief Why two accesses are reported. Each has its own advice. */
typedef enum {
    CAUSE_NONE,
    CAUSE_NO_ORDER,
    CAUSE_NOT_AWAITED,
    CAUSE_NARROW_ATOMIC,
    CAUSE_STALE_CHECK,   /**< An atomic acts on what an earlier read saw. */
    CAUSE_LOCK_ENTRY,    /**< No wide enough fence follows the taking of a lock... */
    CAUSE_LOCK_EXIT,     /**< ...or comes before it is given back. */
    CAUSE_STALE_UPDATE,  /**< Blocks update one value in turn, and read it with no fence. */
    CAUSE_READERS_FENCE, /**< From here on they are warnings. */
    CAUSE_SAME_VALUE,
} race_cause;

void race_accessing(void *self, const memory_access *a);

/** @brief Some lanes have run the reader's half of a fence. */
void race_acquire(race_checker *c, const warp *w, lane_mask lanes, scope reach);

/** @brief What the code does with the value that the access in @p r read. */
const read_habits *habits_of(race_checker *c, const memory_access *now, record r);

/**
 * @brief Decides whether one lane's access races with what a cell holds, and reports it if so.
 * @return The record to keep for the access.
 */
record judge(race_checker *c, const memory_access *a, unsigned lane, const cell *earlier,
             record mine);

/** @brief Warns if a read waits for another block, and counts on the order of blocks to end. */
void judge_wait(race_checker *c, const memory_access *a, const cell *earlier, record mine);

void report_race(const race_checker *c, const memory_access *a, unsigned lane, record other,
                 race_cause cause);
void report_wait(const race_checker *c, const memory_access *a, record awaited);

static inline scope scope_of(const instruction *step)
{
    return step->form.flags & FLAG_BLOCK_SCOPE ? SCOPE_BLOCK : SCOPE_DEVICE;
}

static inline access_place *place_of(const race_checker *c, record r)
{
    return &c->places.items[r >> RECORD_PLACE_SHIFT & (MAX_PLACES - 1)];
}

#endif
