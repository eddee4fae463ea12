/**
 * @file order.h
 * @brief Happens-before within one launch.
 *
 * One clock ticks at every synchronization and every change of block. An access is ordered before
 * a thread if that thread made it, if a barrier or `__syncwarp` that both took part in came later,
 * or if a later fence has reached the thread through atomics (see releases.h).
 *
 * As in PTX's memory model, such a hand-over has two halves. The writer's fence must have a scope
 * that includes the reader. The reader has then *heard* of the fence, and *acquires* it by a fence
 * of its own, whose scope includes the writer.
 *
 * Gates and asynchronous copies (see gates.h) hand over through the same graph.
 */
#ifndef CHECKS_ORDER_H
#define CHECKS_ORDER_H

#include "warpsim/checks/race/releases.h"

typedef enum { SCOPE_BLOCK, SCOPE_DEVICE, SCOPES } scope;

typedef enum {
    VIEW_HEARD,
    VIEW_EXPORTED,          /**< The part that may be passed on to other blocks. */
    VIEW_ACQUIRED_IN_BLOCK, /**< What had been heard at the last fence or barrier... */
    VIEW_ACQUIRED,          /**< ...and at the last fence for the whole device. */
    VIEW_PARTS,
} view_part;

/** @brief What one thread knows of other threads' fences. */
typedef struct {
    knowledge of[VIEW_PARTS];
} view;

typedef struct {
    record all_synced;
    record (*pair_synced)[WARP_SIZE]; /**< [a][b]: lane a is after what b did before this. */
    record last_sync;
    lane_mask last_sync_lanes;
    record exchanged[WARP_SIZE]; /**< Each lane's last shuffle or vote, in part of a warp... */
    lane_mask exchanged_with[WARP_SIZE];
    record all_exchanged; /**< ...and the whole warp's. */

    lane_mask knowing;     /**< Lanes that know more than their block does... */
    view known[WARP_SIZE]; /**< ...namely this. */
    lane_mask fenced;      /**< Lanes whose last fence has no node yet. */
    scope fence_scope;
    record fence_time[WARP_SIZE];
} warp_order;

typedef struct {
    uint64_t number;
    record started, barrier_time;
    view known;
    uint32_t warp_count;
    warp_order *warps;
} block_order;

typedef struct {
    record start;
    uint64_t block;
} time_slice;

/** @brief All zero is the state before a launch. */
typedef struct {
    record now;
    LIST(time_slice) slices; /**< Which block was running when. */
    release_graph graph;
    table published;        /**< What each address that atomics have written passes on. */
    bool has_hand_overs;    /**< Until it has, no lane knows more than its block. */
    bool has_acquired_mail; /**< Whether `published` has any VIEW_ACQUIRED. */
    bool has_block_fence;
    bool has_clusters; /**< Of several blocks. */
} launch_order;

/** @brief A number for the word that a lane uses. Each block has its own shared memory. */
static inline uint64_t word_address(const memory_access *a, unsigned lane)
{
    if (a->region->base) return a->region->base + a->offsets[lane];
    return ~(owner_of(a->region)->number << 20 | a->offsets[lane]);
}

/** @brief Moves the clock on, and returns the new time. */
record order_tick(launch_order *o);

/** @param number The block's. All blocks that use @p b have @p warp_count warps. */
void order_start_block(launch_order *o, block_order *b, uint64_t number, uint32_t warp_count);
void order_resume_block(launch_order *o, const block_order *b);
void order_barrier(launch_order *o, block_order *b);
void order_syncwarp(launch_order *o, block_order *b, const warp *w, lane_mask lanes);

/** @brief A shuffle or vote is no barrier, but earlier loads have finished, and news spreads. */
void order_exchange(launch_order *o, block_order *b, const warp *w, lane_mask lanes);

/** @brief The writer's half of a fence. */
void order_release(launch_order *o, block_order *b, const warp *w, lane_mask lanes, scope reach);

/** @brief The reader's half of a fence. */
void order_acquire(block_order *b, const warp *w, lane_mask lanes, scope reach);

/** @brief Adds to @p gathered what some lanes know, and those of their accesses that it covers. */
view order_depart(launch_order *o, block_order *b, const warp *w, lane_mask lanes,
                  copy_cover covers, view gathered);

/** @brief Adds a release to a view. */
view order_with_release(launch_order *o, view before, release done);

/** @brief Some lanes hear of, and acquire, all that a view holds. */
void order_learn(launch_order *o, block_order *b, const warp *w, lane_mask lanes, view news);

/** @brief Passes knowledge through the addresses of an atomic or volatile access. */
void order_communicate(launch_order *o, block_order *b, const memory_access *a);

/** @brief Whether a thread has fenced, or has heard of a fence. */
bool order_has_fenced(const block_order *b, unsigned thread);

/** @brief The block that made an access. */
uint64_t order_block_of(const launch_order *o, record access);

/**
 * @brief Whether an access is the thread's own, or a barrier or a `__syncwarp` came after it.
 * @param is_load Whether @p access was one.
 */
bool order_is_synced(const launch_order *o, const block_order *b, unsigned thread, record access,
                     bool is_load);

/** @brief Whether a thread has heard of a fence that came after an access. */
bool order_is_heard(launch_order *o, const block_order *b, unsigned thread,
                    const past_access *access);

/** @brief The same, and the thread has since run a wide enough fence of its own. */
bool order_is_acquired(launch_order *o, const block_order *b, unsigned thread,
                       const past_access *access);

/** @brief The lanes of a warp that know just what one of them does. */
lane_mask order_lanes_alike(const block_order *b, uint32_t warp_number, unsigned lane);

void block_order_free(block_order *b);
void launch_order_free(launch_order *o);

#endif
