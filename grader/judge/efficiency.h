/**
 * @file efficiency.h
 * @brief Decides the `efficient` check: holds the counts of one call against their budgets.
 */
#ifndef GRADER_EFFICIENCY_H
#define GRADER_EFFICIENCY_H

#include "grader/judge/judge.h"
#include "warpsim/warpsim.h"

/** @brief Also keeps the counts and the profiles. @p call must be the last one that @p sim ran. */
void judge_efficiency(exercise_verdict *verdict, const exercise *which, warpsim *sim,
                      const lab_call *call);

#endif
