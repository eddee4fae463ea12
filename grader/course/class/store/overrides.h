/**
 * @file overrides.h
 * @brief The instructor's own decisions, in REPORT/overrides. Nothing here writes that folder.
 *
 *     FOLDER.cu     the file to grade for that student
 *     FOLDER.txt    the score to give, and after it any reason
 *     groups.csv    who is in which group; see gradebook.h
 *
 * An override is about the work that the run held when its text was first seen.
 */
#ifndef CLASS_OVERRIDES_H
#define CLASS_OVERRIDES_H

#include "grader/course/class/run.h"

/** @brief Ties each new or changed override to the student's present work. Gives up on a bad one.
 */
void overrides_attach(const char *report, student *who);

/**
 * @brief Puts any FOLDER.cu in place of the student's @p files. If they came after it, both are
 * graded here, and the student's count if they earn more.
 */
void overrides_apply(const class_job *job, student *who, bundle *files);

/** @brief Whether the instructor's score counts. It gives way only to later work that earns more.
 */
bool override_holds(const score_override *given, double graded_score);

/** @brief Gives a student who has been graded the score that counts, and notes why. */
void override_settle(student *who);

/** @brief Adds each file in the folder that is no student's to the class's strays. */
void overrides_check(const char *report, course *class);

#endif
