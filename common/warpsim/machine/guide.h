/**
 * @file guide.h
 * @brief Someone who chooses which blocks of a launch run. Unlike an observer, it changes results.
 */
#ifndef MACHINE_GUIDE_H
#define MACHINE_GUIDE_H

#include "warpsim/machine/observer.h"

typedef enum { BLOCK_GOES_ON, BLOCK_WAITS, BLOCK_IS_DROPPED } block_fate;

/** @brief Each hook gets `self` first. */
typedef struct launch_guide {
    void *self;
    /** Called before the observers hear of the launch. */
    void (*launch_beginning)(void *self, launch *l);
    /** False if no more are to start. Where the launch has clusters, it numbers those. */
    bool (*next_block)(void *self, uint64_t *number);
    /** The block has stepped aside or faulted. A dropped one never ends. */
    block_fate (*block_stopped)(void *self, block *b);
    /** The running lanes have gone from one instruction to another. */
    void (*branched)(void *self, warp *w, uint32_t from, uint32_t to);
    /** Called after the observers have heard of its end. */
    void (*launch_over)(void *self, launch *l);
    /** For those who time an access. If the absent blocks have spoilt its addresses, this makes
     * @p mended a likelier access and returns true. */
    bool (*mend_access)(void *self, const memory_access *a, memory_access *mended);
} launch_guide;

#endif
