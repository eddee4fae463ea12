/**
 * @file points.h
 * @brief A handout's rubric, from the same file and the same suite that `make grade` uses.
 */
#ifndef HANDOUT_POINTS_H
#define HANDOUT_POINTS_H

#include "grader/course/handout/draft.h"

/** @brief The table of points, what each check means, and the table of budgets. */
void write_rubric(const draft *current);

#endif
