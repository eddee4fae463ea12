/**
 * @file kernel.h
 * @brief Predicts the time of one launch from its trace.
 */
#ifndef MODEL_KERNEL_H
#define MODEL_KERNEL_H

#include "warpsim/model/multiprocessor.h"

/** @brief All that is known of a launch, for explain_launch(). Times are in cycles. */
typedef struct {
    const launch_work *work;
    launch_traffic traffic;
    atomic_load atomics;
    block_waits waits;
    work_totals totals; /**< Of the whole grid. */
    double cycles, busy[UNIT_COUNT], stalls[STALL_KINDS];
    double *cycles_by_pc;    /**< How the time is shared between the instructions, in no unit. */
    double waiting_cycles;   /**< Of `cycles`, what waiting for other blocks adds. */
    double straggler_cycles; /**< And what the slowest block adds. */
    double clash_share;      /**< As in sm_times. */
} launch_estimate;

/**
 * @brief Predicts a launch, and updates @p cache. Its `time.us` leaves out the cost of launching.
 * @pre `work->blocks` is not empty.
 */
kernel_prediction predict_kernel(const launch_work *work, l2_cache *cache);

/** @brief explain.c: fills in the limiter, the reason and the advice. */
void explain_launch(const launch_estimate *e, prediction *p);

#endif
