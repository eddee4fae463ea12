/**
 * @file roster.h
 * @brief Fills in the lab's column of an instructor's own gradebook export.
 *
 * A score goes in only where one student and one row plainly belong together. Every other cell
 * stays as it came, so a file that waits for review never arrives as a zero.
 */
#ifndef CLASS_ROSTER_H
#define CLASS_ROSTER_H

#include "grader/course/class/roster/layout.h"

typedef struct {
    sheet book;
    layout shape;
} roster;

/** @brief Gives up on a file that could not be filled in, so call it before grading. */
roster roster_read(const char *path, const lab *which);

/** @brief Sets the replacements in `book`. Returns what an instructor should know about them. */
words roster_fill(roster *list, const course *class);

#endif
