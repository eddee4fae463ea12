/**
 * @file multiprocessor.h
 * @brief Runs some blocks' operations on one multiprocessor, and keeps the time.
 *
 * Every unit is a queue that serves requests in turn. L2 and DRAM are the card's, so this
 * multiprocessor gets its share of their speed, as if all the others did the same work.
 */
#ifndef MODEL_MULTIPROCESSOR_H
#define MODEL_MULTIPROCESSOR_H

#include "warpsim/model/contention.h"
#include "warpsim/model/prediction.h"
#include "warpsim/model/traffic.h"

typedef struct {
    const launch_work *work;
    const launch_traffic *traffic;
    const block_work *const *blocks; /**< In the order in which they start. */
    size_t block_count;
    double sharers; /**< How many multiprocessors divide L2 and DRAM between them. */
    double l1_bytes;
    double dram_queueing;       /**< What the load on DRAM adds to its latency. */
    double atomic_pass_cycles;  /**< Of the whole of L2. */
    const block_waits *watched; /**< If not NULL: the two operations that `hop` lies between. */
    double *cycles_by_pc;       /**< If not NULL: gets what the warps spend on each instruction. */
} sm_job;

/** @brief What a warp can be waiting for. */
typedef enum { STALL_MEMORY, STALL_BARRIER, STALL_ON_CHIP, STALL_KINDS } stall_kind;

typedef struct {
    double cycles;   /**< Until the last block has ended. */
    double interval; /**< From one block's start to the next, once things have settled. */
    double life;     /**< Of a block, on average. */
    double busy[UNIT_COUNT];
    double stalls[STALL_KINDS];
    double storing;     /**< How long L2 is busy with stores. */
    double clash_share; /**< Of the time in L1, what stores lose to loads from the same lines. */
    double hop;
} sm_times;

/** @brief All the times allow for the operations' weights. */
sm_times run_multiprocessor(const sm_job *job);

#endif
