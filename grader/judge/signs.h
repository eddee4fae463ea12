/**
 * @file signs.h
 * @brief Samples one large call, and says what seemed to be in order. suspicion.c weighs that.
 */
#ifndef GRADER_SIGNS_H
#define GRADER_SIGNS_H

#include "grader/judge/large_size.h"

/** @brief The lowest bits are those of array_end_kind. */
typedef enum {
    BODY_ENDS = LOADED_BODY_END | STORED_BODY_END,
    ALL_ENDS = LOADED_LAST | STORED_LAST | BODY_ENDS,
    CALLS_ACCEPTED = 1 << 4,
    STAYS_INSIDE = 1 << 5,
    RETURNS = 1 << 6,
    LOADS_ENOUGH = 1 << 7,
    STORES_ENOUGH = 1 << 8,
    PASSES_COVER_ALL = 1 << 9,
    KERNELS_GET_TO_ENDS = 1 << 10,
    FRESH_SUMS = 1 << 11,
    FREE_OF_RACES = 1 << 12,
    EXACT_INDICES = 1 << 13,
    WIDE_COUNTS = 1 << 14,
    /** These need no control. Their faults are rare at the smallest size that could show them. */
    FAINT_SIGNS = EXACT_INDICES | WIDE_COUNTS,
    /** Zeros could hide the faults behind these. */
    SIGNS_FOR_VALUES = PASSES_COVER_ALL | KERNELS_GET_TO_ENDS | FRESH_SUMS | EXACT_INDICES,
    FIRST_RIGHT_VALUE = 1 << 15,
} good_sign;

#define ALL_VALUES (~(uint64_t)0 - (FIRST_RIGHT_VALUE - 1))

typedef struct {
    uint64_t sure;     /**< The signs that it showed. */
    uint64_t possible; /**< Also those that it could not rule out. */
    uint64_t widest_launch;
    search_report search; /**< Less the arrays that need not be used to their ends. */
} signs;

signs sample_signs(const exercise *which, const judge_task *task, const suspicion *at);

/** @brief Whether a kernel stops short of an end that it gets to in @p control, or of any if that
 * is NULL. */
bool newly_falls_short(const search_report *seen, const search_report *control);

#endif
