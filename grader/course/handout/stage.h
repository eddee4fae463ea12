/**
 * @file stage.h
 * @brief Prepares a folder for Doxygen to run in, as `EDITION=` and `COURSE=` ask.
 */
#ifndef HANDOUT_STAGE_H
#define HANDOUT_STAGE_H

#include "grader/build/lab.h"

/** @brief Fills @p folder for one lab or, with NULL, for all, and prints each page's source. */
void stage_edition(const char *folder, bool for_print, const lab *only);

#endif
