/**
 * @file column.h
 * @brief Finds a lab's column in a gradebook. A wrong one loses other grades, so it never guesses.
 */
#ifndef CLASS_COLUMN_H
#define CLASS_COLUMN_H

#include "grader/build/lab.h"
#include "grader/course/class/roster/sheet.h"

/** @brief Whether a heading names a lab, and not a quiz or a report that goes with one. */
bool is_labs_heading(const char *heading);

/**
 * @brief Gives up unless one column is plainly the lab's, or @p asked names one.
 * @param points_row See scale.h.
 */
size_t column_for(const sheet *book, size_t points_row, const lab *which, const char *asked);

#endif
