/**
 * @file terminal.h
 * @brief Prints results.json for a person. Colour is used only on a terminal.
 */
#ifndef GRADER_TERMINAL_H
#define GRADER_TERMINAL_H

#include "grader/report/results.h"

/** @brief Everything about one entry of `labs`: its checks, failures, counts and times. */
void print_lab(const json_t *report, const json_t *scored, const source *file);

/** @brief One line for each lab, the total, and what to do next in the lab at @p focus. */
void print_summary(const json_t *report, size_t focus, const char *report_folder);

/** @brief The verdict of a rerun (`CASE=`), with what the program printed. */
void print_rerun(const exercise_verdict *verdict, const source *file);

#endif
