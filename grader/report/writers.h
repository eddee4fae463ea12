/**
 * @file writers.h
 * @brief The reports that are written to files, or for another program to read.
 */
#ifndef GRADER_WRITERS_H
#define GRADER_WRITERS_H

#include <jansson.h>
#include <stdio.h>

#include "grader/report/grading.h"

/** @brief index.html: the score, the findings on the source, and pictures of the run. */
void write_page(FILE *out, const grading *run);

/** @brief JUnit XML: a test case for each check. */
void write_junit(FILE *out, const grading *run);

/** @brief GitHub Actions' commands that mark the student's lines. */
void write_github_annotations(FILE *out, const grading *run);

/** @brief A GitHub Actions step summary. */
void write_github_summary(FILE *out, const grading *run);

/** @brief Gradescope's results.json. */
void write_gradescope(FILE *out, const grading *run);

/** @brief Writes `folder/name` in one step. */
void save_report(const char *folder, const char *name, void (*write)(FILE *, const grading *),
                 const grading *run);

/** @brief Writes index.html, junit.xml and results.json, and drops the report's profiles. */
void save_reports(const char *folder, const grading *run);

#endif
