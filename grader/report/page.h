/**
 * @file page.h
 * @brief What the two halves of index.html share: page.c has the labs, page_exercise.c the rest.
 */
#ifndef GRADER_PAGE_H
#define GRADER_PAGE_H

#include "grader/build/source.h"
#include "warpsim/page/page.h"

void page_status(FILE *out, const json_t *judged);
void page_score(FILE *out, const json_t *scored);

/** @brief Whether the page shows this check's findings, or another check already has them. */
bool check_shows_findings(const json_t *exercise, const json_t *check);

/** @brief An exercise's failures and warnings; nothing if it has none. */
void page_failures(const page *p, const json_t *report, const json_t *exercise, const source *file);

/** @brief Its counts beside their budgets, the counts by line, and its costliest accesses. */
void page_counts(const page *p, const json_t *exercise, const source *file);

#endif
