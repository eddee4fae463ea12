/**
 * @file barriers.h
 * @brief Checks that a block's threads all wait at the same barrier.
 *
 * Barriers are the same if they are at one place in the source, reached through the same calls,
 * however many copies the compiler made. A thread that has returned early counts as arrived, as it
 * does on Volta and later, and draws only a warning. One that went around the barrier is an error.
 */
#ifndef CHECKS_BARRIERS_H
#define CHECKS_BARRIERS_H

#include "warpsim/checks/describe.h"
#include "warpsim/report/source.h"

typedef struct {
    finding_log *log;
    const source_reader *sources;
    unsigned note;
    table judged; /**< The pairs of barriers, in this launch, between which threads have exited. */
} barrier_checker;

void barriers_attach(barrier_checker *checker, machine *m);

#endif
