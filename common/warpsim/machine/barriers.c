/**
 * @file barriers.c
 * @brief A block's barriers: `__syncthreads()`, and those with a number and a count of threads.
 *
 * As on a card, they count whole warps. A warp has come once all its live lanes have.
 */
#include "warpsim/machine/execute.h"

static const misuse BAD_OPERANDS = {
    FINDING_BARRIER_DIVERGENCE, "a barrier is given a number or a count that it cannot have",
    "a block has barriers 0 to 15, and each counts threads in whole warps of 32"};
static const misuse COUNTS_DIFFER = {
    FINDING_BARRIER_DIVERGENCE, "warps come to one barrier with different counts of threads",
    "give the same count on both sides: all threads that arrive, and all that wait. "
    "`__syncthreads()` is barrier 0, so give other barriers other numbers"};
static const misuse LANES_DIFFER = {
    FINDING_BARRIER_DIVERGENCE, "the lanes of one warp come to different barriers",
    "a barrier counts whole warps: choose between barriers by `threadIdx.x / 32`"};

static bool only_arrives(const instruction *step)
{
    return form_has(&step->form, "arrive");
}

static bool is_for_matrices(const instruction *step)
{
    return form_is(&step->form, "wgmma");
}

/// Kept apart from `__syncthreads()`, which has none and must be quick.
RARE void note_operands(warp *w, const instruction *step)
{
    for (unsigned i = 0; i < step->in_count; i++)
        use_value(w, step, step->in[i], w->running.lanes, USE_OPERAND);
    w->block->has_gates |= step->in_count > 1 + step->out_count || step->in[0] != SLOT_ZERO;
}

bool come_to_barrier(warp *w, const instruction *step)
{
    if (step->in_count > 1 || step->in[0] != SLOT_ZERO) note_operands(w, step);
    park_running(w, w->running.pc, PATH_AT_BARRIER);
    return false;
}

bool await_matrices(warp *w, const instruction *step)
{
    (void)step;
    w->block->has_gates = true;
    park_running(w, w->running.pc, PATH_AT_BARRIER);
    return false;
}

uint32_t barrier_number(const warp *w, const path *p)
{
    const instruction *step = step_of(w, p);
    return is_for_matrices(step) ? NAMED_BARRIERS + w->number / WARPGROUP_WARPS
                                 : read_lane(w, step->in[0], first_lane(p->lanes));
}

/// Gives `__syncthreads_count`, `_and` and `_or` their results.
RARE void reduce_predicates(block *b, uint32_t warps)
{
    uint32_t arrived = 0, agreed = 0;
    FOR_EACH_LANE (number, warps) {
        const warp *w = &b->warps[number];
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
            const instruction *step = step_of(w, p);
            const bool negated = step->form.flags & FLAG_NEGATED;
            arrived += lane_count(p->lanes);
            FOR_EACH_LANE (lane, step->out_count ? p->lanes : 0)
                agreed += !read_lane(w, step->in[step->in_count - 1], lane) == negated;
        }
    }
    FOR_EACH_LANE (number, warps) {
        warp *w = &b->warps[number];
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
            const instruction *step = step_of(w, p);
            const bool holds = step->form.mode == MODE_AND ? agreed == arrived : agreed > 0;
            const uint32_t result = step->form.mode == MODE_POPC ? agreed : -(uint32_t)holds;
            untag_results(w, step, p->lanes);
            FOR_EACH_LANE (lane, step->out_count ? p->lanes : 0)
                write_lane(w, step->out[0], lane, result);
        }
    }
}

INLINE void send_warp_on(warp *w)
{
    w->slept = w->is_counted = 0;
    path *p = w->waiting;
    if (w->waiting_count == 1)
        p->pc++, p->state = PATH_READY;
    else
        for (; p < w->waiting + w->waiting_count; p++) p->pc++, p->state = PATH_READY;
}

static void send_on(block *b, uint32_t warps)
{
    if (!warps) return;
    const warp *first = &b->warps[first_lane(warps)];
    if (step_of(first, first->waiting)->out_count) reduce_predicates(b, warps);
    FOR_EACH_LANE (number, warps) send_warp_on(&b->warps[number]);
}

static uint32_t live_warps(const block *b)
{
    uint32_t warps = 0;
    for (uint32_t i = 0; i < b->launch->block_warps; i++) warps |= b->warps[i].live ? 1U << i : 0;
    return warps;
}

void barrier_open_for_all(block *b)
{
    NOTIFY_LISTENERS(b->launch->machine, barrier_opening, b);
    warp *w = b->warps, *end = w + b->launch->block_warps;
    while (!w->live) w++;
    if (step_of(w, w->waiting)->out_count) reduce_predicates(b, live_warps(b));
    for (; w < end; w++) send_warp_on(w);
}

/// A warpgroup's products are done together, so any of its threads can speak for what all read.
static void announce_arrival(warp *w, uint32_t number)
{
    copy_event event = {ARRIVED, w, w->live, .owner = w->block, .gate = FIRST_NAMED_GATE + number};
    if (number >= NAMED_BARRIERS) {
        const uint32_t spared = read_lane(w, step_of(w, w->waiting)->in[0], first_lane(w->live));
        announce(w->launch,
                 (copy_event){GROUPS_AWAITED, w, w->live, QUEUE_MATRICES, .number = spared});
        event.covers = COVERS_READS;
    }
    announce(w->launch, event);
}

