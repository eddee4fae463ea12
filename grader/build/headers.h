/**
 * @file headers.h
 * @brief The headers that a submission brings along, such as a util.cuh beside labN.cu.
 *
 * A header is taken if an `#include` names it, and it lies beside or below labN.cu. The compiler
 * never sees the submission's folder, only copies of what is taken here.
 */
#ifndef GRADER_HEADERS_H
#define GRADER_HEADERS_H

#include "grader/build/source.h"

enum { HEADER_COUNT_LIMIT = 100 };

/**
 * @brief Fills `file->headers`, or sets `file->problem` if there are too many.
 * @param owns_folder Whether the folder is known to be one student's. If not, a `.cu` file there
 * may be another's answer, and is left alone.
 */
void headers_gather(source *file, bool owns_folder);

bool is_header_name(const char *name);

/** @brief Where the name starts in the next `#include` or `__has_include` of @p text, or NULL. */
char *next_include(const char *text);

/** @brief A copy of the name that next_include() found. */
char *included_name(const char *at);

/** @brief As path_beside(), but with no `.` left in it, and `..` only at its start. */
char *tidy_path_beside(const char *includer, const char *name);

#endif
