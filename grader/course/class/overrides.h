/**
 * @file overrides.h
 * @brief The instructor's own decisions, in REPORT/overrides. Nothing here writes that folder.
 *
 *     FOLDER.cu     the file to grade for that student
 *     FOLDER.txt    the score to give, and after it any reason
 */
#ifndef CLASS_OVERRIDES_H
#define CLASS_OVERRIDES_H

#include "grader/course/class/course.h"

/** @brief The contents of the student's FOLDER.cu, noted as the file that is graded; or NULL. */
char *override_file(const char *report, student *who, size_t *size);

/** @brief Gives the student the score in FOLDER.txt, if there is one. Gives up on a bad one. */
void override_score(const char *report, student *who);

/** @brief Adds each file in the folder that is no student's to the class's strays. */
void overrides_check(const char *report, course *class);

#endif
