/**
 * @file slurm.h
 * @brief Shares a class's outstanding files among the tasks of a Slurm array.
 *
 * Tasks only fill in students' folders. The run that submitted them does all else, and grades
 * whatever they left undone, so the result does not depend on how the array fared.
 */
#ifndef CLASS_SLURM_H
#define CLASS_SLURM_H

#include "grader/course/class/run.h"

/** @brief Submits an array of at most @p tasks, and waits for it. */
void slurm_share_out(const class_job *job, const words *folders, size_t tasks);

/** @brief The work of one task of that array. */
void slurm_do_share(const class_job *job);

#endif
