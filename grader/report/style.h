/**
 * @file style.h
 * @brief What the parts of the terminal report share.
 */
#ifndef GRADER_STYLE_H
#define GRADER_STYLE_H

#include "grader/report/results.h"

bool uses_colour(void);

/** @brief The code that starts a check's or a lab's colour, and the one that ends it; or "". */
const char *colour_of(grade_status status);
const char *bold(void);
const char *plain(void);

/** @brief Prints the status of a lab or a check, in its colour. */
void print_status(const json_t *judged);

/** @brief Prints a score such as " 45/100", and any points that wait for a review. */
void print_score(const json_t *scored);

/** @brief Prints each line of @p text after @p indent, wrapped at spaces. */
void print_wrapped(const char *indent, const char *text);

/** @brief The tables of counts and of times on a card, for the exercises that have any. */
void print_counts(const json_t *exercises);
void print_times(const json_t *exercises, const char *card);

#endif
