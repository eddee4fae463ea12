/**
 * @file plan.h
 * @brief What a sampled trial is asked to do, and how it went.
 */
#ifndef SAMPLE_PLAN_H
#define SAMPLE_PLAN_H

#include <stdbool.h>

#include "warpsim/sample/contents.h"

typedef struct {
    uint64_t budget; /**< Warp instructions, for all its launches and the memory that they make. */
    array_stand_in stand_in; /**< May be all zero. */
    /** If not 0, the trial is not for timing. It seeks the ends of arrays of this many elements. */
    uint64_t elements;
    bool skips_copies;   /**< No bytes move between the host and the device, however few. */
    bool watches_counts; /**< All that its kernels store are counts, which may grow large. */
} sample_plan;

/** @brief The last element may belong to a tail that has code of its own. This far before it, the
 * main part of the work ends. */
enum { BODY_END_DISTANCE = 4 };

typedef enum {
    LOADED_LAST = 1 << 0,
    STORED_LAST = 1 << 1,
    LOADED_BODY_END = 1 << 2,
    STORED_BODY_END = 1 << 3,
} array_end_kind;

/** @brief One bit for each kernel, by its number in its module. */
typedef uint64_t kernel_set;

enum { KERNEL_SET_BITS = 64, MOST_LENT_ARRAYS = 8 };

/** @brief Of the kernels that use some array, those that are known to get to its end, and not to.
 */
typedef struct {
    kernel_set get_there, fall_short;
} kernel_reach;

/** @brief What a trial with `elements` has seen. None of it is a fault by itself. */
typedef struct {
    kernel_reach loads[MOST_LENT_ARRAYS], stores[MOST_LENT_ARRAYS]; /**< In the order of lending. */
    kernel_reach tables;    /**< For loads of what another launch left in the program's arrays. */
    uint64_t passes_reach;  /**< See passes.h. */
    bool has_float_index;   /**< A number of millions went through a float. */
    bool has_stray_values;  /**< Something other than 0 was stored in the middle of a lent array. */
    bool has_narrow_counts; /**< A count may have had less than 32 bits. */
} search_report;

/** @brief From best to worst. */
typedef enum {
    SAMPLE_FAIR,
    SAMPLE_LOWER_BOUND, /**< The budget ended in the middle of some work. */
    SAMPLE_UNUSABLE,    /**< Every block of some launch had to be dropped. */
} sample_quality;

typedef struct {
    sample_quality quality;
    bool is_spent; /**< No budget is left, so there is no use in serving the program further. */
    uint64_t spent, blocks_run, launches_left_out, copies_left_out;
    uint64_t blocks_dropped; /**< A last block that the budget did not reach counts too. */
    /** A block that had read no hole in a table made a bad access, or failed in some other way. */
    bool has_true_fault;
    bool has_read_hole;    /**< In a table. That block may have done less than it would have. */
    unsigned ends_reached; /**< array_end_kind, in any large array. */
    double loaded_bytes, stored_bytes; /**< An estimate for the whole trial, in global memory. */
    search_report search;
} sample_report;

#endif
