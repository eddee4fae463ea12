/**
 * @file expand.h
 * @brief Turns a page's source into what Doxygen reads. docs/handouts.md lists the commands.
 */
#ifndef HANDOUT_EXPAND_H
#define HANDOUT_EXPAND_H

#include "grader/course/handout/edition.h"

/** @brief Puts a page, and every file that it shows, on the stage. Gives up on any mistake. */
void stage_page(const edition *made, const page *which);

#endif
