/**
 * @file finding.h
 * @brief One fault that the simulator found, and the ways to show it.
 */
#ifndef WARPSIM_FINDING_H
#define WARPSIM_FINDING_H

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "support/memory.h"

typedef enum {
    FINDING_OUT_OF_BOUNDS,
    FINDING_MISALIGNED,
    FINDING_USE_AFTER_FREE,
    FINDING_HOST_POINTER,
    FINDING_DEVICE_POINTER,
    FINDING_UNINITIALIZED,
    FINDING_SHARED_RACE,
    FINDING_GLOBAL_RACE,
    FINDING_BARRIER_DIVERGENCE,
    FINDING_WARP_MASK,
    FINDING_BAD_LAUNCH,
    FINDING_BAD_COPY,
    FINDING_BAD_FREE,
    FINDING_LEAK,
    FINDING_MISSING_SYNC,
    FINDING_ASSERT,
    FINDING_NO_PROGRESS,
    FINDING_UNSUPPORTED,
} finding_kind;

typedef enum { SEVERITY_ERROR, SEVERITY_WARNING } finding_severity;

/** @brief A source line that has a part in a finding. */
typedef struct {
    char *file; /**< As the compiler recorded it, which the program can fake. "" if unknown. */
    unsigned line;
    char *label; /**< What happened there, such as "thread 3 (warp 0) reads here". */
} finding_site;

typedef struct {
    finding_kind kind;
    finding_severity severity;
    char *message;
    LIST(finding_site) sites; /**< The first is the one to go to. */
    LIST(char *) notes;
    char *help;       /**< The rule to follow; may be NULL. */
    uint64_t repeats; /**< How many more times the same lines did the same. */
    uint64_t address; /**< The global address concerned, or 0. */
} finding;

/** @brief The name that reports use, such as "shared-race". */
const char *finding_kind_name(finding_kind kind);
const char *finding_severity_name(finding_severity severity);

/** @brief Frees a finding that finding_from_json() or a checker made. Accepts NULL. */
void finding_destroy(finding *found);

/** @brief The report form: kind, severity, message, sites, notes, help and repeats. */
json_t *finding_to_json(const finding *found);

/** @brief The reverse of finding_to_json(); NULL if @p json is no finding. */
finding *finding_from_json(const json_t *json);

/** @brief Where a program's source comes from. All zero reads it from the disk. */
typedef struct {
    /** Returns the text, to free(), of a file as the compiler recorded its name; or NULL. */
    char *(*read)(const void *context, const char *file);
    const void *context;
} source_reader;

typedef struct {
    bool colour;
    const char *rerun; /**< A command that shows the fault again, or NULL. */
    /** Give one for someone else's program: a `#line` could otherwise have any file printed. */
    source_reader sources;
} finding_style;

/** @brief Prints a finding as a compiler would, with the source lines that it names. */
void finding_print(FILE *out, const finding *found, const finding_style *style);

#endif
