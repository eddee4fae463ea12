/**
 * @file checker.h
 * @brief What the parts of the race checker share.
 */
#ifndef CHECKS_RACE_CHECKER_H
#define CHECKS_RACE_CHECKER_H

#include "warpsim/checks/race/gates.h"
#include "warpsim/checks/race/idioms.h"
#include "warpsim/checks/race/interval.h"
#include "warpsim/checks/race/locks.h"
#include "warpsim/checks/race/race.h"

/** @brief A memory instruction and the user's line that it ran for. Records hold its number. */
typedef struct {
    const instruction *step;
    site *where;
    access_kind kind;
    copy_queue queue;
    bool is_examined; /**< Whether `habits` has been worked out. */
    read_habits habits;
} access_place;

enum { REPEATED_STORES = 4 };

/** @brief An access to the shared memory of another block of the cluster. */
typedef struct {
    record access;
    bool is_to_mbarrier;
} visit;

/** @brief A region's note. Only a block's shared region uses more than `accesses`. */
typedef struct {
    shadow accesses;
    block_order order;
    block_locks locks;
    block_gates gates;
    visit *visits;     /**< The last of each sort, by each warp of the cluster. */
    record visited_at; /**< From here on, only the block itself has used its shared memory. */
    uint64_t (*repeated_stores)[REPEATED_STORES]; /**< By thread: where it stored a same value. */
} race_note;

struct race_checker {
    finding_log *log;
    unsigned note;
    launch_order order;
    lock_history locks;
    race_note *block; /**< The running block's. */
    interval latest;  /**< All zero if it does not suit the launch. */
    region *listing;  /**< The running block's shared memory, while its accesses go to `latest`. */
    LIST(region *) touched;
    bool touched_heap;
    bool has_fences;
    bool has_gates;      /**< The launch has used a gate, or an asynchronous copy. */
    record bulk_started; /**< When the bulk copy in hand did. */
    record proxy_fenced; /**< When some thread last ran `fence.proxy.async`. */
    LIST(access_place) places;
    uint16_t *place_at; /**< By instruction: the place that it last had. */
    table place_numbers;
    table mark_races; /**< By load and write: 1 more than what races_for_mark() said. */
};

/** @brief Why two accesses are reported. Each has its own advice. */
typedef enum {
    CAUSE_NONE,
    CAUSE_NO_ORDER,
    CAUSE_NOT_AWAITED, /**< A copy may still be writing... */
    CAUSE_STILL_READ,  /**< ...or reading. */
    CAUSE_NO_PROXY_FENCE,
    CAUSE_NARROW_ATOMIC,
    CAUSE_STALE_CHECK,   /**< An atomic acts on what an earlier read saw. */
    CAUSE_LOCK_ENTRY,    /**< No wide enough fence follows the taking of a lock... */
    CAUSE_LOCK_EXIT,     /**< ...or comes before it is given back. */
    CAUSE_STALE_UPDATE,  /**< Blocks update one value in turn, and read it with no fence. */
    CAUSE_READERS_FENCE, /**< From here on they are warnings. */
    CAUSE_NO_MATRIX_FENCE,
    CAUSE_SAME_VALUE,
    CAUSE_SAME_MARK,
} race_cause;

void race_accessing(void *self, const memory_access *a);
/** @brief Moves the listed accesses to their shadow, which also gets the rest of the interval. */
void race_stop_listing(race_checker *c);
void race_copies_advancing(void *self, const copy_event *event);
void race_block_ended(void *self, block *b);

/** @brief Whether all lanes of an access are known to be after a record, through gates, copies or
 * fences.
 */
bool is_handed_over(race_checker *c, const memory_access *a, record earlier);

/** @brief Whether a lane of the warp has waited for its `cp.async`, and not met the others since.
 */
bool is_known_only_to_copier(const race_checker *c, const memory_access *a, record copy);

/** @brief Takes note of an access to another block's shared memory. */
void visit_block(race_checker *c, const memory_access *a, record first_thread);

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
/** @param is_late Whether the block may have ended, rather than not have started. */
void report_visit(const race_checker *c, const block *host, visit guest, bool is_late);

/** @brief A cluster's scope is taken for the device's, so its reach is never found too short. */
static inline scope scope_of(const race_checker *c, const instruction *step)
{
    const bool is_wide = !(step->form.flags & FLAG_BLOCK_SCOPE) ||
                         (c->order.has_clusters && form_has(&step->form, "cluster"));
    return is_wide ? SCOPE_DEVICE : SCOPE_BLOCK;
}

static inline race_note *note_of(const race_checker *c, const block *b)
{
    return b->shared.notes[c->note];
}

static inline size_t visit_count(const launch *l)
{
    return (size_t)2 * l->cluster_blocks * l->block_warps;
}

static inline access_place *place_of(const race_checker *c, record r)
{
    return &c->places.items[r >> RECORD_PLACE_SHIFT & (MAX_PLACES - 1)];
}

static inline past_access past_of(const race_checker *c, record r)
{
    const unsigned width = (r & RECORD_WIDTH) >> RECORD_WIDTH_SHIFT;
    const unsigned threads = width ? SECTOR_BYTES >> width : 1;
    const access_place *place = place_of(c, r);
    return (past_access){r & ~RECORD_ASYNC, order_block_of(&c->order, r),
                         ALL_LANES >> (WARP_SIZE - threads) << r % WARP_SIZE,
                         r & RECORD_ASYNC ? place->queue : QUEUE_NONE, place->kind == ACCESS_LOAD};
}

#endif
