/**
 * @file suites.h
 * @brief Runs a lab's Criterion suite on one build.
 *
 * Criterion gives each exercise a process of its own, so even a fault in the simulator costs one
 * exercise a review and the others nothing. Each test leaves its verdict in a file: Criterion's
 * own reports cannot carry it, and count a test that exits early as passed.
 */
#ifndef GRADER_SUITES_H
#define GRADER_SUITES_H

#include "grader/build/build.h"

typedef struct {
    uint64_t seed;
    words exercises;   /**< Which to judge. */
    size_t last_size;  /**< SIZE_MAX for every case. */
    bool only_times;   /**< Make only the timed call, of every exercise that is asked for. */
    size_t timed_size; /**< As in a judge_task. */
} suite_request;

/** @brief What makes a student's object into a program that the judge can call. */
words driver_link_inputs(void);

/**
 * @brief Starts a process that links a build for the simulator now, so that suite_run() need not.
 * @return The process, to wait for. Only the latest program of each lab is kept.
 */
pid_t suite_link_ahead(build *made);

/**
 * @brief Leaves a verdict file for each exercise in @p folder. The build decides the back end.
 * @return False if the build does not link; its status and message then say why.
 */
bool suite_run(build *made, const suite_request *asked, const char *folder);

#endif
