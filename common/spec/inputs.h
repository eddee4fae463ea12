/**
 * @file inputs.h
 * @brief The usual rules for inputs. Each follows the call's pattern, and gives element `i` from
 * the seed and `i` alone.
 *
 * A rule of a spec's own is a function like the three `_element` ones, and often calls one.
 */
#ifndef SPEC_INPUTS_H
#define SPEC_INPUTS_H

#include "spec/call.h"

/** @brief Integers from `-limit - 1` to @p limit; as UNSIGNEDS, from 0 to `2 * limit + 1`. */
input_rule integers(int limit);

/** @brief Bytes. The negative ones are those from 128 up. */
input_rule any_bytes(void);

/**
 * @brief Reals for which a sum of @p terms elements (@p factors is 1), or of products of two
 * elements (2), is never rounded: see rounding.h. HALVES are taken to be added up in float.
 */
input_rule summable(size_t terms, int factors);

double integer_element(const lab_call *call, const argument *array, size_t index);
double byte_element(const lab_call *call, const argument *array, size_t index);
double summable_element(const lab_call *call, const argument *array, size_t index);

/** @brief Number @p which of the call's own random numbers, from 0 up to but not including @p end.
 * They are for what is no element: a scalar, or a place in an array. */
uint64_t call_random(const lab_call *call, unsigned which, uint64_t end);

#endif
