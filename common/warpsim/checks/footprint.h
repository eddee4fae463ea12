/**
 * @file footprint.h
 * @brief Works out exactly which bytes of global memory each launch, copy or fill touched.
 */
#ifndef CHECKS_FOOTPRINT_H
#define CHECKS_FOOTPRINT_H

#include "warpsim/machine/machine.h"

/** @brief Reads may overlap with reads, and atomics with atomics. */
typedef enum { TOUCH_READ, TOUCH_WRITE, TOUCH_ATOMIC, TOUCH_KINDS } touch_kind;

/** @brief A range that holds everything that one line of a kernel touched. */
typedef struct {
    site *where;
    byte_range hull;
} line_reach;

/** @brief What one piece of work did, in one way, to one region. */
typedef struct {
    region *region;
    touch_kind kind;
    LIST(byte_range) ranges; /**< In order, and apart. */
    LIST(line_reach) lines;  /**< Empty for a copy or a fill. */
} touch;

typedef struct {
    unsigned note;
    LIST(region *) regions; /**< Those that the work in hand has touched. */
} footprint_tracker;

void footprints_attach(footprint_tracker *tracker, machine *m);

/** @brief Ends a piece of work, and hands each of its touches to @p take, which then owns it. */
void footprints_collect(footprint_tracker *tracker, void (*take)(void *context, touch *t),
                        void *context);

void footprints_free(footprint_tracker *tracker);
void touch_free(touch *t);

#endif
