/**
 * @file course.h
 * @brief One lab's class: who handed in what, and what became of it.
 *
 * `make grade-class` fills it in step by step: intake/ finds each student's file, run.c grades
 * them, and report/ and roster/ write the results. Files and reports stay on disk, so a student
 * takes up only a few short strings here.
 */
#ifndef CLASS_COURSE_H
#define CLASS_COURSE_H

#include <stdbool.h>

#include "grader/build/lab.h"

typedef enum { PLATFORM_NONE, PLATFORM_CANVAS, PLATFORM_MOODLE } platform;

/** @brief All its text is printable and on one line, and none but `status` is ever NULL. */
typedef struct {
    char *name;
    char *id; /**< Canvas's user id or Moodle's participant id; empty for a plain folder. */
    platform platform;
    bool late;    /**< Only Canvas marks this. */
    char *folder; /**< Names this student's folders in the report. No one else has it. */
    char *file;   /**< Which of the files handed in is graded; empty if none is. */
    char *note;   /**< What an instructor should know. */
    char *status; /**< NULL until the file is graded. */
    bool has_score, has_report;
    bool has_remark; /**< The file was graded, but the intake has something to say about it. */
    int score;       /**< Without `has_score`, the points that are settled so far. */
} student;

typedef struct {
    const lab *lab;
    LIST(student) students; /**< In order of name. */
    words strays;           /**< What belongs to no student, each with the reason. */
} course;

/** @brief The first few of @p total items, as in "a, b and 3 more". */
char *some_of(const words *items, size_t total);

/** @brief Adds a sentence to the student's note. */
void student_note(student *who, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** @brief The name, and the id if there is one. */
char *student_label(const student *who);

#endif
