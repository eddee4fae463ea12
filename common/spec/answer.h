/**
 * @file answer.h
 * @brief What a call must leave, and whether it did. Harness, grader and benchmark all ask here.
 */
#ifndef SPEC_ANSWER_H
#define SPEC_ANSWER_H

#include "spec/call.h"
#include "spec/rounding.h"

/** @brief Says that a float or a double must be @p sum, as added up in @p type in any order. */
void expect_sum(argument *output, const sum_tally *sum, precision type);

/** @brief Says that @p keys, which are INTS or UNSIGNEDS, must end in ascending order. */
void expect_sorted(argument *keys);

/** @brief The call's outputs and then its result, in turn; NULL after the last. */
const argument *output_at(const lab_call *call, unsigned index);

/** @brief How far element @p index may lie from the expected one. */
double bound_at(const argument *output, size_t index);

/** @brief Whether it is a matrix with more than one row and more than one column. */
bool has_rows(const argument *output);

/** @brief Whether an element of `after` is not as it must be. */
bool is_wrong_at(const argument *array, size_t index);

/**
 * @brief Counts the elements of `after` that are not as they must be. An INPUT must be unchanged.
 * @param[out] first The index of the first of them, if there is one.
 */
size_t count_wrong(const argument *array, size_t *first);

/** @brief The first output that has a wrong element, whose index goes to @p first; or NULL. */
const argument *first_wrong_output(const lab_call *call, size_t *first);

#endif
