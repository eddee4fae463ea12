/**
 * @file layout.h
 * @brief Works out which platform a gradebook came from, and what its columns are.
 *
 *     Canvas             Student, ID, ..., Section, then "Lab 3 (123)"; a "Points Possible" row
 *     Moodle worksheet   "Participant 45", ..., the grade, its maximum; headings in any language
 *     Moodle gradebook   first name, last name, ..., then "Assignment: Lab 3 (Real)"; no ids
 */
#ifndef CLASS_LAYOUT_H
#define CLASS_LAYOUT_H

#include "grader/course/class/course.h"
#include "grader/course/class/roster/sheet.h"

#define GROUP_HEADINGS "Group|Group name|group_name|Team|Gruppe|Groupe|Grupo|Gruppo|Groep|Grupp"

typedef struct {
    platform platform; /**< Whose ids it holds. */
    size_t id_column, name_column, grade_column;
    size_t points_row, scale_column;  /**< Where the scale is stated; 0 if not there. */
    long status_column, group_column; /**< -1 if there is none. */
} layout;

/** @brief Gives up unless one column is plainly the lab's, or @p asked names one. */
layout layout_of(const sheet *book, const lab *which, const char *asked);

/** @brief A row's Canvas or Moodle id; empty if it has none. */
const char *row_id(const sheet *book, const layout *shape, size_t row_index);

/** @brief False for the header, and for Canvas's rows about the assignments. */
bool is_student_row(const sheet *book, const layout *shape, size_t row_index);

/** @brief The name in a row, as its bytes are. */
char *row_name(const sheet *book, const layout *shape, size_t row_index);

/** @brief The name and any id, for a message. */
char *row_label(const sheet *book, const layout *shape, size_t row_index);

#endif
