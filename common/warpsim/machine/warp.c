/**
 * @file warp.c
 * @brief The interpreter's loop: one instruction for all the lanes of a path at once.
 */
#include "warpsim/machine/execute.h"

enum {
    IDLE_ROUNDS_ALLOWED = 4, /**< Rounds of a loop that read the same flags and saw no change. */
    POLLING_ROUNDS_ALLOWED = 4096 /**< Rounds that read flags at all. */
};

RARE void announce_step(const warp *w, const instruction *step, lane_mask lanes)
{
    NOTIFY(w->launch->machine, executing, w, step, lanes);
}

RARE void leave_path(warp *w, uint32_t pc, path_state state)
{
    park_running(w, pc, state);
}

INLINE void compute_into(void *result, const warp *w, const instruction *step)
{
    const fast_slot *in = step->fast_in;
    step->fast(result, warp_row(w, in[0]), warp_row(w, in[1]), warp_row(w, in[2]));
}

INLINE void compute_some_lanes(warp *w, const instruction *step, lane_mask lanes)
{
    void *out = warp_row(w, step->fast_out);
    _Alignas(64) uint64_t result[WARP_SIZE];
    compute_into(result, w, step);
    if (slot_is_wide(step->out[0]))
        blend_wide(out, result, lanes);
    else
        blend_narrow(out, (const uint32_t *)result, lanes);
}

INLINE void compute_lanes(warp *w, const instruction *step, lane_mask lanes)
{
    follow_tags(w, step, lanes);
    if (lanes == w->live)
        compute_into(warp_row(w, step->fast_out), w, step);
    else
        compute_some_lanes(w, step, lanes);
}

RARE void compute_each_lane(warp *w, const instruction *step, lane_mask lanes)
{
    follow_tags(w, step, lanes);
    uint64_t in[step->in_count + PADDED_OPERANDS], out[step->out_count + PADDED_OPERANDS];
    memset(in, 0, sizeof in);
    const lane_operands operands = {&step->form, in, out, step->in_count, step->out_count};
    FOR_EACH_LANE (lane, lanes) {
        for (unsigned i = 0; i < step->in_count; i++) in[i] = read_lane(w, step->in[i], lane);
        out[0] = step->form.row->lane(&operands);
        for (unsigned i = 0; i < step->out_count; i++) write_lane(w, step->out[i], lane, out[i]);
    }
}

/// `mov.b64 {low, high}, whole`, which comes before every shuffle of a 64-bit value.
INLINE bool splits_in_halves(const instruction *step)
{
    return step->out_count == 2 && step->in_count == 1 &&
           step->form.row->unset == UNSET_MOVES_FIRST && type_size(step->form.type) == 8 &&
           slot_is_wide(step->in[0]) && !slot_is_wide(step->out[0]) && !slot_is_wide(step->out[1]);
}

VECTORISED static void split_in_halves(warp *w, const instruction *step, lane_mask lanes)
{
    follow_tags(w, step, lanes);
    const uint64_t *whole = warp_slot(w, step->in[0]);
    _Alignas(64) uint32_t halves[2][WARP_SIZE];
    for (int i = 0; i < WARP_SIZE; i++) {
        halves[0][i] = (uint32_t)whole[i];
        halves[1][i] = whole[i] >> 32;
    }
    for (int i = 0; i < 2; i++) blend_narrow(warp_slot(w, step->out[i]), halves[i], lanes);
}

/// Called at the end of each round of a loop: is it waiting for some other thread?
INLINE bool should_step_aside(warp *w)
{
    if (!w->polled) return false;
    w->idle_rounds = w->polled == w->polled_before ? w->idle_rounds + 1 : 0;
    w->polled_before = w->polled;
    w->polled = 0;
    return w->idle_rounds >= IDLE_ROUNDS_ALLOWED ||
           ++w->polling_rounds % POLLING_ROUNDS_ALLOWED == 0;
}

/// Leaves some of the running lanes waiting at an instruction, while the others go on.
static void split_off(warp *w, lane_mask lanes, uint32_t pc)
{
    park_lanes(w, lanes, pc, w->running.state);
    w->running.lanes &= ~lanes;
    w->join_pc = MIN(w->join_pc, pc);
}

