/**
 * @file contention.h
 * @brief How blocks hold each other up: by atomics on the same places, and by waiting for flags.
 */
#ifndef MODEL_CONTENTION_H
#define MODEL_CONTENTION_H

#include "warpsim/model/work.h"

typedef struct {
    double cycles;        /**< That L2 needs for all the launch's atomics. */
    double passes;        /**< Their `atomic_passes`, added up. */
    double count;         /**< One for each lane. */
    double hottest_count; /**< On the busiest address, if that is what decides `cycles`; else 0. */
    bool swaps;           /**< Those are loops of compare-and-swap. */
} atomic_load;

/** @param dram_cycles How long the launch keeps DRAM busy. */
atomic_load atomics_of(const launch_work *work, double dram_cycles);

/** @brief An operation of one block. */
typedef struct {
    uint32_t warp, id;
} op_place;

typedef enum {
    WAITS_FOR_NONE,
    WAITS_IN_CHAIN,     /**< A block signals only after it has had the signal of the one before. */
    WAITS_LOOKING_BACK, /**< It signals first, and then gathers the signals of earlier blocks. */
} wait_kind;

typedef struct {
    wait_kind kind;
    const block_work *block; /**< One that waits so. */
    op_place poll, signal;
    unsigned lanes; /**< That poll together. */
    bool is_lock;   /**< The poll takes the flag, so the blocks may come in any order. */
} block_waits;

block_waits waits_of(const launch_work *work);

#endif
