/**
 * @file course.h
 * @brief Reads the course file: `course:`, `term:`, and a due date as `lab3:`. Values are text.
 */
#ifndef HANDOUT_COURSE_H
#define HANDOUT_COURSE_H

#include "support/memory.h"

typedef struct {
    char *key, *value;
} course_entry;

typedef LIST(course_entry) course;

/** @brief Gives up, with the file and the line, on any mistake. */
course course_read(const char *path);

/** @brief These give "" for what the file leaves out. */
const char *course_value(const course *details, const char *key);
const char *course_due_date(const course *details, int lab_number);

#endif
