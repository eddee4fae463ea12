/**
 * @file inline_ptx.h
 * @brief Moves ptxas's errors from a temporary file of nvcc's to the student's own lines.
 *
 * nvcc does not read what is inside `asm`. ptxas does, but it knows only the lines of the PTX.
 */
#ifndef BUILD_INLINE_PTX_H
#define BUILD_INLINE_PTX_H

#include "grader/build/toolkit.h"

/**
 * @brief If @p log has such errors, runs @p nvcc again to see the PTX, and replaces @p log.
 * @param told The name by which the compiler knows the student's file.
 */
void inline_ptx_place_errors(const sandbox_job *job, const words *nvcc, const char *told,
                             char **log);

#endif
