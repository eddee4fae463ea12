/**
 * @file roster.h
 * @brief Fills in the lab's column of an instructor's own gradebook export.
 *
 * A score goes in only where a submission and a row plainly belong together, and only into a cell
 * that is empty or that this run filled in before. Every other cell stays as it came.
 */
#ifndef CLASS_ROSTER_H
#define CLASS_ROSTER_H

#include "grader/course/class/roster/scale.h"

typedef struct {
    sheet book;
    layout shape;
    scale scale;
    sheet groups; /**< Who is in which group, if the export does not say; else it has no rows. */
} roster;

/**
 * @brief Gives up on a sheet that could not be filled in, so call it before grading.
 * @param column,out_of `COLUMN=` and `OUT_OF=`; either may be NULL.
 */
roster roster_from(sheet book, const lab *which, const char *column, const char *out_of);

/**
 * @brief Sets the replacements in `book`, and adds each score that it writes to the student's
 * `written`. From Moodle's worksheet it also marks late work and drafts.
 * @return What an instructor should know about the cells.
 */
words roster_fill(roster *list, course *class);

#endif