RARE uint32_t diverge(warp *w, const instruction *step, lane_mask taken)
{
    NOTIFY(w->launch->machine, diverged, w, step);
    const bool taken_first = step->target < step->otherwise;
    split_off(w, taken_first ? w->running.lanes & ~taken : taken,
              MAX(step->target, step->otherwise));
    return MIN(step->target, step->otherwise);
}

/// Returns where the running path goes on.
INLINE uint32_t branch(warp *w, const instruction *step, lane_mask taken)
{
    if (taken == w->running.lanes || step->target == step->otherwise) return step->target;
    return taken ? diverge(w, step, taken) : step->otherwise;
}

bool stop_if_out_of_budget(warp *w, const instruction *step)
{
    if (w->launch->instructions <= w->launch->budget) return false;
    const fault f = {FAULT_OUT_OF_BUDGET, .lane = first_lane(w->running.lanes), .step = step};
    raise_fault(w, f, OUTCOME_OUT_OF_BUDGET);
    return true;
}

INLINE lane_mask guarded_lanes(warp *w, const instruction *step)
{
    use_value(w, step, step->guard, w->running.lanes, USE_BRANCH);
    const lane_mask holds = lanes_where(warp_slot(w, step->guard));
    return w->running.lanes & (step->guard_negated ? ~holds : holds);
}

/// Runs anything but a branch or vector arithmetic. Returns whether the path goes straight on.
INLINE bool run_other(warp *w, const instruction *step, lane_mask lanes)
{
    const isa_row *row = step->form.row;
    if (step->fast_access) {
        step->fast_access(w, step, lanes);
    } else if (row->warp) {
        row->warp(w, step, lanes);
    } else if (row->lane && splits_in_halves(step)) {
        split_in_halves(w, step, lanes);
    } else if (row->lane) {
        compute_each_lane(w, step, lanes);
    } else {
        if (lanes != w->running.lanes) split_off(w, w->running.lanes & ~lanes, w->running.pc + 1);
        return row->control ? row->control(w, step) : meet(w, step);
    }
    return !w->launch->outcome;
}

/// Ends a round of a loop. Returns false if the path has stepped aside.
INLINE bool loop_goes_on(warp *w, const launch *l, const instruction *step, uint32_t pc)
{
    if (l->instructions <= l->next_pause && !should_step_aside(w)) return true;
    stop_if_out_of_budget(w, step);
    leave_path(w, pc, PATH_SPINNING);
    return false;
}

/// Runs one instruction of any kind. Returns the next, or NULL if the path has stopped.
INLINE const instruction *run_step(warp *w, launch *l, const instruction *step)
{
    const lane_mask lanes = step->guard ? guarded_lanes(w, step) : w->running.lanes;
    l->instructions++;
    if (w->is_watched && w->block->is_followed) announce_step(w, step, lanes);
    if (step->fast) {
        if (lanes) compute_lanes(w, step, lanes);
        return step + 1;
    }
    if (step->form.role == ROLE_BRANCH) {
        const uint32_t to = branch(w, step, lanes);
        const launch_guide *guide = l->machine->guide;
        if (guide) guide->branched(guide->self, w, step->pc, to);
        return to > step->pc || loop_goes_on(w, l, step, to) ? &l->code->code.items[to] : NULL;
    }
    w->running.pc = step->pc;
    return !lanes || run_other(w, step, lanes) ? step + 1 : NULL;
}

/// Where a branch sends all of a warp's lanes, or NULL if it needs more care.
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

/// Most of the time, a warp's lanes are together and nobody watches them. This runs such a warp's
/// arithmetic and branches, and returns the first instruction that needs more than that.
INLINE const instruction *run_together(warp *w, launch *l, const instruction *step, bool is_guided)
{
    for (const instruction *next;; step = next) {
        for (; step->shortcut == SHORTCUT_ARITHMETIC; step++, l->instructions++)
            compute_into(warp_row(w, step->fast_out), w, step);
        if (step->shortcut == SHORTCUT_TEST_AND_BRANCH && !is_guided) {
            const lane_mask holds =
                step->fast_test(warp_row(w, step->fast_in[0]), warp_row(w, step->fast_in[1]));
            if (!(next = way_of_all(w, l, step + 1, holds))) return step;
            l->instructions += 2;
        } else if (step->shortcut == SHORTCUT_BRANCH && !is_guided) {
            const lane_mask holds = lanes_where(warp_row(w, step->fast_guard));
            if (!(next = way_of_all(w, l, step, holds))) return step;
            l->instructions++;
        } else {
            return step;
        }
    }
}

