/**
 * @file counts.h
 * @brief What the simulator counts. A request is one memory instruction run by one warp.
 */
#ifndef WARPSIM_COUNTS_H
#define WARPSIM_COUNTS_H

#include <stdint.h>

/** @brief Every count, by the name that it has in the struct and in the JSON report. */
#define WARPSIM_COUNTS(X)                                                                        \
    X(launches)                                                                                  \
    X(blocks)                                                                                    \
    X(threads)                                                                                   \
    X(warp_instructions)                                                                         \
    X(divergent_branches) /* branches at which the lanes of a warp went different ways */        \
    X(global_atomics)     /* one for each thread */                                              \
    X(global_load_requests)                                                                      \
    X(global_load_sectors) /* the 32-byte sectors that each request touched */                   \
    X(global_load_bytes)   /* summed over lanes */                                               \
    X(async_load_bytes)    /* those of them that asynchronous copies loaded */                   \
    X(global_store_requests)                                                                     \
    X(global_store_sectors)                                                                      \
    X(global_store_bytes)                                                                        \
    X(shared_load_requests)                                                                      \
    X(shared_store_requests)                                                                     \
    X(shared_load_wavefronts) /* passes through the 32 banks */                                  \
    X(shared_store_wavefronts)                                                                   \
    X(shared_excess_wavefronts) /* those that bank conflicts added, loads and stores together */ \
    X(shared_active_lanes)      /* summed over load and store requests */                        \
    X(shared_skipped_lanes)     /* idle lanes that lie between a request's active ones */        \
    X(shared_atomics)           /* one for each thread */                                        \
    X(tensor_multiply_adds)     /* those of `wmma`, `mma` and `wgmma`, padding included */       \
    X(shuffles)                 /* one for each warp */                                          \
    X(barriers)                 /* one for each block */

typedef struct {
#define WARPSIM_COUNT_FIELD(name) uint64_t name;
    WARPSIM_COUNTS(WARPSIM_COUNT_FIELD)
#undef WARPSIM_COUNT_FIELD
} warpsim_counts;

#endif
