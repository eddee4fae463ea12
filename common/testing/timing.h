/**
 * @file timing.h
 * @brief Times commands, for the benchmarks. A command that fails ends the benchmark.
 */
#ifndef TESTING_TIMING_H
#define TESTING_TIMING_H

#include "testing/shell.h"

typedef struct {
    double seconds;
    double largest_megabytes; /**< The peak of its largest process. */
    double printed;           /**< The number that its output starts with, or 0. */
} timing;

/** @brief Runs a bash command line, given as for printf(), with no limit on its time. */
timing timed(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** @brief As timed(), but the memory is that of all its processes together, seen every 10 ms. */
timing watched(const char *command);

#endif
