/**
 * @file store.h
 * @brief The folder of a class run, which is also all the state that a later run resumes from.
 *
 *     class.json             the lab, the seed, and the scores at the end of the last whole run
 *     students/NAME/labN.cu  the file that is graded, beside its reports
 *     students/NAME/graded   what those reports were made with; written last, and removed first
 *     overrides/             see overrides.h
 */
#ifndef CLASS_STORE_H
#define CLASS_STORE_H

#include <jansson.h>

#include "grader/course/class/course.h"
#include "grader/course/class/intake/intake.h"

/** @brief Gives up unless the folder is new, or is an earlier run of the same lab. */
void store_check(const char *report, const lab *which, const char *from);

/** @brief Takes the folder for this run, waiting for any other that has it. */
void store_claim(const char *report, const lab *which);

/** @brief Chooses each student's file, and puts it in place. Takes over @p taken. */
course store_fill(const char *report, const lab *which, intake *taken);

/** @brief The path of a student's folder. */
char *store_folder(const char *report, const student *who);

/** @brief Whether the student's reports are whole, and were made with @p recipe. */
bool store_is_graded(const char *folder, const char *recipe);
void store_mark_graded(const char *folder, const char *recipe);

/** @brief Removes the reports, and whatever an interrupted run left half written. */
void store_clear_reports(const char *folder);

/** @brief Replaces a table, or with NULL removes it. One that has been edited is kept beside it. */
void store_put_table(const char *report, const char *name, const char *text);

/** @brief Each student of the last whole run, by folder: `name`, `status` and any `score`. */
json_t *store_earlier_scores(const char *report);
void store_save_scores(const char *report, const course *class);

#endif
