/**
 * @file score.h
 * @brief Turns verdicts and a rubric into points, in the form of results.json.
 */
#ifndef GRADER_SCORE_H
#define GRADER_SCORE_H

#include <jansson.h>

#include "grader/build/source.h"
#include "grader/scoring/rubric.h"

/** @brief Grades one file: an entry of `labs`. */
json_t *score_lab(const source *file, const rubric *points, uint64_t seed);

/** @brief The whole report around @p labs, which it takes over. */
json_t *score_report(json_t *labs, uint64_t seed);

/** @brief Removes each exercise's `kernels`, which are large and only the page needs. */
void score_drop_profiles(json_t *report);

#endif
