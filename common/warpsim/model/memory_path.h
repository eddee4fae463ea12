/**
 * @file memory_path.h
 * @brief The way from one multiprocessor to memory: L1, its link to L2, L2 and DRAM.
 */
#ifndef MODEL_MEMORY_PATH_H
#define MODEL_MEMORY_PATH_H

#include "warpsim/model/multiprocessor.h"

/** @brief A unit that does one thing at a time. */
typedef struct {
    double free_at;
    double busy; /**< Weighted. */
} unit_queue;

/** @return When the unit starts on it. */
static inline double enqueue(unit_queue *q, double now, double cycles, float weight)
{
    const double start = MAX(now, q->free_at);
    q->free_at = start + cycles;
    q->busy += cycles * weight;
    return start;
}

/** @brief What a running block has done with one of its lines. */
typedef struct {
    double arrives;
    double read_until;               /**< When the last load from it is done. */
    float used_at, used_at_weighted; /**< By the counts of `lines_fetched`. */
    uint16_t episode;
    uint8_t in_l1, read, written; /**< A bit for each sector. */
    uint8_t asked;                /**< Likewise: what comes when it `arrives`. */
    uint8_t asking_warp;
} line_state;

/** @brief All zero but for `job` is an idle one. */
typedef struct {
    const sm_job *job;
    unit_queue link_out, link_in, l2_reads, l2_writes, atomics, dram;
    double lines_fetched, lines_fetched_weighted;
    uint64_t draws;
} memory_path;

typedef struct {
    double done;        /**< When a result is back. */
    double fill_passes; /**< What arrives must pass through the banks too. */
    double sent;        /**< When the warp can go on, since the queues have room again. */
} memory_times;

/** @brief Sends a load, store or atomic of block @p b, which has passed L1's banks at @p now. */
memory_times send_to_memory(memory_path *m, const block_work *b, line_state *lines, const op *o,
                            double now);

/** @brief What a store adds to its time in L1, because loads from its lines are still under way. */
double clashing_passes(const block_work *b, const line_state *lines, const op *o, double now);

/** @brief When everything that was sent has been done. */
double memory_drained(const memory_path *m);

#endif
