/**
 * @file typed.h
 * @brief Text that a person typed, whichever editor saved it.
 */
#ifndef GRADER_TYPED_H
#define GRADER_TYPED_H

#include <stddef.h>

/**
 * @brief A copy of a file's bytes with no byte-order mark, and with \\n line ends.
 * @param fault If the result is NULL, gets the cause, as words to follow the file's name.
 */
char *typed_text(const char *bytes, size_t size, const char **fault);

/** @brief The fault of a file that holds only spaces, or nothing. */
extern const char typed_is_empty[];

#endif
