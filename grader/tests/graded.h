/**
 * @file graded.h
 * @brief Runs `make grade` as a user would, for the tests of commands and reports.
 */
#ifndef GRADER_TESTS_GRADED_H
#define GRADER_TESTS_GRADED_H

#include <jansson.h>

#include "testing/shell.h"

/** @brief Replaces the first `old` that follows the first `after`, or the start if that is NULL. */
typedef struct {
    const char *after, *old, *replacement;
} edit;

/** @brief The text of lab 3's answers/plain.cu, which is the caller's to free(). */
char *plain_answer(void);

/** @brief Frees @p text, and returns it with one change. */
char *edited(char *text, edit change);

/** @brief One run of `make grade`. All of it lasts until the test ends. */
typedef struct {
    shell_result run;
    json_t *report;
    json_t *lab; /**< The first. */
} graded;

/** @brief Runs `make grade` on the simulator with more arguments, given as for printf(). */
graded grade(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** @brief Grades some bytes as lab 3, with more arguments for make. */
graded grade_bytes(const char *bytes, size_t size, const char *arguments);

/** @brief Grades plain_answer() after one change. */
graded grade_edited(edit change, const char *arguments);

const json_t *exercise_in(const json_t *scored, const char *name);
const json_t *check_in(const json_t *scored, const char *name, const char *check);

/** @brief Asserts that only @p loser lost points in lab 3, and all of them, with this message. */
void assert_only_loser(graded result, const char *loser, const char *says);

#endif
