/**
 * @file passes.h
 * @brief Runs nvcc's pass for the host and its pass for the device side by side.
 *
 * nvcc reads a file twice, once for each side, and does one pass after the other. With `--dryrun`
 * it prints the commands that it would run. We run those, and get the same object and the same
 * warnings a third sooner.
 */
#ifndef GRADER_PASSES_H
#define GRADER_PASSES_H

#include "grader/build/toolkit.h"

/**
 * @brief Does what the nvcc command @p nvcc would do in @p folder.
 * @param device_done A pipe that gets one byte when the device's code is written; or 0.
 * @return The warnings, or NULL if anything failed. Only a run of nvcc itself then says what.
 */
char *passes_run(const char *folder, unsigned cpu_seconds, const words *nvcc, int device_done);

#endif
