/**
 * @file command.h
 * @brief Command lines as lists of words, so that no shell ever reads a student's file name.
 */
#ifndef GRADER_COMMAND_H
#define GRADER_COMMAND_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include "support/memory.h"

/** @brief Owns its strings, and keeps a NULL after the last. All zero is the empty list. */
typedef LIST(char *) words;

/** @brief Appends one word, given as for printf(). */
void words_add(words *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** @brief Appends @p word, unless the list has it. */
void words_add_once(words *list, const char *word);

/** @brief Appends each argument as one word, up to a NULL. */
void words_append(words *list, ...) __attribute__((sentinel));

/** @brief Appends each of the space-separated words of @p text. */
void words_split(words *list, const char *text);

/** @brief A new list of the space-separated words of a text, which is given as for printf(). */
words words_of(const char *format, ...) __attribute__((format(printf, 1, 2)));

void words_extend(words *list, const words *more);

/** @brief The words in one string, with @p separator between them. */
char *words_join(const words *list, const char *separator);

bool words_have(const words *list, const char *word);
void words_free(words *list);

/** @brief Becomes @p command; exits with 127 if it cannot. */
_Noreturn void command_exec(const words *command);

/** @brief As fork(), but it cannot fail, and the child does not outlive us. */
pid_t child_start(void);

/** @brief The same for work that is done again if it fails, so the child's errors are not shown. */
pid_t quiet_child_start(void);

/** @brief Waits for a child. Returns its status, as a shell would. */
int child_status(pid_t child);

/**
 * @brief Runs a trusted command in @p folder, frees its words, and returns its status.
 * @param printed Gets its output and its errors. If this is NULL, it prints where we do.
 */
int command_status(words command, const char *folder, char **printed);

/** @brief As command_status(), but returns the output, or NULL if it failed. Errors are shown. */
char *command_output(words command);

/** @brief An unnamed file to collect a process's output in. Writes always go to its end. */
int capture_open(void);

/** @brief Up to @p limit bytes of a capture from @p offset on, made printable. */
char *capture_read(int capture, size_t offset, size_t limit);
size_t capture_size(int capture);

/** @brief Seconds on a clock that only goes forward. */
double clock_seconds(void);

unsigned usable_cores(void);

/** @brief Prints an error and exits with status 2: for bad options and a broken machine. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
