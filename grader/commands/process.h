/**
 * @file process.h
 * @brief Cleaning up after this program.
 */
#ifndef GRADER_COMMANDS_PROCESS_H
#define GRADER_COMMANDS_PROCESS_H

/**
 * @brief Gives the program a TMPDIR of its own, which goes however the program ends. The caller
 * goes on in a child process, while the parent waits to remove the folder.
 */
void use_own_temporary_folder(void);

#endif
