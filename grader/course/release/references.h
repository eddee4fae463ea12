/**
 * @file references.h
 * @brief Finds the other files that a source file or a page names.
 */
#ifndef RELEASE_REFERENCES_H
#define RELEASE_REFERENCES_H

#include "grader/build/lab.h"

/**
 * @brief The files that @p path includes or shows, as paths from the checkout's root.
 * @param with_links Also gives the files that a page only links to.
 *
 * A name that leads to no file is skipped, and symbolic links are not resolved.
 */
words references_of(const char *path, bool with_links);

#endif
