/**
 * @file process.h
 * @brief Starting trusted programs, and cleaning up after this one.
 */
#ifndef GRADER_COMMANDS_PROCESS_H
#define GRADER_COMMANDS_PROCESS_H

#include "grader/sandbox/command.h"

/** @brief Runs a command with our own input and output. Returns its status, as a shell would. */
int run_to_end(const words *command);

/** @brief Runs make with the space-separated @p arguments. Returns whether it succeeded. */
bool run_make(const char *arguments);

/**
 * @brief Gives the program a TMPDIR of its own, which goes however the program ends. The caller
 * goes on in a child process, while the parent waits to remove the folder.
 */
void use_own_temporary_folder(void);

#endif
