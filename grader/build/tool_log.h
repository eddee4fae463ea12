/**
 * @file tool_log.h
 * @brief Tells from a compiler's or linker's message whose fault a failure is.
 *
 * nvcc runs its stages itself, so only its message says what became of them.
 */
#ifndef GRADER_TOOL_LOG_H
#define GRADER_TOOL_LOG_H

#include <stdbool.h>

/** @brief What to tell the student if a stage met one of the sandbox's limits; else NULL. */
char *log_limit_reached(const char *log, unsigned seconds);

/** @brief Whether a stage was killed, or the system refused it something. */
bool log_blames_machine(const char *log);

/** @brief Whether an error, and not just a warning, is at a line of @p file. */
bool log_has_error_in(const char *log, const char *file);

/** @brief Whether a link failed over what the student's object defines or lacks. */
bool log_blames_link_input(const char *log);

/** @brief Whether nvcc asks for --extended-lambda. */
bool log_wants_extended_lambdas(const char *log);

#endif
