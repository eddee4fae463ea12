/**
 * @file draft.h
 * @brief One page on its way from its source to the stage, and the files that it takes along.
 */
#ifndef HANDOUT_DRAFT_H
#define HANDOUT_DRAFT_H

#include <stdio.h>

#include "grader/build/lines.h"
#include "grader/course/handout/edition.h"

typedef struct {
    const edition *edition;
    const page *page;
    line_reader source;
    FILE *out; /**< Takes Doxygen's Markdown. */
} draft;

/**
 * @brief The path, from the checkout's root, of a file that the page names from its own folder.
 *
 * Gives up if there is no such file, or if a page that students get names one in solutions/.
 */
char *draft_resolve(const draft *current, const char *name);

/** @brief Writes @p text so that Doxygen shows it as it is. */
void draft_text(const draft *current, const char *text);

/** @brief Puts the SVG or Graphviz file at @p path on the stage, and shows it. */
void draft_figure(const draft *current, const char *path, const char *caption);

/** @brief Puts what a program printed on the stage, and shows it. Gives up if it has not run. */
void draft_output(const draft *current, const char *program);

/** @brief Writes HTML or LaTeX as it is, whichever the edition needs. */
void draft_markup(const draft *current, const char *html, const char *latex);

#endif
