/**
 * @file cluster.c
 * @brief A cluster's life: its blocks take turns until all have ended, or none can go on.
 *
 * A thread that waits for an mbarrier is parked, as a card may do. Its wait times out, and gives
 * false, only when no other thread can go on.
 */
#include "warpsim/machine/execute.h"

/// A thread whose wait times out this often, while nothing else happens, waits for ever.
enum { TIMEOUTS_ALLOWED = 1000 };

/// What the clock gains at each of them, so that a wait with a limit of some seconds ends first.
enum { TIMEOUT_TICKS = 1 << 24 };

cluster *cluster_create(launch *l)
{
    cluster *c = NEW(cluster);
    c->blocks = NEW_ARRAY(block, l->cluster_blocks);
    for (uint32_t rank = 0; rank < l->cluster_blocks; rank++) {
        c->blocks[rank] = (block){.cluster = c, .rank = rank};
        block_create(&c->blocks[rank], l);
    }
    return c;
}

void cluster_destroy(cluster *c)
{
    for (uint32_t rank = 0; rank < c->blocks->launch->cluster_blocks; rank++)
        block_destroy(&c->blocks[rank]);
    free(c->blocks);
    free(c);
}

#define FOR_EACH_BLOCK(b, c) \
    for (block *b = (c)->blocks; b < (c)->blocks + (c)->blocks->launch->cluster_blocks; b++)
#define FOR_EACH_WARP(w, b) \
    for (warp *w = (b)->warps; w < (b)->warps + (b)->launch->block_warps; w++)

void cluster_start(cluster *c, uint64_t number)
{
    const launch *l = c->blocks->launch;
    const extent size = cluster_extent(l);
    const extent at = coordinates_of(
        number, (extent){l->grid.x / size.x, l->grid.y / size.y, l->grid.z / size.z});
    FOR_EACH_BLOCK(b, c)
    {
        const extent in = coordinates_of(b->rank, size);
        block_start(b, (extent){at.x * size.x + in.x, at.y * size.y + in.y, at.z * size.z + in.z});
        c->running = b;
    }
    c->idle_rounds = 0;
}

static copy_event cluster_event(copy_stage stage, warp *w, lane_mask lanes)
{
    return (copy_event){stage, w, lanes, .owner = w->block->cluster->blocks,
                        .gate = GATE_OF_CLUSTER};
}

void cluster_arrive(warp *w, const instruction *step, lane_mask lanes)
{
    copy_event event = cluster_event(ARRIVED, w, lanes);
    if (form_has(&step->form, "relaxed")) event.covers = COVERS_NONE;
    announce(w->launch, event);
    w->cluster_arrived |= lanes;
    w->cluster_passes &= ~lanes;
}

bool cluster_wait(warp *w, const instruction *step)
{
    (void)step;
    const lane_mask lanes = w->running.lanes;
    if (lanes & ~w->cluster_passes) {
        wait_for_phase(w);
        return false;
    }
    announce(w->launch, cluster_event(GATE_PASSED, w, lanes));
    w->cluster_passes &= ~lanes;
    w->slept &= ~lanes;
    return true;
}

/// Threads that have exited are not waited for.
static void end_phase_if_due(cluster *c)
{
    FOR_EACH_BLOCK(b, c)
    FOR_EACH_WARP(w, b)
    if (w->live & ~w->cluster_arrived) return;
    FOR_EACH_BLOCK(b, c)
    {
        FOR_EACH_WARP(w, b)
        {
            w->cluster_passes = w->cluster_arrived;
            w->cluster_arrived = 0;
        }
    }
    c->openings++;
    announce(c->blocks->launch, cluster_event(GATE_OPENED, c->blocks->warps, 0));
}

/// Returns whether any thread waited for an mbarrier.
static bool time_out_waits(cluster *c)
{
    bool any = false;
    FOR_EACH_BLOCK(b, c)
    {
        FOR_EACH_WARP(w, b)
        {
            for (path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
                if (p->state != PATH_AT_PHASE || step_of(w, p)->form.role == ROLE_BARRIER) continue;
                p->state = PATH_READY;
                w->timed_out |= p->lanes;
                any = true;
            }
        }
    }
    return any;
}

/// Gives each block a turn. Returns a bit for each turn_result that they give.
static unsigned run_blocks(cluster *c)
{
    launch *l = c->blocks->launch;
    unsigned states = 0;
    FOR_EACH_BLOCK(b, c)
    {
        if (b->has_ended) continue;
        if (c->running != b) NOTIFY(l->machine, block_resuming, b);
        c->running = b;
        const turn_result state = block_run(b);
        states |= 1U << state;
        if (l->outcome) break;
        if (state != TURN_ENDED_BLOCK) continue;
        b->has_ended = true;
        l->blocks_done++;
        NOTIFY_LISTENERS(l->machine, block_ended, b);
    }
    return states;
}

bool cluster_run(cluster *c)
{
    const launch *l = c->blocks->launch;
    while (!l->outcome) {
        const uint64_t openings = c->openings;
        const unsigned states = run_blocks(c);
        if (states == 1U << TURN_ENDED_BLOCK) return true;
        const bool steps_aside = states & 1U << TURN_STEPPED_ASIDE;
        end_phase_if_due(c);
        if (c->openings != openings || steps_aside) c->idle_rounds = 0;
        if (l->outcome || (steps_aside && l->instructions > l->next_pause)) break;
        if (c->openings != openings) continue;
        if (steps_aside) {
            time_out_waits(c);
            break;
        }
        l->machine->clock += TIMEOUT_TICKS;
        if (++c->idle_rounds > TIMEOUTS_ALLOWED || !time_out_waits(c)) stop_at_deadlock(c);
    }
    c->running = NULL;
    return false;
}
