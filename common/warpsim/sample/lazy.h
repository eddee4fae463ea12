/**
 * @file lazy.h
 * @brief Device memory that is made a chunk at a time, when something first touches it.
 *
 * It also knows which words the last launch to write an array has left out. They are its holes.
 */
#ifndef SAMPLE_LAZY_H
#define SAMPLE_LAZY_H

#include "warpsim/machine/machine.h"
#include "warpsim/sample/contents.h"

typedef struct {
    unsigned note;
    uint32_t launches;    /**< How many have started. */
    uint64_t chunks_made; /**< A measure of the work done here. */
} lazy_memory;

/** @brief From now on, new regions start as zeros and take no memory until they are touched. */
void lazy_attach(lazy_memory *lazy, machine *m);

/** @brief Makes a range ready for code that goes to the region's bytes directly. */
void lazy_make(lazy_memory *lazy, region *r, uint64_t offset, uint64_t size, bool to_write);

/** @brief Gives a range new contents. The rule's context must last as long as they do. */
void lazy_set(lazy_memory *lazy, region *r, uint64_t offset, uint64_t size, array_contents rule);

/** @brief A copy between two different regions. It moves only the chunks that have been touched. */
void lazy_copy(lazy_memory *lazy, const transfer *copy);

/** @brief Whether the latest launch stored to a region. */
bool lazy_was_written(const lazy_memory *lazy, const region *r);

/** @brief Whether it stored anything but zeros, of either sign, in the chunks within a range. */
bool lazy_stored_values(const lazy_memory *lazy, const region *r, uint64_t start, uint64_t end);

/** @brief How many bytes the latest launch stored at the start of a region, with no gap. */
uint64_t lazy_written_start(const lazy_memory *lazy, const region *r);

/**
 * @brief Takes all of a region that the latest launch did not store to as holes.
 *
 * If that launch only stored there, it would have replaced what earlier launches left between its
 * stores. That becomes zeros, since an old offset does more harm than none.
 */
void lazy_leave_holes(const lazy_memory *lazy, region *r);

bool lazy_has_holes(const lazy_memory *lazy, const region *r);

/** @brief The lanes of a load that read a hole. */
lane_mask lazy_reads_hole(const lazy_memory *lazy, const memory_access *a);

/** @brief Offsets in a region that has holes. */
typedef struct {
    uint64_t next; /**< Of the first chunk after some hole that has none, or else `end`. */
    uint64_t end;  /**< Of all that has been stored. */
} hole_bounds;

hole_bounds lazy_hole_bounds(const lazy_memory *lazy, const region *r, uint64_t hole);

#endif
