/**
 * @file worksheet.h
 * @brief What Moodle's grading worksheet says about a submission. Its download says none of this.
 *
 * The status is a list with " - " between its parts, in the site's language:
 *
 *     Submitted for grading - 3 days 2 hours late - Graded
 *     Draft (not submitted) - Extension granted until: Monday, 8 February 2027, 11:59 PM
 *
 * So it is read by its form. A first part with a bracket is a draft. A later part with a number is
 * the time by which the work was late, unless it is a date.
 */
#ifndef CLASS_WORKSHEET_H
#define CLASS_WORKSHEET_H

#include "grader/course/class/roster/roster.h"

/** @brief Sets the student's `late`, and notes a draft. Does nothing for another kind of sheet. */
void worksheet_read_status(const roster *list, size_t row_index, student *who);

/** @brief Whether the row's "Grade can be changed" says no. Moodle skips such a row. */
bool worksheet_is_locked(const roster *list, size_t row_index);

#endif
