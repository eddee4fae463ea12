/**
 * @file merge.h
 * @brief Adds a download to a run. Whoever is not in the download stays as they were.
 *
 * A student's work is replaced only by a file, and never by one that is known to be older.
 */
#ifndef CLASS_MERGE_H
#define CLASS_MERGE_H

#include "grader/course/class/intake/intake.h"

void merge_download(const char *report, course *class, intake *taken);

#endif
