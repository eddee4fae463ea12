/**
 * @file identity.h
 * @brief Decides which student of a run each submission in a download is from.
 *
 * An id decides, so a name may change. Work with no id, such as a file that came by mail, goes to
 * the one student who has its name. A student keeps their folder for the life of the run.
 */
#ifndef CLASS_IDENTITY_H
#define CLASS_IDENTITY_H

#include "grader/course/class/intake/intake.h"

/** @brief For each arrival, the place of its student in the class. Those who are new are added. */
size_t *identify_arrivals(course *class, intake *taken);

#endif
