#include "warpsim/checks/race/checker.h"

void block_gates_clear(block_gates *b)
{
    if (!b->warps && !b->gates.count) return;
    for (unsigned i = 0; b->warps && i < b->warp_count; i++)
        for (copy_queue queue = 0; queue < QUEUE_SIGNALLED; queue++)
            LIST_FREE(&b->warps[i].groups[queue]);
    free(b->warps);
    LIST_FREE(&b->gates);
    table_free(&b->numbers);
    *b = (block_gates){0};
}

static warp_gates *warp_gates_of(const race_checker *c, const warp *w)
{
    block_gates *b = &c->block->gates;
    if (!b->warps) b->warps = NEW_ARRAY(warp_gates, b->warp_count = c->block->order.warp_count);
    return &b->warps[w->number];
}

static gate *gate_of(const race_checker *c, const copy_event *event)
{
    block_gates *b = &note_of(c, event->owner)->gates;
    uint64_t *number = table_at(&b->numbers, &event->gate, sizeof event->gate);
    if (!*number) {
        LIST_PUSH(&b->gates, (gate){0});
        *number = b->gates.count;
    }
    return &b->gates.items[*number - 1];
}

static release end_of_copies(const copy_event *event, copy_queue queue, lanes_past copies)
{
    release done = {
        .block = event->warp->block->number, .warp = event->warp->number, .queue = queue};
    *(event->covers == COVERS_READS ? &done.reads : &done.own) = copies;
    return done;
}

static bool has_met_since_wait(const race_checker *c, const warp *w)
{
    const block_order *b = &c->block->order;
    return MAX(b->barrier_time, b->warps[w->number].last_sync) > warp_gates_of(c, w)->waited_at;
}

static void note_wait(race_checker *c, const warp *w, record committed)
{
    warp_gates *own = warp_gates_of(c, w);
    if (has_met_since_wait(c, w)) own->shared_before = own->awaited_before;
    own->awaited_before = MAX(own->awaited_before, committed);
    own->waited_at = c->order.now;
}

// One node stands for the copies of all the lanes that wait together, which is far quicker than a
// node for each lane. This takes back what that allows too soon. Gates and fences get the benefit
// of the doubt.
bool is_known_only_to_copier(const race_checker *c, const memory_access *a, record copy)
{
    if (!(copy & RECORD_ASYNC) || (copy & RECORD_THREAD) / WARP_SIZE != a->warp->number ||
        !a->is_plain || c->has_fences || has_met_since_wait(c, a->warp))
        return false;
    const past_access past = past_of(c, copy);
    const warp_gates *own = warp_gates_of(c, a->warp);
    return past.queue == QUEUE_COPIES && past.block == c->block->order.number &&
           !own->has_used_gate && past.when >= own->shared_before &&
           past.when < own->awaited_before;
}

static void await_groups(race_checker *c, const copy_event *event)
{
    group_list *groups = &warp_gates_of(c, event->warp)->groups[event->queue];
    uint32_t later[WARP_SIZE] = {0};
    lane_mask settled = 0;
    for (size_t i = groups->count; i-- > 0;) {
        lanes_past *group = &groups->items[i];
        lane_mask newest = 0;
        FOR_EACH_LANE (lane, group->lanes & event->lanes & ~settled)
            if (later[lane]++ == event->number) newest |= lane_bit(lane);
        // A wait for a group's reads leaves its writes to be awaited.
        group->lanes &= ~(event->covers == COVERS_READS ? settled : settled | newest);
        settled |= newest;
        if (!newest) continue;
        if (event->queue == QUEUE_COPIES) note_wait(c, event->warp, group->time);
        const release done = end_of_copies(event, event->queue, (lanes_past){newest, group->time});
        order_learn(&c->order, &c->block->order, event->warp, newest,
                    order_with_release(&c->order, (view){0}, done));
    }
    size_t kept = 0;
    LIST_EACH (group, groups)
        if (group->lanes) groups->items[kept++] = *group;
    groups->count = kept;
}

