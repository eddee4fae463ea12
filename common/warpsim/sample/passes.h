/**
 * @file passes.h
 * @brief Finds how far a series of launches gets, if each pass takes a longer stretch of an array.
 *
 * A merge sort gives its kernel the widths 1, 2, 4 and so on, or their logarithms. After the width
 * 2^19 it has sorted runs of 2^20 keys, so it should not stop there if it has more.
 */
#ifndef SAMPLE_PASSES_H
#define SAMPLE_PASSES_H

#include "support/table.h"
#include "warpsim/machine/threads.h"

/** @brief All zero is the state before the first launch. */
typedef struct {
    table numbers; /**< By kernel and word of its parameters: one more than the place below. */
    LIST(struct rising_word) words;
} pass_series;

void passes_note(pass_series *series, const launch *l);

/** @brief The longest stretch that any such series has covered, or 0 if there is none. */
uint64_t passes_reach(const pass_series *series);

void passes_free(pass_series *series);

#endif
