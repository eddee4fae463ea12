/**
 * @file taint.h
 * @brief What the parts of the unset-value checker share.
 */
#ifndef CHECKS_TAINT_H
#define CHECKS_TAINT_H

#include "warpsim/checks/bitmap.h"
#include "warpsim/checks/unset/unset.h"

/** @brief Where an unset value came from. */
typedef struct {
    uint64_t source : 20; /**< In the checker's `sources`; 0 for a register never written. */
    uint64_t is_computed : 1;
    uint64_t thread : 10;
    uint64_t offset : 32; /**< In the array; for a shuffle, the lane that it named. */
} origin;

/** @brief Which bits of one lane's value are unset, and why. */
typedef struct {
    uint64_t bits;
    origin from;
} taint;

/** @brief An instruction that brought unset values into this launch. */
typedef struct {
    site *where;
    bool is_shuffle;
    bool is_product; /**< It added to sums that nothing had written. */
    region_kind memory;
    unsigned size;
    phrase array;
    site *allocated_at, *uploaded_at;
    uint64_t set_bytes, all_bytes; /**< If only the start of a global array is set; else 0. */
    bool is_library_code;
    bool looks_shared; /**< A local array that the program uses as if it were `__shared__`. */
} taint_source;

/** @brief Kept only for a row whose tags the checker has set. */
typedef struct {
    lane_mask known; /**< A tagged lane that is not known has never been written. */
    taint lanes[WARP_SIZE];
} row_taints;

/** @brief A region's note. */
typedef struct {
    uint64_t size;
    bitmap *unset;
    uint64_t set_words; /**< So many words at the start of `unset` are known to be 0. */
    origin *origins;    /**< For each word of shared or local memory, once any was stored unset. */
    row_taints **rows;  /**< On a warp's local region: its registers. */
    uint32_t row_count;
    site *uploaded_at; /**< The last upload that brought unset bytes. */
} unset_note;

static inline bool starts_unset(const region *r)
{
    return r->kind == REGION_DEVICE || r->kind == REGION_HEAP || r->kind >= REGION_SHARED;
}

struct unset_checker {
    finding_log *log;
    const source_reader *source_files;
    unsigned note;
    LIST(taint_source) sources;
    table source_numbers;
    uint16_t in_transit[WARP_SIZE]; /**< The unset bytes that each lane's copy has just loaded. */
    bool fragment_has_unset;        /**< So had a request of the matrix that is being loaded. */
};

// registers.c
taint taint_of(const unset_checker *c, const warp *w, slot s, unsigned lane);
/** @brief Also sets or clears the lane's tag. */
void taint_put(unset_checker *c, warp *w, slot s, unsigned lane, taint t);
void unset_computing(void *self, warp *w, const instruction *step, lane_mask lanes);
void unset_using(void *self, warp *w, const instruction *step, slot s, lane_mask lanes,
                 value_use use);
void unset_meeting(void *self, const meeting *m);

// propagate.c
/** @brief The taints of an arithmetic instruction's results, from its inputs' values and taints.
 * Each array has room for PADDED_OPERANDS more than the instruction's count. */
void propagate(const instruction *step, const uint64_t *values, const taint *in, taint *out);

// memory.c
unset_note *unset_note_of(const unset_checker *c, region *r);
/** @brief The taint of some bytes that one lane's load reads, at this offset in the region. */
taint read_taint(const unset_note *note, const memory_access *a, unsigned source, unsigned lane,
                 uint32_t offset, unsigned size);
/** @brief Follows a value that one lane stores, or reports it. */
void store_taint(const unset_checker *c, const memory_access *a, unsigned lane, uint32_t offset,
                 unsigned size, taint t);
void unset_accessing(void *self, const memory_access *a);
void unset_transferred(void *self, const transfer *copy);

// matrices.c
void unset_moving_fragment(void *self, const struct fragment_move *move);
void unset_multiplying(void *self, const struct matrix_product *p);
void unset_transposing(unset_checker *c, warp *w, const instruction *step);

// unset.c
/** @brief The number of the source for a load or a shuffle. @p a is NULL for a shuffle. */
unsigned source_number(unset_checker *c, site *where, const memory_access *a);
unsigned product_source_number(unset_checker *c, site *where);
/** @param consequence As in "decides a branch". */
void report_unset(const unset_checker *c, const warp *w, unsigned lane, site *where, origin from,
                  const char *consequence);

/** @brief Ones in the bits that a type has. */
static inline uint64_t bits_of_size(unsigned size)
{
    return size >= 8 ? UINT64_MAX : (1ULL << 8 * size) - 1;
}

#endif