/// Runs one instruction that has SHORTCUT_ACCESS.
INLINE void run_access(warp *w, launch *l, const instruction *step, lane_mask lanes)
{
    l->instructions++;
    w->running.pc = step->pc;
    step->fast_access(w, step, lanes);
}

/// The same as run_together(), with loads and stores too. NULL if one has stopped the launch.
INLINE const instruction *run_with_accesses(warp *w, launch *l, const instruction *step,
                                            bool is_guided)
{
    for (;; step++) {
        if (w->is_watched) return step;
        step = run_together(w, l, step, is_guided);
        if (step->shortcut != SHORTCUT_ACCESS) return step;
        run_access(w, l, step, w->live);
        if (l->outcome) return NULL;
    }
}

/// Ends the turn of a warp whose one path, which is not running, has come to `__syncthreads()`.
INLINE void wait_together(warp *w, launch *l, const instruction *step)
{
    l->instructions++;
    w->waiting->pc = step->pc;
    w->waiting->state = PATH_AT_BARRIER;
    w->waiting_count = 1;
}

/// Takes in the other lanes, if they are all ready at this instruction, as after a simple `if`.
INLINE bool rejoin(warp *w, uint32_t pc)
{
    const path *other = w->waiting;
    if (w->waiting_count != 1 || other->pc != pc || other->state != PATH_READY || other->depth ||
        w->running.depth)
        return false;
    w->running.lanes |= other->lanes;
    w->waiting_count = 0;
    w->join_pc = UINT32_MAX;
    return true;
}

/// Runs until the path ends, is parked or catches up with another. False if no other can follow it.
INLINE bool run_path(warp *w, launch *l, const instruction *step)
{
    do {
        if (!w->waiting_count) step = run_with_accesses(w, l, step, l->machine->guide);
        if (!step) return true;
        const shortcut_kind shortcut = w->is_watched ? SHORTCUT_NONE : step->shortcut;
        if (shortcut == SHORTCUT_BARRIER && !w->waiting_count) {
            w->waiting[0] = w->running;
            wait_together(w, l, step);
            return false;
        }
        if (shortcut == SHORTCUT_ARITHMETIC) {
            l->instructions++;
            compute_some_lanes(w, step++, w->running.lanes);
        } else if (shortcut == SHORTCUT_ACCESS) {
            run_access(w, l, step++, w->running.lanes);
            if (l->outcome) return true;
        } else if (!(step = run_step(w, l, step))) {
            return true;
        }
    } while (step->pc < w->join_pc || rejoin(w, step->pc));
    leave_path(w, step->pc, PATH_READY);
    return true;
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

INLINE bool pick_next(warp *w)
{
    if (!has_one_ready_path(w))
        return w->waiting_count && (path_pick(w) || (meet_at_last(w) && path_pick(w)));
    pick_only_path(w);
    return true;
}

/// Runs the rest of a turn, from @p step if that is given. Returns whether lanes stepped aside.
VECTORISED static bool run_paths(warp *w, launch *l, const instruction *step)
{
    if (!step) {
        if (w->block->has_gates) paths_wake_at_ended_phases(w);
        paths_wake(w, PATH_SPINNING);
    }
    for (; step || (!l->outcome && pick_next(w)); step = NULL)
        if (!run_path(w, l, step ? step : step_of(w, &w->running))) return false;
    return paths_any(w, PATH_SPINNING);
}

/// Returns whether some of the warp's lanes have stepped aside. Many turns never need run_paths(),
/// and a warp that has nothing to do until the next barrier does not even pick up its path.
INLINE bool take_turn(warp *w, launch *l, const instruction *code)
{
    if (!has_one_ready_path(w) || w->is_watched) return w->live && run_paths(w, l, NULL);
    const instruction *step = run_together(w, l, &code[w->waiting->pc], false);
    if (step->shortcut != SHORTCUT_BARRIER) {
        pick_only_path(w);
        if (step->shortcut == SHORTCUT_ACCESS) step = run_with_accesses(w, l, step, false);
        if (!step) return false;
        if (step->shortcut == SHORTCUT_EXIT && !w->is_watched && l->instructions < l->budget) {
            l->instructions++;
            w->live = 0;
            return false;
        }
        if (step->shortcut != SHORTCUT_BARRIER || w->is_watched) return run_paths(w, l, step);
    }
    wait_together(w, l, step);
    return false;
}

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
