/**
 * @file gradebook.h
 * @brief Keeps import.csv in step with the scores, whether or not a run is given `ROSTER=`.
 *
 * The run keeps a copy of the last export, in `.roster.csv`, and the options that went with it, in
 * `.roster.json`. `overrides/groups.csv` adds the groups to an export that has none.
 */
#ifndef CLASS_GRADEBOOK_H
#define CLASS_GRADEBOOK_H

#include "grader/course/class/roster/roster.h"

/** @brief `ROSTER=`, or else the kept copy; with neither, it has no rows. Gives up on a bad one. */
roster gradebook_open(const char *report, const lab *which);

/** @brief Keeps a copy of `ROSTER=`, if that was given. */
void gradebook_keep(const char *report, const roster *list);

/** @brief Writes import.csv. Returns what an instructor should know about it. */
words gradebook_save(const char *report, roster *list, course *class);

#endif
