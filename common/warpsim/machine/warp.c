/**
 * @file warp.c
 * @brief The interpreter's loop: one instruction for all the lanes of a path at once.
 */
#include "warpsim/machine/shortcuts.h"

enum {
    IDLE_ROUNDS_ALLOWED = 4, /**< Rounds of a loop that read the same flags and saw no change. */
    POLLING_ROUNDS_ALLOWED = 4096 /**< Rounds that read flags at all. */
};

RARE void announce_step(const warp *w, const instruction *step, lane_mask lanes)
{
    NOTIFY_LISTENERS(w->launch->machine, executing, w, step, lanes);
}

RARE void leave_path(warp *w, uint32_t pc, path_state state)
{
    park_running(w, pc, state);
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
    NOTIFY_LISTENERS(w->launch->machine, diverged, w, step);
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

/// The running lanes that an instruction's guard lets through, given those in which it holds.
INLINE lane_mask lanes_let_through(const warp *w, const instruction *step, lane_mask holds)
{
    return w->running.lanes & (step->guard_negated ? ~holds : holds);
}

INLINE lane_mask guarded_lanes(warp *w, const instruction *step)
{
    if (!step->guard) return w->running.lanes;
    use_value(w, step, step->guard, w->running.lanes, USE_BRANCH);
    return lanes_let_through(w, step, lanes_where(warp_slot(w, step->guard)));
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

// Each of the next two runs an instruction. It returns the next, or NULL if the path has stopped.

INLINE const instruction *run_branch(warp *w, launch *l, const instruction *step, lane_mask taken)
{
    const uint32_t to = branch(w, step, taken);
    const launch_guide *guide = l->machine->guide;
    if (guide) guide->branched(guide->self, w, step->pc, to);
    if (to > step->pc || (l->instructions <= l->next_pause && !should_step_aside(w)))
        return &l->code->code.items[to];
    stop_if_out_of_budget(w, step);
    leave_path(w, to, PATH_SPINNING);
    return NULL;
}

/// This is the definition of a step. Every shortcut must agree with it.
INLINE const instruction *run_step(warp *w, launch *l, const instruction *step)
{
    const lane_mask lanes = guarded_lanes(w, step);
    l->instructions++;
    if (w->is_watched && w->block->is_followed) announce_step(w, step, lanes);
    if (step->fast) {
        if (lanes) compute_lanes(w, step, lanes);
        return step + 1;
    }
    if (step->form.role == ROLE_BRANCH) return run_branch(w, l, step, lanes);
    w->running.pc = step->pc;
    return !lanes || run_other(w, step, lanes) ? step + 1 : NULL;
}

/// The same as run_step() for a warp that nobody watches, perhaps for several instructions.
INLINE const instruction *run_unwatched(warp *w, launch *l, const instruction *step)
{
    if (!w->waiting_count) step = run_arithmetic(w, l, step);
    switch (step->shortcut) {
    case SHORTCUT_ARITHMETIC:
        l->instructions++;
        compute_some_lanes(w, step, w->running.lanes);
        return step + 1;
    case SHORTCUT_TEST_AND_BRANCH:
        l->instructions += 2;
        return run_branch(w, l, step + 1, lanes_let_through(w, step + 1, run_test(w, step)));
    case SHORTCUT_ACCESS: return run_access(w, l, step);
    default: return run_step(w, l, step);
    }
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

/// Runs until the path ends, is parked or catches up with another.
INLINE void run_path(warp *w, launch *l, const instruction *step)
{
    do {
        step = w->is_watched ? run_step(w, l, step) : run_unwatched(w, l, step);
        if (!step) return;
    } while (step->pc < w->join_pc || rejoin(w, step->pc));
    leave_path(w, step->pc, PATH_READY);
}

INLINE bool pick_next(warp *w)
{
    if (has_one_ready_path(w)) {
        pick_only_path(w);
        return true;
    }
    if (!w->waiting_count || (w->waiting_count == 1 && w->waiting->state == PATH_AT_BARRIER))
        return false;
    return path_pick(w) || (meet_at_last(w) && path_pick(w));
}

VECTORISED bool run_paths(warp *w, launch *l, const instruction *step)
{
    if (!step) {
        if (w->block->has_gates) paths_wake_at_ended_phases(w);
        paths_wake(w, PATH_SPINNING);
    }
    for (; step || (!l->outcome && pick_next(w)); step = NULL)
        run_path(w, l, step ? step : step_of(w, &w->running));
    return paths_any(w, PATH_SPINNING);
}
