/**
 * @file intake.h
 * @brief Turns a download into a class: every student in it, each with one file or a reason.
 */
#ifndef CLASS_INTAKE_H
#define CLASS_INTAKE_H

#include "grader/course/class/course.h"
#include "grader/course/class/intake/hand_in.h"

typedef struct {
    student who;
    char *key;                    /**< See owner_key(). */
    int64_t attachment, modified; /**< The highest among the uploads; 0 if unknown. */
    hand_in work;
} arrival;

typedef struct {
    LIST(arrival) arrivals;
    words strays;
    char *folder; /**< The real path of the download, if it is a folder; else empty. */
    int spool;
} intake;

/**
 * @brief Reads a folder or an archive, and writes nothing. Gives up on one that cannot be read to
 * its end, since some students would be missed.
 * @param report The report's folder, which is passed over if it lies within @p from.
 */
intake intake_read(const char *from, const lab *which, const char *report);

void intake_free(intake *taken);

#endif
