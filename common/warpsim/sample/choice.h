/**
 * @file choice.h
 * @brief Which blocks of one launch run, given what the blocks so far have cost.
 *
 * Where a launch has clusters, a cluster is chosen whole, and counts as one block here.
 */
#ifndef SAMPLE_CHOICE_H
#define SAMPLE_CHOICE_H

#include "warpsim/sample/ends.h"

enum { MOST_PLACES = 28 };

/** @brief All zero but for the first four fields is the state at the start of a launch. */
typedef struct {
    const launch *launch;
    uint64_t allowance; /**< The instructions that it should spend. */
    uint64_t limit;     /**< What it may spend, and its budget to begin with. */
    end_search search;  /**< Idle if it has no `elements`. */

    bool fills_large_array; /**< The caller sets this when it sees one written. */
    bool is_cut_short;      /**< The budget ended before the last block. */
    bool has_places;
    uint64_t places[MOST_PLACES];
    size_t place_count, places_taken;
    uint64_t next_number;
} block_choice;

typedef struct {
    uint64_t number;
    uint64_t gap;  /**< The absent blocks just before it. */
    bool is_extra; /**< It was counted in a gap, and now runs after all. */
} chosen_block;

static inline uint64_t choice_spent(const block_choice *choice)
{
    return choice->limit - choice->launch->budget + choice->launch->instructions;
}

/** @brief False if no more blocks are to run. */
bool choice_next(block_choice *choice, chosen_block *next);

/** @brief Makes the next run of neighbours start at @p number, if the order of blocks allows it. */
void choice_move_on(block_choice *choice, uint64_t number);

/**
 * @brief Chooses up to @p wanted of @p count blocks, in rising order, from @p first on. The last
 * block is one of them.
 *
 * They lie in short runs of neighbours, at the same fractions of every grid. So a kernel's sample
 * tends to read what the sample of the kernel before it wrote.
 * @param row The blocks in one row of the grid.
 * @return How many it has put in @p chosen.
 */
size_t places_choose(uint64_t first, uint64_t count, uint64_t row, size_t wanted,
                     uint64_t chosen[MOST_PLACES]);

#endif
