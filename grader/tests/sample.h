/**
 * @file sample.h
 * @brief Sample answers, each a few substitutions in one of the honest files in answers/.
 *
 * Every sample is model-written and model-labelled. It goes through `make grade`, once for each
 * seed in the variable SEEDS (by default one), for the exercises that it is about.
 */
#ifndef GRADER_TESTS_SAMPLE_H
#define GRADER_TESTS_SAMPLE_H

#include <jansson.h>

#include "testing/shell.h"

/** @brief Replaces the first `old` that follows the first `after`, or the start if that is NULL. */
typedef struct {
    const char *after, *old, *replacement;
} edit;

typedef struct {
    const char *base; /**< "lab3-plain" for answers/lab3-plain.cu. */
    edit edits[4];
    const char *answers; /**< The exercises to grade; NULL for the losers, or else for all. */
    const char *loser;   /**< The exercises that lose points; the others must keep them all. */
    const char *loses;   /**< The category. Losing `correct` loses everything. */
    const char *says;    /**< Part of the first loser's message, or the kind of its finding. */
    const char *at;      /**< Part of the source line that one of that finding's sites names. */
    const char *warns;   /**< The kind of a warning that must be shown. */
} sample;

#define SAMPLE(suite, name, ...)                                             \
    static const sample suite##_##name##_sample = {__VA_ARGS__};             \
    __attribute__((constructor)) static void register_##suite##_##name(void) \
    {                                                                        \
        sample_register(&suite##_##name##_sample);                           \
    }                                                                        \
    Test(suite, name)                                                        \
    {                                                                        \
        check_sample(&suite##_##name##_sample);                              \
    }

void sample_register(const sample *described);
void check_sample(const sample *described);

/** @brief The text of a sample, which is the caller's to free(). */
char *sample_text(const sample *described);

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

/** @brief Grades answers/lab3-plain.cu after one edit. */
graded grade_edited(edit change, const char *arguments);

const json_t *exercise_in(const json_t *scored, const char *name);
const json_t *check_in(const json_t *scored, const char *name, const char *check);

/** @brief Asserts that only @p loser lost points in lab 3, and all of them, with this message. */
void assert_only_loser(graded result, const char *loser, const char *says);

#endif
