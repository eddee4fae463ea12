/**
 * @file usage.h
 * @brief Keeps what a grader asks after a trial: did kernels do the work, and on which bytes?
 */
#ifndef CHECKS_USAGE_H
#define CHECKS_USAGE_H

#include "warpsim/checks/footprint.h"
#include "warpsim/warpsim.h"

typedef struct {
    unsigned note;
    const instruction *last_atomic; /**< The last to add to a counter... */
    bool last_atomic_steers;        /**< ...and whether what it gives decides what a block does. */
    uint64_t drawing_turn, draws;   /**< The last block that drew so, and how often. */
    warpsim_usage totals; /**< Its footprint holds only the regions that have been freed. */
} usage_tracker;

void usage_attach(usage_tracker *tracker, machine *m);

/** @brief Forgets everything, for a new trial. */
void usage_reset(usage_tracker *tracker, const address_space *memory);

void usage_note_kernel(usage_tracker *tracker, const touch *t);

/** @brief Adds a range's footprint to @p sum. */
void usage_add_footprint(const usage_tracker *tracker, const region *r, uint64_t offset,
                         uint64_t size, warpsim_footprint *sum);

#endif
