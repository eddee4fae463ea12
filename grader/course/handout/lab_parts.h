/**
 * @file lab_parts.h
 * @brief The parts of a page that come from other files, so that they cannot fall out of date.
 */
#ifndef HANDOUT_LAB_PARTS_H
#define HANDOUT_LAB_PARTS_H

#include "grader/course/handout/draft.h"

/** @brief The line under a lab's title: course, term, due date, and the file to edit. */
void write_byline(const draft *current);

/** @brief Each function's declaration and documentation, from lab.h. */
void write_contract(const draft *current);

/** @brief The chart in docs/figures, or a sentence that there is none. */
void write_ladder(const draft *current);

/** @brief What `make labN` prints for the solution. Only notes may show it. */
void write_harness(const draft *current);

/** @brief A list of the edition's labs and their due dates. */
void write_lab_list(const draft *current);

#endif
