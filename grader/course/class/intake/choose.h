/**
 * @file choose.h
 * @brief Decides which of a student's files is the lab's, or says why none can be called that.
 *
 * It never goes by date, depth or resubmission number, since none of them says which file the
 * student meant.
 */
#ifndef CLASS_CHOOSE_H
#define CLASS_CHOOSE_H

#include "grader/course/class/course.h"
#include "grader/course/class/intake/bundle.h"

/**
 * @brief Sets the student's file and note, and if there is no file to grade, the status.
 * @return The likeliest file and its headers. Even with a status, an override needs those headers.
 */
bundle choose_files(const hand_in *work, student *who);

#endif
