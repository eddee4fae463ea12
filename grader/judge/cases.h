/**
 * @file cases.h
 * @brief Chooses the sizes and the patterns that an exercise is tried on.
 */
#ifndef GRADER_CASES_H
#define GRADER_CASES_H

#include "spec/exercise.h"
#include "spec/shape.h"

typedef struct {
    size_t n;
    pattern values;
    bool is_counted; /**< The counts come from this case. */
    bool is_largest; /**< Here the kernels must be seen to do the work. */
    bool is_edge;    /**< One of the many small sizes; left out where each is costly. */
} test_case;

typedef LIST(test_case) case_list;

/** @brief Smallest first, so that the first failure is the easiest to follow. */
case_list cases_for(const exercise *which, uint64_t seed);

/** @brief The call for a case. @p serial tells apart the calls of one run, which all differ. */
lab_call case_call(const exercise *which, test_case chosen, uint64_t seed, uint64_t serial);

#endif
