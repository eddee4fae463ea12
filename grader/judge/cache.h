/**
 * @file cache.h
 * @brief Keeps each exercise's verdict beside the object, so that only what changed runs again.
 */
#ifndef GRADER_CACHE_H
#define GRADER_CACHE_H

#include "grader/judge/suites.h"
#include "grader/judge/verdict.h"

/**
 * @brief A verdict for each exercise, from the cache where it can. A missing function fails.
 * @return The empty list if the build does not link; its status and message then say why.
 */
verdict_list verdicts_on(build *made, const suite_request *asked);

/** @brief The hash of the grader and all that it links with a student's object. */
const char *grader_version(void);

#endif
