/**
 * @file match.h
 * @brief Decides which rows of a gradebook each submission belongs to.
 *
 * Where both sides have ids, the id decides. Otherwise the name, a login or an address does. A
 * submission that is named for a group belongs to the row of each member.
 */
#ifndef CLASS_MATCH_H
#define CLASS_MATCH_H

#include "grader/course/class/roster/roster.h"

/** @brief For each row, its submission or NULL. Adds to @p notes what could not be matched. */
student **match_rows(const roster *list, course *class, words *notes);

#endif
