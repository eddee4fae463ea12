/**
 * @file fast_forward.h
 * @brief Skips most rounds of a long loop, and gives their weight to a few that do run.
 *
 *     early rounds, watched | jump | weighted rounds | jump | the true last rounds
 */
#ifndef SAMPLE_FAST_FORWARD_H
#define SAMPLE_FAST_FORWARD_H

#include "support/table.h"
#include "warpsim/machine/machine.h"
#include "warpsim/sample/loop.h"

/** @brief The rounds that a warp last found left in a loop with a barrier. */
typedef struct {
    const loop *loop;
    const warp *warp;
    uint64_t rounds;
} rounds_found;

typedef struct {
    unsigned note;
    table numbers; /**< By closing branch: one more than the place in `loops`. */
    LIST(loop *) loops;
    /** A loop is run whole if it costs its block less than this many instructions. */
    uint64_t worth;
    uint64_t block_spent; /**< By the running block. If that is much, any loop is worth skipping. */
    bool spares_data;     /**< The values matter, so a loop that stays on the chip is worth more. */
    /** Nothing is timed, so as few rounds as possible run. Those in which an array ends do run. */
    bool is_hasty;
    rounds_found latest;
    uint64_t skips; /**< How many there have been. */
} fast_forward;

void fast_forward_attach(fast_forward *skipper, machine *m);
void fast_forward_free(fast_forward *skipper);

/** @brief The loop that the branch at @p tail closes. The program must outlive the skipper. */
const loop *fast_forward_loop(fast_forward *skipper, const program *code, uint32_t tail);

/** @brief Call it after every branch, which was at @p from and takes the running lanes to @p to. */
void fast_forward_branch(fast_forward *skipper, warp *w, uint32_t from, uint32_t to);

#endif
