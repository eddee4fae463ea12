/**
 * @file rounding.h
 * @brief How far a floating-point sum may lie from the true one.
 *
 * A GPU adds in no fixed order, and each order rounds differently. Whatever the order, n terms
 * (or products) added with unit roundoff u end within
 *
 *     n * u * (|t1| + ... + |tn|)
 *
 * of the true sum. For a large n that is wide enough to hide a dropped element. But if every term
 * is a multiple of one power of two, and no partial sum can outgrow the significand, nothing is
 * ever rounded and the bound is 0. summable_value() draws such inputs.
 */
#ifndef SPEC_ROUNDING_H
#define SPEC_ROUNDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** @brief The narrowest type that an answer may add in, as the bits of its significand. */
typedef enum { IN_FLOAT = 24, IN_DOUBLE = 53 } precision;

/** @brief A sum on the CPU, with what its bound needs. All zero is the empty sum. */
typedef struct {
    double total;
    double magnitude; /**< The sum of the terms' absolute values. */
    double grain;     /**< The largest power of two that divides every term; 0 before the first. */
    size_t terms;
} sum_tally;

/** @brief Adds a finite term. Form a product of two floats in double, where it is exact. */
void tally_add(sum_tally *tally, double term);

/** @brief The most that any order of addition in @p type can differ from `tally->total`. */
double rounding_bound(const sum_tally *tally, precision type);

/** @brief Whether @p actual is at most @p bound from @p expected. NaN never is. */
bool within_bound(double actual, double expected, double bound);

/**
 * @brief Element @p index of an input of @p n elements whose sum in @p type is never rounded.
 *
 * It lies in [-1, 1] and is not 0, so every element matters. Past 2^24 floats that is impossible:
 * only every few elements, counted back from the last, are then not 0.
 *
 * @param random  64 random bits.
 * @param factors 1 if the elements are added as they are; 2 for products or squares of them.
 */
double summable_value(uint64_t random, size_t index, size_t n, precision type, int factors);

/** @brief Like summable_value(), but it rises from -1 to 1 as @p share goes from 0 to 1. */
double summable_ramp(double share, size_t index, size_t n, precision type, int factors);

#endif
