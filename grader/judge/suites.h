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

#include <jansson.h>

#include "grader/build/build.h"

typedef struct {
    uint64_t seed;
    words exercises;        /**< Which to judge. */
    size_t last_size;       /**< SIZE_MAX for every case. */
    const char *link_flags; /**< More for the linker, or NULL. */
} suite_request;

/**
 * @brief A verdict for each exercise, by name: see judge.h. The build decides the back end.
 * @return NULL if the build does not link; its status and message then say why.
 */
json_t *suite_run(build *made, const suite_request *asked);

/** @brief A verdict for the build's back end in which every check says the same. */
json_t *suite_uniform_verdict(const build *made, const char *status, const char *message);

#endif
