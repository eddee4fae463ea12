/**
 * @file locks.h
 * @brief Recognises locks, so that a missing fence is found whichever thread went first.
 *
 * A thread takes a lock when its `atomicCAS` or `atomicExch` changes a word, and it looks at the
 * old value. It gives the lock back when it puts that old value back. A word that is never put
 * back, such as a slot in a hash table, is no lock. A barrier extends the lock to the whole block.
 *
 * Only the last lock that a thread took is followed.
 */
#ifndef CHECKS_LOCKS_H
#define CHECKS_LOCKS_H

#include "warpsim/checks/race/order.h"

/** @brief One thread's turn at a lock. A time of 0 has not come yet. */
typedef struct {
    uint64_t lock; /**< The word's address. */
    uint64_t free_value, block;
    unsigned thread;
    record taken, shared, given_back; /**< `shared` is the first barrier of the turn. */
    record fenced[SCOPES];
} lock_turn;

/** @brief The turns that a block has not finished. All zero is a block with none. */
typedef struct {
    lock_turn *turns; /**< By thread. */
    lane_mask holding[MAX_THREADS_PER_BLOCK / WARP_SIZE];
    bool any_holding;
    lock_turn *common; /**< The one that a barrier has extended to the block, or NULL. */
} block_locks;

typedef LIST(lock_turn) turn_list;

/** @brief The finished turns of a launch, in order for each lock. All zero is empty. */
typedef struct {
    table numbers;
    LIST(turn_list) locks;
} lock_history;

/** @brief What protects an earlier access from a thread's present one. */
typedef enum { NO_COMMON_LOCK, LOCK_IS_FENCED, LOCK_LACKS_ENTRY_FENCE } lock_protection;

void locks_start_block(block_locks *b);

/** @brief Looks at an atomic or volatile write, before its bytes move. */
void locks_follow(lock_history *history, block_locks *b, launch_order *o, const memory_access *a);
void locks_fence(block_locks *b, const warp *w, lane_mask lanes, scope reach, record now);
void locks_barrier(const lock_history *history, block_locks *b, record now);

/** @param earlier An access to the bytes that @p lane of @p a now touches. */
lock_protection locks_protection(const lock_history *history, const block_locks *b,
                                 const launch_order *o, const memory_access *a, unsigned lane,
                                 record earlier);

void block_locks_free(block_locks *b);
void lock_history_free(lock_history *history);

#endif
