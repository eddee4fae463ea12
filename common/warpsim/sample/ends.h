/**
 * @file ends.h
 * @brief Looks for the blocks that reach the ends of a launch's large or lent arrays.
 *
 * Usually that is the last block. In a grid that strides, or has blocks to spare, it is another.
 * How far a block gets then rises with its number up to that one, so bisection finds it.
 */
#ifndef SAMPLE_ENDS_H
#define SAMPLE_ENDS_H

#include "warpsim/machine/observer.h"
#include "warpsim/sample/plan.h"

/** @brief All zero but for `elements` is the state at the start of a launch. */
typedef struct {
    uint64_t elements; /**< An array with fewer bytes than this is not large. */
    LIST(struct array_end) ends;
    LIST(uint64_t) blocks; /**< Those that have started. The caller adds them. */
} end_search;

/** @return The array_end_kind bits of the ends that the access reaches, in a large array. */
unsigned ends_note(end_search *search, const memory_access *a, uint64_t block_number);

/** @brief A block below @p limit that has not run, and may get further. False if there is none. */
bool ends_suggest(const end_search *search, uint64_t limit, uint64_t *number);

typedef enum { ARRAY_IS_UNUSED, END_IS_MISSED, END_IS_REACHED } end_progress;

/** @brief How far the loads, or the stores, have got in one array. Either of its ends will do. */
end_progress ends_progress(const end_search *search, const region *r, access_kind kind);

void ends_free(end_search *search);

#endif
