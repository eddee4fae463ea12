/**
 * @file usage.h
 * @brief Keeps what a grader asks after a trial: did kernels do the work, and on which bytes?
 */
#ifndef CHECKS_USAGE_H
#define CHECKS_USAGE_H

#include "warpsim/checks/footprint.h"
#include "warpsim/warpsim.h"

enum { KNOWN_ATOMICS = 61 };

typedef struct {
    const instruction *step;
    bool steers; /**< What it gives decides what a block does. */
} known_atomic;

typedef struct {
    unsigned note;
    known_atomic atomics[KNOWN_ATOMICS]; /**< Of this launch, by their place in the code. */
    uint64_t drawing_turn, draws;        /**< The last block that drew tickets, and how often. */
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
