/**
 * @file download.h
 * @brief Makes up a class's download in the scratch folder, and grades it as lab 1.
 *
 * An empty file fails to build at once, with no run of nvcc, and so scores 0.
 */
#ifndef CLASS_TESTS_DOWNLOAD_H
#define CLASS_TESTS_DOWNLOAD_H

#include "testing/shell.h"

/**
 * @brief Runs commands in `$SCRATCH/in`. There `put PATH...` makes empty files, and `answer PATH
 * [SED]` a right answer, with an edit.
 */
void hand_in(const char *commands);

/** @brief What `make grade-class` runs, into `$SCRATCH/out`. @p from is within the scratch folder,
 * or NULL. */
shell_result grade_class(const char *from, const char *arguments);

/** @brief A file in `$SCRATCH/out`, or "" if there is none. */
const char *class_file(const char *name);

#endif
