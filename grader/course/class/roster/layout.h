/**
 * @file layout.h
 * @brief Works out which platform a gradebook came from, and which column is the lab's.
 *
 *     Canvas             Student, ID, ..., Section, then "Lab 3 (123)"; a "Points Possible" row
 *     Moodle worksheet   "Participant 45", ..., the grade, its maximum; headings in any language
 *     Moodle gradebook   first name, last name, ..., then "Assignment: Lab 3 (Real)"; no ids
 */
#ifndef CLASS_LAYOUT_H
#define CLASS_LAYOUT_H

#include "grader/course/class/course.h"
#include "grader/course/class/roster/sheet.h"

typedef struct {
    platform platform; /**< Whose ids it holds. */
    size_t id_column, grade_column;
    double maximum; /**< What the lab is worth there. */
    bool has_decimal_comma;
} layout;

/** @brief Gives up unless one column is plainly the lab's, or `COLUMN=` names one. */
layout layout_of(const sheet *book, const lab *which);

/** @brief A row's Canvas or Moodle id; empty if it has none. */
const char *row_id(const sheet *book, const layout *shape, size_t row_index);

/** @brief False for the header, and for Canvas's rows about the assignments. */
bool is_student_row(const sheet *book, const layout *shape, size_t row_index);

#endif
