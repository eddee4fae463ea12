/**
 * @file paths.c
 * @brief Which of a divergent warp's paths runs next.
 *
 * The deepest call goes first, then the lowest address. With the layout that program.h describes,
 * the lanes that are behind always catch up with those that are ahead.
 */
#include "warpsim/machine/execute.h"

void path_park(warp *w, path p)
{
    for (path *other = w->waiting; other < w->waiting + w->waiting_count; other++) {
        if (other->pc == p.pc && other->state == p.state && other->depth == p.depth &&
            other->call_place == p.call_place) {
            other->lanes |= p.lanes;
            return;
        }
    }
    w->waiting[w->waiting_count++] = p;
}

static bool goes_before(const path *a, const path *b)
{
    return a->depth != b->depth ? a->depth > b->depth : a->pc < b->pc;
}

bool path_pick(warp *w)
{
    path *best = NULL;
    for (path *p = w->waiting; p < w->waiting + w->waiting_count; p++)
        if (p->state == PATH_READY && (!best || goes_before(p, best))) best = p;
    if (!best) return false;
    w->running = *best;
    *best = w->waiting[--w->waiting_count];

    w->join_pc = UINT32_MAX;
    for (uint32_t i = 0; i < w->waiting_count; i++) {
        path *p = &w->waiting[i];
        if (p->state != PATH_READY || p->depth != w->running.depth) continue;
        if (p->pc > w->running.pc) {
            w->join_pc = MIN(w->join_pc, p->pc);
        } else if (p->call_place == w->running.call_place) {
            w->running.lanes |= p->lanes;
            *p = w->waiting[--w->waiting_count];
            i--;
        }
    }
    return true;
}

void paths_wake(warp *w, path_state state)
{
    for (path *p = w->waiting; p < w->waiting + w->waiting_count; p++)
        if (p->state == state) p->state = PATH_READY;
}

void paths_wake_at_ended_phases(warp *w)
{
    for (path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
        if (p->state != PATH_AT_PHASE) continue;
        const instruction *wait = step_of(w, p);
        const lane_mask held = wait->form.role == ROLE_BARRIER ? p->lanes & ~w->cluster_passes
                                                               : mbarrier_holds(w, wait, p->lanes);
        if (!held) p->state = PATH_READY;
    }
}
