/**
 * @file shortcuts.h
 * @brief What the two ways of running a warp share: the general one in warp.c, and the short one.
 */
#ifndef MACHINE_SHORTCUTS_H
#define MACHINE_SHORTCUTS_H

#include "warpsim/machine/execute.h"

// isa/fast_lanes.c
/** @brief The function that works out all lanes of an instruction at once, or NULL. */
lane_function *fast_function_for(const instruction *step);
/** @brief Likewise for a comparison that only the next instruction, a branch, reads. */
test_function *fast_test_for(const instruction *step);

// warp.c
/** @brief Runs the rest of a turn, from @p step if that is given.
 * @return Whether some lanes stepped aside. */
bool run_paths(warp *w, launch *l, const instruction *step);

INLINE void compute_into(void *result, const warp *w, const instruction *step)
{
    const fast_slot *in = step->fast_in;
    step->fast(result, warp_row(w, in[0]), warp_row(w, in[1]), warp_row(w, in[2]));
}

/** @brief Returns the next instruction, or NULL if the launch has stopped. */
INLINE const instruction *run_access(warp *w, launch *l, const instruction *step)
{
    l->instructions++;
    w->running.pc = step->pc;
    step->fast_access(w, step, w->running.lanes);
    return l->outcome ? NULL : step + 1;
}

/** @brief The lanes in which an instruction's comparison holds. */
INLINE lane_mask run_test(const warp *w, const instruction *step)
{
    return step->fast_test(warp_row(w, step->fast_in[0]), warp_row(w, step->fast_in[1]));
}

/** @brief Runs all the arithmetic that comes next, for a warp whose lanes are together. */
INLINE const instruction *run_arithmetic(warp *w, launch *l, const instruction *step)
{
    for (; step->shortcut == SHORTCUT_ARITHMETIC; step++, l->instructions++)
        compute_into(warp_row(w, step->fast_out), w, step);
    return step;
}

INLINE bool has_one_ready_path(const warp *w)
{
    return w->waiting_count == 1 && w->waiting->state == PATH_READY;
}

INLINE void pick_only_path(warp *w)
{
    w->running = w->waiting[0];
    w->waiting_count = 0;
    w->join_pc = UINT32_MAX;
}

#endif
