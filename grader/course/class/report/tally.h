/**
 * @file tally.h
 * @brief Reads the students' results back, one at a time, and counts what the class has in common.
 */
#ifndef CLASS_TALLY_H
#define CLASS_TALLY_H

#include <jansson.h>

#include "grader/course/class/course.h"

typedef struct {
    char *what;
    int students;
} count;

typedef LIST(count) count_list;

typedef struct {
    char *student;
    char before[32], after[32]; /**< A score or a status. */
} move;

typedef struct {
    const course *class;
    json_t *scores;      /**< By folder: `name`, `status` and any `score`. */
    count_list findings; /**< The kinds that cost points, commonest first. */
    count_list failures; /**< Checks, as "sum_tree: safe", commonest first. */
    LIST(move) moves;    /**< Since the last whole run. */
    words roster_notes;  /**< What could not be carried into the gradebook. */
} tally;

/** @brief Gives each student a status and a score. */
tally tally_class(const char *report, course *class);

/** @brief Whether an instructor should look at this student. */
bool needs_attention(const student *who);

#endif