static void open_for_some(block *b, uint32_t number, uint32_t warps)
{
    const uint32_t gate = FIRST_NAMED_GATE + number;
    FOR_EACH_LANE (i, warps) announce_arrival(&b->warps[i], number);
    announce(b->launch, (copy_event){GATE_OPENED, .owner = b, .gate = gate});
    FOR_EACH_LANE (i, warps)
        announce(b->launch, (copy_event){GATE_PASSED, &b->warps[i], b->warps[i].live, .owner = b,
                                         .gate = gate});
    send_on(b, warps);
}

static bool open_if_due(block *b, uint32_t number)
{
    const named_barrier state = b->barriers[number];
    if (!state.arrived) return false;
    const uint32_t live = live_warps(b);
    const uint32_t concerned =
        number < NAMED_BARRIERS ? live : live & 15U << (number - NAMED_BARRIERS) * WARPGROUP_WARPS;
    const bool is_for_all = !state.expected || state.expected == b->launch->block_warps;
    if (state.arrived < (state.expected ? state.expected : lane_count(concerned)) &&
        !(is_for_all && state.waiting == concerned))
        return false;
    b->barriers[number] = (named_barrier){0};
    if (number < NAMED_BARRIERS && state.waiting == live && state.arrived == lane_count(live))
        barrier_open_for_all(b);
    else
        open_for_some(b, number, state.waiting);
    return true;
}

static bool has_come(const warp *w)
{
    for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++)
        if (p->state != PATH_AT_BARRIER) return false;
    return w->live && !w->is_counted;
}

/// The barrier of some lane that is not at @p number, if there is one.
static uint32_t other_number(const warp *w, uint32_t number)
{
    for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
        FOR_EACH_LANE (lane, p->lanes) {
            const uint32_t own = read_lane(w, step_of(w, p)->in[0], lane);
            if (own != number) return own;
        }
    }
    return number;
}

/// Returns false, and stops the launch, if a warp cannot come to a barrier as it has.
static bool is_proper(warp *w, uint32_t number, uint32_t threads)
{
    w->running = w->waiting[0];
    const instruction *step = step_of(w, &w->running);
    const unsigned lane = first_lane(w->running.lanes);
    const uint32_t other = is_for_matrices(step) ? number : other_number(w, number);
    if (other != number) {
        raise_misuse(w, step, lane, &LANES_DIFFER, OUTCOME_ILLEGAL_INSTRUCTION,
                     "they use barriers %u and %u", number, other);
    } else if (number >= NAMED_BARRIERS && !is_for_matrices(step)) {
        raise_misuse(w, step, lane, &BAD_OPERANDS, OUTCOME_ILLEGAL_INSTRUCTION, "its number is %u",
                     number);
    } else if (threads % WARP_SIZE) {
        raise_misuse(w, step, lane, &BAD_OPERANDS, OUTCOME_ILLEGAL_INSTRUCTION, "its count is %u",
                     threads);
    } else if (w->block->barriers[number].arrived) {
        const uint32_t all = w->launch->block_warps * WARP_SIZE, mine = threads ? threads : all;
        const uint32_t expected = w->block->barriers[number].expected;
        if (mine != (expected ? expected * WARP_SIZE : all))
            raise_misuse(w, step, lane, &COUNTS_DIFFER, OUTCOME_ILLEGAL_INSTRUCTION,
                         "barrier %u waits for %u threads, and this count is %u", number,
                         expected ? expected * WARP_SIZE : all, mine);
    }
    return !w->launch->outcome;
}

/// Returns whether some warp may go on.
static bool count_warp(warp *w)
{
    const instruction *step = step_of(w, w->waiting);
    const bool has_count = step->in_count > 1 + step->out_count;
    const uint32_t number = barrier_number(w, w->waiting);
    const uint32_t threads =
        has_count ? read_lane(w, step->in[1], first_lane(w->waiting->lanes)) : 0;
    if (!is_proper(w, number, threads)) return false;
    named_barrier *barrier = &w->block->barriers[number];
    barrier->arrived++;
    barrier->expected = threads / WARP_SIZE;
    if (only_arrives(step)) {
        announce_arrival(w, number);
        send_on(w->block, 1U << w->number);
        open_if_due(w->block, number);
        return true;
    }
    w->is_counted = true;
    barrier->waiting |= 1U << w->number;
    return open_if_due(w->block, number);
}

bool barriers_settle(block *b)
{
    bool may_go_on = false;
    for (warp *w = b->warps; w < b->warps + b->launch->block_warps && !b->launch->outcome; w++)
        if (has_come(w)) may_go_on |= count_warp(w);
    // Warps that have exited may have been the last that a barrier waited for.
    for (uint32_t number = 0; number < BLOCK_BARRIERS; number++)
        may_go_on |= open_if_due(b, number);
    b->cluster->openings += may_go_on;
    return may_go_on;
}
