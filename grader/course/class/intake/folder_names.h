/**
 * @file folder_names.h
 * @brief Makes the names of students' folders in the report.
 */
#ifndef CLASS_FOLDER_NAMES_H
#define CLASS_FOLDER_NAMES_H

/** @brief A short name of letters, digits and `_.-` that starts with a letter or a digit. */
char *safe_name(const char *text);

/** @brief @p name with a few digits that depend only on @p key, to tell namesakes apart. */
char *name_with_mark(const char *name, const char *key);

/** @brief @p name as a file system that ignores case would see it. */
char *caseless_name(const char *name);

/** @brief Its letters and digits in lower case, so that "Doe, Jane" and "doejane" are one. */
char *name_key(const char *name);

#endif