static void tie_copies(race_checker *c, const copy_event *event, gate *g)
{
    const bool is_bulk = event->stage == BULK_COPY_TIED;
    const copy_event all = {.warp = event->warp, .covers = COVERS_ALL};
    release done =
        end_of_copies(&all, is_bulk ? QUEUE_SIGNALLED : QUEUE_COPIES,
                      (lanes_past){is_bulk ? ALL_LANES : event->lanes, order_tick(&c->order)});
    done.since = is_bulk ? c->bulk_started : 0;
    g->gathering = order_with_release(&c->order, g->gathering, done);
    // A copy comes after all that its thread had done and heard of.
    if (is_bulk)
        g->gathering = order_depart(&c->order, &c->block->order, event->warp, event->lanes,
                                    COVERS_ALL, g->gathering);
}

static void use_gate(race_checker *c, const copy_event *event, gate *g)
{
    block_order *b = &c->block->order;
    if (event->stage != GATE_OPENED) warp_gates_of(c, event->warp)->has_used_gate = true;
    if (event->stage == ARRIVED) {
        g->gathering =
            order_depart(&c->order, b, event->warp, event->lanes, event->covers, g->gathering);
    } else if (event->stage == GATE_OPENED) {
        g->opened = g->gathering;
        g->opened_at = order_tick(&c->order);
    } else if (event->stage == GATE_PASSED) {
        order_learn(&c->order, b, event->warp, event->lanes, g->opened);
        locks_fence(&c->block->locks, event->warp, event->lanes, SCOPE_BLOCK, c->order.now);
        if (event->gate == GATE_OF_CLUSTER) c->block->gates.cluster_met = g->opened_at;
    } else {
        tie_copies(c, event, g);
    }
}

void race_copies_advancing(void *self, const copy_event *event)
{
    race_checker *c = self;
    c->has_gates = true;
    if (event->stage == BULK_COPY_STARTING) {
        c->bulk_started = order_tick(&c->order);
    } else if (event->stage == COPIES_GROUPED) {
        group_list *groups = &warp_gates_of(c, event->warp)->groups[event->queue];
        LIST_PUSH(groups, (lanes_past){event->lanes, order_tick(&c->order)});
    } else if (event->stage == GROUPS_AWAITED) {
        await_groups(c, event);
    } else {
        use_gate(c, event, gate_of(c, event));
    }
}

static bool have_acquired(race_checker *c, const warp *w, lane_mask lanes, const past_access *past)
{
    const block_order *b = &c->block->order;
    for (; lanes; lanes &= ~order_lanes_alike(b, w->number, first_lane(lanes)))
        if (!order_is_acquired(&c->order, b, thread_number(w, first_lane(lanes)), past))
            return false;
    return true;
}

static unsigned slot_for(record earlier)
{
    return earlier * 0x9e3779b97f4a7c15 >> 57;
}

_Static_assert(KNOWN_RECORDS == 1 << (64 - 57), "slot_for() must reach every slot");

bool is_handed_over(race_checker *c, const memory_access *a, record earlier)
{
    const block_order *b = &c->block->order;
    if (a->region->kind == REGION_SHARED && (earlier & ~RECORD_ASYNC) < b->started) return true;
    if (is_known_only_to_copier(c, a, earlier)) return false;
    // What holds for the access of a whole warp holds for each lane's part.
    const record keys[] = {earlier | RECORD_WIDTH | (WARP_SIZE - 1), earlier};
    warp_gates *w = warp_gates_of(c, a->warp);
    for (int i = 0; i < 2; i++) {
        const unsigned at = slot_for(keys[i]);
        if (w->after[at].earlier == keys[i] && !(a->lanes & ~w->after[at].lanes)) return true;
    }
    past_access past = past_of(c, earlier);
    if (past.block == b->number && earlier < b->barrier_time) return true;
    const lane_mask asked[] = {ALL_LANES, past.lanes};
    for (int i = 0; i < 2; i++) {
        past.lanes = asked[i];
        if (!have_acquired(c, a->warp, a->lanes, &past)) continue;
        w->after[slot_for(keys[i])].earlier = keys[i];
        w->after[slot_for(keys[i])].lanes = a->lanes;
        return true;
    }
    return false;
}
