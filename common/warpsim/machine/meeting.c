/**
 * @file meeting.c
 * @brief Waits until all the lanes that a `_sync` instruction's mask names have come.
 *
 * As on Volta and later, they may come by different paths, to different instructions of the same
 * kind. Lanes that have exited are not waited for.
 */
#include "warpsim/machine/execute.h"

static slot mask_slot(const instruction *step)
{
    return step->in[step->in_count - 1];
}

static void add_part(meeting *m, const path *p, lane_mask lanes)
{
    const instruction *step = step_of(m->warp, p);
    m->parts[m->part_count].step = step;
    m->parts[m->part_count].where = site_on_path(p, step);
    m->parts[m->part_count++].lanes = lanes;
    m->lanes |= lanes;
}

static void begin(meeting *m, warp *w)
{
    m->warp = w;
    m->lanes = m->read_absent = m->part_count = 0;
}

INLINE void exchange(meeting *m)
{
    warp *w = m->warp;
    if (m->lanes & ~w->slept) w->slept &= ~m->lanes;
    m->parts[0].step->form.row->meeting(m);
    NOTIFY_LISTENERS(w->launch->machine, lanes_meeting, m);
    for (unsigned i = 0; i < m->part_count; i++) {
        const instruction *step = m->parts[i].step;
        for (unsigned j = 0; j < step->out_count; j++)
            blend_narrow(warp_slot(w, step->out[j]), m->results[j], m->parts[i].lanes);
    }
}

/// Holds the meeting of some of the waiting lanes, and sends them on.
static void release(warp *w, lane_mask lanes)
{
    meeting m;
    begin(&m, w);
    path going[WARP_SIZE];
    unsigned count = 0;
    for (uint32_t i = w->waiting_count; i-- > 0;) {
        path *p = &w->waiting[i];
        if (!(p->lanes & lanes)) continue;
        going[count++] =
            (path){p->pc + 1, p->depth, p->lanes & lanes, PATH_READY, p->call_place, p->caller};
        add_part(&m, p, p->lanes & lanes);
        p->lanes &= ~lanes;
        if (!p->lanes) *p = w->waiting[--w->waiting_count];
    }
    if (count) exchange(&m);
    for (unsigned i = 0; i < count; i++) path_park(w, going[i]);
}

typedef struct {
    lane_mask waiting;
    lane_mask wanted[WARP_SIZE];
    uint64_t kind[WARP_SIZE];
} roll_call;

static roll_call call_the_roll(const warp *w)
{
    roll_call roll = {0};
    for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
        if (p->state != PATH_AT_MEETING) continue;
        const instruction *step = step_of(w, p);
        roll.waiting |= p->lanes;
        FOR_EACH_LANE (lane, p->lanes) {
            roll.wanted[lane] = read_lane(w, mask_slot(step), lane) & w->live;
            roll.kind[lane] = (uint64_t)(uintptr_t)step->form.row << 8 | step->form.mode;
        }
    }
    return roll;
}

/// The lanes that one lane wants, and that are here for the same thing.
static lane_mask partners_of(const roll_call *roll, unsigned lane)
{
    lane_mask partners = 0;
    FOR_EACH_LANE (other, roll->wanted[lane] & roll->waiting)
        if (roll->wanted[other] == roll->wanted[lane] && roll->kind[other] == roll->kind[lane])
            partners |= lane_bit(other);
    return partners;
}

/// Returns whether any meeting was complete.
static bool release_complete(warp *w)
{
    const roll_call roll = call_the_roll(w);
    bool released = false;
    for (lane_mask left = roll.waiting; left;) {
        const unsigned lane = first_lane(left);
        const lane_mask partners = partners_of(&roll, lane);
        left &= ~(partners | lane_bit(lane));
        if (!partners || partners != roll.wanted[lane]) continue;
        release(w, partners);
        released = true;
    }
    return released;
}

bool meet_at_last(warp *w)
{
    if (!paths_any(w, PATH_AT_MEETING)) return false;
    if (release_complete(w)) return true;
    if (paths_any(w, PATH_SPINNING) || paths_any(w, PATH_AT_PHASE)) return false;

    // The lanes that they wait for are themselves waiting, somewhere else.
    const path *stuck = w->waiting;
    while (stuck->state != PATH_AT_MEETING) stuck++;
    const roll_call roll = call_the_roll(w);
    const instruction *step = step_of(w, stuck);
    const unsigned lane = first_lane(stuck->lanes);
    const fault f = {FAULT_LANES_NEVER_COME,
                     .lane = lane,
                     .step = step,
                     .where = site_on_path(stuck, step),
                     .mask = read_lane(w, mask_slot(step), lane),
                     .missing = roll.wanted[lane] & ~partners_of(&roll, lane)};
    raise_fault(w, f, OUTCOME_OK);
    release(w, stuck->lanes);
    return true;
}

VECTORISED bool meet(warp *w, const instruction *step)
{
    const lane_mask lanes = w->running.lanes, live = w->live;
    for (unsigned i = 1; i < step->in_count; i++)
        use_value(w, step, step->in[i], lanes, USE_OPERAND);
    const uint32_t *masks = warp_slot(w, mask_slot(step));
    lane_mask left_out = 0, wanting_others = 0;
    for (int i = 0; i < WARP_SIZE; i++) {
        left_out |= ~masks[i] & LANE_BITS[i];
        wanting_others |= (masks[i] & live) != lanes ? LANE_BITS[i] : 0;
    }
    if (left_out & lanes) {
        const unsigned lane = first_lane(left_out & lanes);
        const fault f = {FAULT_NOT_IN_MASK, .lane = lane, .step = step, .mask = masks[lane],
                         .missing = left_out & lanes};
        raise_fault(w, f, OUTCOME_OK);
    } else if (wanting_others & lanes) {
        path parked = w->running;
        parked.state = PATH_AT_MEETING;
        path_park(w, parked);
        release_complete(w);
        return false;
    }
    meeting m;
    begin(&m, w);
    add_part(&m, &w->running, lanes);
    exchange(&m);
    return true;
}
