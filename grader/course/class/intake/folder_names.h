/**
 * @file folder_names.h
 * @brief Makes folders' names and keys out of students' names, and looks such keys up.
 */
#ifndef CLASS_FOLDER_NAMES_H
#define CLASS_FOLDER_NAMES_H

#include "support/table.h"

/** @brief A short name of letters, digits and `_.-` that starts with a letter or a digit. */
char *safe_name(const char *text);

/** @brief @p name with a few digits that depend only on @p key, to tell namesakes apart. */
char *name_with_mark(const char *name, const char *key);

/** @brief @p name as a file system that ignores case would see it. */
char *caseless_name(const char *name);

/** @brief Its letters and digits in lower case, so that "Doe, Jane" and "doejane" are one. */
char *name_key(const char *name);

/** @brief A value in a table that claim() fills, where two have a claim. */
#define SEVERAL UINT64_MAX

/** @brief Where the value for @p key is kept. Frees the key. */
uint64_t *slot_of(table *map, char *key);

/** @brief Sets @p slot to @p value, which is not 0, or to SEVERAL if it holds another. */
void claim(uint64_t *slot, uint64_t value);

#endif
