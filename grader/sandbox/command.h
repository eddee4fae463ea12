/**
 * @file command.h
 * @brief Command lines as lists of words, so that no shell ever reads a student's file name.
 */
#ifndef GRADER_COMMAND_H
#define GRADER_COMMAND_H

#include <stdbool.h>
#include <stddef.h>

#include "support/memory.h"

/** @brief Owns its strings, and keeps a NULL after the last. All zero is the empty list. */
typedef LIST(char *) words;

/** @brief Appends one word, given as for printf(). */
void words_add(words *list, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** @brief Appends each of the space-separated words of @p text. */
void words_split(words *list, const char *text);

void words_extend(words *list, const words *more);

/** @brief The words in one string, with @p separator between them. */
char *words_join(const words *list, const char *separator);

bool words_have(const words *list, const char *word);
void words_free(words *list);

/** @brief Becomes @p command; exits with 127 if it cannot. */
_Noreturn void command_exec(const words *command);

/** @brief Runs a trusted command on @p input. Returns what it printed, or NULL if it failed. */
char *command_output(const words *command, const void *input, size_t size);

/** @brief Runs a trusted command in @p folder. It prints to @p output, or as we do if that is -1.
 */
bool command_run(const words *command, const char *folder, int output);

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
