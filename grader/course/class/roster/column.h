/**
 * @file column.h
 * @brief Finds a lab's column in a gradebook. A wrong one loses other grades, so it never guesses.
 */
#ifndef CLASS_COLUMN_H
#define CLASS_COLUMN_H

#include "grader/build/lab.h"
#include "grader/course/class/roster/sheet.h"

/** @brief A cell's number, such as 100, 10.00 or 10,00; -1 for anything else. */
double number_in(const char *text);

/** @brief Canvas's "Points Possible" row, in any language; 0 if there is none. */
size_t points_row(const sheet *book);

/** @brief Gives up unless one column is plainly the lab's, or `COLUMN=` names one. */
size_t column_for(const sheet *book, const lab *which);

#endif
