/**
 * @file early_ptxas.h
 * @brief Runs ptxas while a file's host code is still being compiled and linked.
 *
 * The simulator needs the report of ptxas at the first launch, and then finds it in the cache. It
 * looks the report up by the PTX that it runs, so nothing that goes wrong here can mislead it.
 */
#ifndef GRADER_EARLY_PTXAS_H
#define GRADER_EARLY_PTXAS_H

#include <sys/types.h>

/**
 * @brief Starts a process that waits for the file @p fatbin, and assembles the PTX in it.
 * @return A pipe. Write a byte to it when the file is whole, or only close it to end the process.
 */
int ptxas_start_early(const char *fatbin, pid_t *process);

#endif
