/**
 * @file limits.h
 * @brief How much a download may hold. docs/class.md lists the same figures.
 */
#ifndef CLASS_LIMITS_H
#define CLASS_LIMITS_H

enum {
    // Past one of these, the whole download is refused.
    MOST_STUDENTS = 10000,
    DOWNLOAD_ENTRIES = 5000000,
    DOWNLOAD_MEGABYTES = 32768,

    // Past one of these, one student's archive or file is unreadable.
    STUDENT_ENTRIES = 20000,
    STUDENT_MEGABYTES = 512,
    STUDENT_NESTING = 3,
    SOURCE_MEGABYTES = 1,

    // Past one of these, a student's further files are not looked at.
    SOURCES_KEPT = 1000, // Of each likeness to the lab's file.
    MOST_INCLUDES = 2000,
};

#endif
