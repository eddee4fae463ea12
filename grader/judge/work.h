/**
 * @file work.h
 * @brief Tells whether the student's own kernels did the work, from what the simulator saw.
 */
#ifndef GRADER_WORK_H
#define GRADER_WORK_H

#include "spec/call.h"
#include "warpsim/warpsim.h"

/** @brief The counts of the student's kernels, without Thrust's and CUB's. */
warpsim_counts own_counts(const warpsim *sim);

/** @brief How the last call, a large one, went round the exercise; NULL if it did not. */
char *work_avoided(const warpsim *sim, const lab_call *call);

/** @brief Whether any kernel of the last call changed global memory. */
bool work_attempted(const warpsim *sim);

#endif
