#include "warpsim/checks/race/copies.h"

enum { MOST_WARPS = MAX_THREADS_PER_BLOCK / WARP_SIZE };

/// The end of time, and a width that no thread has, so that not even its own thread is after it.
#define IN_FLIGHT (~(TICK - 1) | RECORD_WIDTH)

void copies_start(block_copies *b, shadow *shared, const memory_access *a, record mine)
{
    if (!b->warps) b->warps = NEW_ARRAY(warp_copies, MOST_WARPS);
    warp_copies *w = &b->warps[a->warp->number];
    pending_copy copy = {.size = a->size,
                         .lanes = a->lanes,
                         .place = mine & (record)(MAX_PLACES - 1) << RECORD_PLACE_SHIFT,
                         .is_bulk = a->step->form.role == ROLE_BULK_COPY};
    memcpy(copy.offsets, a->offsets, sizeof copy.offsets);
    memcpy(copy.groups, w->groups, sizeof copy.groups);
    LIST_PUSH(&w->pending, copy);
    FOR_EACH_LANE (lane, a->lanes) {
        const unsigned thread = thread_number(a->warp, copy.is_bulk ? a->warp->bulk_issuer : lane);
        shadow_overwrite(shared, a->offsets[lane], a->size, IN_FLIGHT | copy.place | thread);
    }
}

/// @param by The time and the thread of the wait, or 0 to leave no record.
static void land(block_copies *b, shadow *shared, pending_copy *copy, unsigned lane, record by)
{
    shadow_overwrite(shared, copy->offsets[lane], copy->size, by ? by | copy->place : 0);
    b->tied_count -= lane_count(copy->tied & lane_bit(lane));
    copy->lanes &= ~lane_bit(lane);
    copy->tied &= ~lane_bit(lane);
}

static void drop_landed(warp_copies *w)
{
    size_t kept = 0;
    LIST_EACH (copy, &w->pending)
        if (copy->lanes) w->pending.items[kept++] = *copy;
    w->pending.count = kept;
}

static void await_groups(block_copies *b, shadow *shared, const copy_event *event, record now)
{
    warp_copies *w = &b->warps[event->warp->number];
    LIST_EACH (copy, &w->pending)
        FOR_EACH_LANE (lane, copy->is_bulk ? 0 : copy->lanes & event->lanes)
            if (w->groups[lane] - copy->groups[lane] > event->number)
                land(b, shared, copy, lane, now | thread_number(event->warp, lane));
    drop_landed(w);
}

static void tie(block_copies *b, const copy_event *event)
{
    const bool is_bulk = event->stage == BULK_COPY_TIED;
    LIST_EACH (copy, &b->warps[event->warp->number].pending) {
        if (copy->is_bulk != is_bulk) continue;
        const lane_mask fresh = copy->lanes & ~copy->tied & (is_bulk ? ALL_LANES : event->lanes);
        FOR_EACH_LANE (lane, fresh) copy->barriers[lane] = event->barrier + event->number;
        copy->tied |= fresh;
        b->tied_count += lane_count(fresh);
    }
}

static bool await_phase(block_copies *b, shadow *shared, const copy_event *event, record now)
{
    const uint32_t tied_before = b->tied_count;
    const record by = now | thread_number(event->warp, first_lane(event->lanes));
    for (warp_copies *w = b->warps; b->tied_count && w < b->warps + MOST_WARPS; w++) {
        LIST_EACH (copy, &w->pending)
            FOR_EACH_LANE (lane, copy->tied)
                if (copy->barriers[lane] == event->barrier + event->number)
                    land(b, shared, copy, lane, by);
        drop_landed(w);
    }
    return b->tied_count < tied_before;
}

bool copies_advance(block_copies *b, shadow *shared, const copy_event *event, record now)
{
    if (!b->warps) return false;
    switch (event->stage) {
    case COPIES_GROUPED:
        FOR_EACH_LANE (lane, event->lanes) b->warps[event->warp->number].groups[lane]++;
        return false;
    case GROUPS_AWAITED: await_groups(b, shared, event, now); return false;
    case PHASE_AWAITED: return await_phase(b, shared, event, now);
    default: tie(b, event); return false;
    }
}

void copies_abandon(block_copies *b, shadow *shared)
{
    for (warp_copies *w = b->warps; w && w < b->warps + MOST_WARPS; w++) {
        LIST_EACH (copy, &w->pending)
            FOR_EACH_LANE (lane, copy->lanes) land(b, shared, copy, lane, 0);
        drop_landed(w);
    }
}

void block_copies_free(block_copies *b)
{
    for (warp_copies *w = b->warps; w && w < b->warps + MOST_WARPS; w++) LIST_FREE(&w->pending);
    free(b->warps);
}
