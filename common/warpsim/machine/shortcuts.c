/**
 * @file shortcuts.c
 * @brief Gives warps their turns, by a short way where there is one.
 *
 * In most turns nobody watches the warp, and its lanes stay together from one barrier to the next.
 * This file marks the instructions that such a turn can run, and runs them. It hands a turn to
 * run_paths() once it needs more.
 */
#include "warpsim/machine/shortcuts.h"

static fast_slot take_apart(const program *code, slot s)
{
    return (fast_slot){slot_row(s) * ROW_BYTES, slot_row(s) >= code->common_rows};
}

static shortcut_kind shortcut_for(const instruction *step)
{
    if (step->form.role == ROLE_BRANCH) return SHORTCUT_BRANCH;
    if (step->guard) return SHORTCUT_NONE;
    if (step->fast) return step->fast_test ? SHORTCUT_TEST_AND_BRANCH : SHORTCUT_ARITHMETIC;
    if (step->fast_access) return SHORTCUT_ACCESS;
    if (step->form.role == ROLE_EXIT) return SHORTCUT_EXIT;
    const bool is_syncthreads = step->form.row->control == come_to_barrier && step->in_count == 1 &&
                                step->in[0] == SLOT_ZERO;
    return is_syncthreads ? SHORTCUT_BARRIER : SHORTCUT_NONE;
}

void machine_prepare(program *code)
{
    LIST_EACH (step, &code->code) {
        step->fast = fast_function_for(step);
        step->fast_access = fast_access_for(step);
        if (step->fast) step->fast_test = fast_test_for(step);
        step->shortcut = shortcut_for(step);
        step->ways[!step->guard_negated] = &code->code.items[step->target];
        step->ways[step->guard_negated] =
            &code->code.items[step->guard ? step->otherwise : step->target];
        step->fast_guard = take_apart(code, step->guard);
        step->fast_out = take_apart(code, step->out[0]);
        for (size_t i = 0; i < COUNT_OF(step->fast_in); i++)
            step->fast_in[i] = take_apart(code, step->in[i]);
    }
}

/// Where a branch sends all of a warp's lanes, or NULL if they part or may have to step aside.
INLINE const instruction *way_of_all(const warp *w, const launch *l, const instruction *step,
                                     lane_mask holds)
{
    holds &= w->live;
    const instruction *next = step->ways[false];
    if (holds) {
        if (holds != w->live) return NULL;
        next = step->ways[true];
    }
    return next > step || (!w->polled && l->instructions + 1 < l->next_pause) ? next : NULL;
}

/// Runs arithmetic and branches, and returns the first instruction that it cannot run.
INLINE const instruction *run_in_registers(warp *w, launch *l, const instruction *step)
{
    for (const instruction *next;; step = next) {
        step = run_arithmetic(w, l, step);
        if (step->shortcut == SHORTCUT_TEST_AND_BRANCH) {
            next = way_of_all(w, l, step + 1, run_test(w, step));
            if (!next) return step;
            l->instructions += 2;
        } else if (step->shortcut == SHORTCUT_BRANCH) {
            next = way_of_all(w, l, step, lanes_where(warp_row(w, step->fast_guard)));
            if (!next) return step;
            l->instructions++;
        } else {
            return step;
        }
    }
}

/// Returns whether some of the warp's lanes have stepped aside.
INLINE bool take_turn(warp *w, launch *l, const instruction *code)
{
    if (!has_one_ready_path(w) || w->is_watched) return w->live && run_paths(w, l, NULL);
    const instruction *step = run_in_registers(w, l, &code[w->waiting->pc]);
    // A warp with nothing else to do before the next barrier need not even pick up its path.
    if (step->shortcut != SHORTCUT_BARRIER) {
        pick_only_path(w);
        while (step->shortcut == SHORTCUT_ACCESS) {
            step = run_access(w, l, step);
            if (!step || w->is_watched) return step && run_paths(w, l, step);
            step = run_in_registers(w, l, step);
        }
        if (step->shortcut == SHORTCUT_EXIT && l->instructions < l->budget) {
            l->instructions++;
            w->live = 0;
            return false;
        }
        if (step->shortcut != SHORTCUT_BARRIER) return run_paths(w, l, step);
        w->waiting_count = 1;
    }
    l->instructions++;
    w->waiting->pc = step->pc;
    w->waiting->state = PATH_AT_BARRIER;
    return false;
}

/// A guide hears of every branch, so it leaves nothing to take_turn().
INLINE round_result give_turns(block *b, bool is_guided)
{
    launch *l = b->launch;
    const instruction *code = l->code->code.items;
    const int stride = l->machine->runs_backwards ? -1 : 1;
    warp *w = stride < 0 ? &b->warps[l->block_warps - 1] : b->warps;
    round_result round = {0};
    for (uint32_t left = l->block_warps;; w += stride) {
        if (is_guided ? w->live && run_paths(w, l, NULL) : take_turn(w, l, code))
            round.stepped_aside = true;
        round.has_threads |= w->live;
        if (!--left || l->outcome) return round;
    }
}

round_result warps_run(block *b)
{
    return b->launch->machine->guide ? give_turns(b, true) : give_turns(b, false);
}
