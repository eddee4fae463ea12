/**
 * @file options.h
 * @brief A harness's command line, `[--n N] [--seed S]`. Each refusal is explained on stderr.
 */
#ifndef HARNESS_OPTIONS_H
#define HARNESS_OPTIONS_H

#include "harness/harness.h"

typedef struct {
    size_t n;
    uint64_t seed;
} harness_options;

/** @brief Replaces the defaults in @p chosen with the options that were given. */
bool parse_options(int argc, char **argv, harness_options *chosen);

/** @brief Whether the device, and the host, can take @p n of the lab's elements. */
bool size_fits(const harness *lab, size_t n, size_t device_bytes);

#endif
