#include "warpsim/checks/race/order.h"

record order_tick(launch_order *o)
{
    return o->now += TICK;
}

void order_resume_block(launch_order *o, const block_order *b)
{
    const record start = order_tick(o);
    LIST_PUSH(&o->slices, (time_slice){start, b->number});
    o->graph.before_turn = o->graph.nodes.count;
}

void order_start_block(launch_order *o, block_order *b, uint64_t number, uint32_t warp_count)
{
    if (!b->warps) {
        b->warp_count = warp_count;
        b->warps = NEW_ARRAY(warp_order, b->warp_count);
    }
    // The times that an earlier block left in the warps are before anything that this one does.
    for (warp_order *w = b->warps; w < b->warps + b->warp_count; w++) w->knowing = w->fenced = 0;
    b->number = number;
    b->known = (view){0};
    order_resume_block(o, b);
    b->started = b->barrier_time = o->now;
}

static const view *known_to(const block_order *b, const warp_order *w, unsigned lane)
{
    return w->knowing & lane_bit(lane) ? &w->known[lane] : &b->known;
}

static bool same_view(const view *a, const view *b)
{
    return !memcmp(a, b, sizeof *a);
}

static void set_known(warp_order *w, lane_mask lanes, view known)
{
    FOR_EACH_LANE (lane, lanes) w->known[lane] = known;
    w->knowing |= lanes;
}

/// Parts that are equal stay one node, so that the usual program pays for only one of them.
static view join_views(launch_order *o, view a, view b)
{
    view both;
    for (int part = 0; part < VIEW_PARTS; part++) {
        int twin = 0;
        while (a.of[twin] != a.of[part] || b.of[twin] != b.of[part]) twin++;
        both.of[part] =
            twin < part ? both.of[twin] : knowledge_join(&o->graph, a.of[part], b.of[part], o->now);
    }
    return both;
}

static release release_by(const block_order *b, const warp_order *w, lane_mask lanes, record time)
{
    const bool by_all = w->all_synced >= w->last_sync || !(w->last_sync_lanes & lanes);
    return (release){.block = b->number,
                     .warp = w - b->warps,
                     .own = {lanes, time},
                     .synced = by_all ? (lanes_past){ALL_LANES, w->all_synced}
                                      : (lanes_past){w->last_sync_lanes, w->last_sync},
                     .barrier_time = b->barrier_time};
}

/// Makes nodes for the fences of lanes that are about to share all that they know. Most fences are
/// never passed on by their own thread, so this is put off until now.
static void settle_fences(launch_order *o, block_order *b, warp_order *w, lane_mask lanes)
{
    for (lanes &= w->fenced; lanes; lanes &= w->fenced) {
        const unsigned first = first_lane(lanes);
        view known = *known_to(b, w, first);
        lane_mask alike = 0;
        FOR_EACH_LANE (lane, lanes)
            if (w->fence_time[lane] == w->fence_time[first] &&
                same_view(known_to(b, w, lane), &known))
                alike |= lane_bit(lane);
        const release fence = release_by(b, w, alike, w->fence_time[first]);
        known.of[VIEW_HEARD] =
            knowledge_with_release(&o->graph, known.of[VIEW_HEARD], fence, o->now);
        if (w->fence_scope == SCOPE_DEVICE) known.of[VIEW_EXPORTED] = known.of[VIEW_HEARD];
        set_known(w, alike, known);
        w->fenced &= ~alike;
    }
}

static view pool(launch_order *o, const warp_order *w, lane_mask lanes, view into)
{
    const view *last = NULL;
    FOR_EACH_LANE (lane, lanes & w->knowing) {
        if (!last || !same_view(last, &w->known[lane])) into = join_views(o, into, w->known[lane]);
        last = &w->known[lane];
    }
    return into;
}

RARE void share_in_block(launch_order *o, block_order *b)
{
    view all = b->known;
    for (warp_order *w = b->warps; w < b->warps + b->warp_count; w++) {
        if (!(w->knowing | w->fenced)) continue;
        settle_fences(o, b, w, ALL_LANES);
        all = pool(o, w, ALL_LANES, all);
        w->knowing = 0;
    }
    all.of[VIEW_ACQUIRED_IN_BLOCK] = all.of[VIEW_HEARD];
    b->known = all;
}

void order_barrier(launch_order *o, block_order *b)
{
    if (o->has_hand_overs) share_in_block(o, b);
    b->barrier_time = order_tick(o);
}

static void sync_pairs(warp_order *w, lane_mask lanes, record now)
{
    if (!w->pair_synced) w->pair_synced = allocate(WARP_SIZE, sizeof *w->pair_synced);
    record latest[WARP_SIZE] = {0};
    FOR_EACH_LANE (lane, lanes)
        for (int other = 0; other < WARP_SIZE; other++)
            latest[other] = MAX(latest[other], w->pair_synced[lane][other]);
    FOR_EACH_LANE (lane, lanes) latest[lane] = now;
    FOR_EACH_LANE (lane, lanes) memcpy(w->pair_synced[lane], latest, sizeof latest);
}

void order_syncwarp(launch_order *o, block_order *b, const warp *w, lane_mask lanes)
{
    warp_order *own = &b->warps[w->number];
    if ((own->knowing | own->fenced) & lanes) {
        settle_fences(o, b, own, lanes);
        set_known(own, lanes, pool(o, own, lanes, (view){0}));
        order_acquire(b, w, lanes, SCOPE_BLOCK);
    }
    own->last_sync = order_tick(o);
    own->last_sync_lanes = lanes;
    if (lanes == w->live)
        own->all_synced = o->now;
    else
        sync_pairs(own, lanes, o->now);
}

void order_exchange(launch_order *o, block_order *b, const warp *w, lane_mask lanes)
{
    warp_order *own = &b->warps[w->number];
    // One lane draws a ticket or sees a flag, and tells the others.
    if (own->knowing & lanes) set_known(own, lanes, pool(o, own, lanes, (view){0}));
    order_tick(o);
    if (lanes == w->live) own->all_exchanged = o->now;
    FOR_EACH_LANE (lane, lanes == w->live ? 0 : lanes) {
        own->exchanged[lane] = o->now;
        own->exchanged_with[lane] = lanes;
    }
}

void order_release(launch_order *o, block_order *b, const warp *w, lane_mask lanes, scope reach)
{
    warp_order *own = &b->warps[w->number];
    if (own->fence_scope != reach) settle_fences(o, b, own, ALL_LANES);
    own->fence_scope = reach;
    own->fenced |= lanes;
    o->has_hand_overs = true;
    o->has_block_fence |= reach == SCOPE_BLOCK;
    order_tick(o);
    FOR_EACH_LANE (lane, lanes) own->fence_time[lane] = o->now;
}

void order_acquire(block_order *b, const warp *w, lane_mask lanes, scope reach)
{
    warp_order *own = &b->warps[w->number];
    FOR_EACH_LANE (lane, b->known.of[VIEW_HEARD] ? lanes : lanes & own->knowing) {
        view known = *known_to(b, own, lane);
        known.of[VIEW_ACQUIRED_IN_BLOCK] = known.of[VIEW_HEARD];
        if (reach == SCOPE_DEVICE) known.of[VIEW_ACQUIRED] = known.of[VIEW_HEARD];
        if (!same_view(&known, known_to(b, own, lane))) set_known(own, lane_bit(lane), known);
    }
}

view order_with_release(launch_order *o, view before, release done)
{
    before.of[VIEW_HEARD] =
        knowledge_with_release(&o->graph, before.of[VIEW_HEARD], done, order_tick(o));
    return before;
}

view order_depart(launch_order *o, block_order *b, const warp *w, lane_mask lanes,
                  copy_cover covers, view gathered)
{
    warp_order *own = &b->warps[w->number];
    const record now = order_tick(o);
    settle_fences(o, b, own, lanes);
    if (lanes & ~own->knowing) gathered = join_views(o, gathered, b->known);
    gathered = pool(o, own, lanes, gathered);
    if (covers == COVERS_NONE) return gathered;
    // Lanes that have exited are as good as there.
    if (lanes == w->live) lanes = ALL_LANES;
    release arrival = release_by(b, own, lanes, covers == COVERS_ALL ? now : 0);
    arrival.reads = covers == COVERS_ALL ? (lanes_past){ALL_LANES, own->all_exchanged}
                                         : (lanes_past){lanes, now};
    return order_with_release(o, gathered, arrival);
}

lane_mask order_lanes_alike(const block_order *b, uint32_t warp_number, unsigned lane)
{
    const warp_order *w = &b->warps[warp_number];
    if (!(w->knowing & lane_bit(lane))) return ~w->knowing;
    lane_mask alike = 0;
    FOR_EACH_LANE (other, w->knowing)
        if (same_view(&w->known[other], &w->known[lane])) alike |= lane_bit(other);
    return alike;
}

void order_learn(launch_order *o, block_order *b, const warp *w, lane_mask lanes, view news)
{
    warp_order *own = &b->warps[w->number];
    o->has_hand_overs = true;
    while (lanes) {
        const lane_mask alike = lanes & order_lanes_alike(b, w->number, first_lane(lanes));
        view known = *known_to(b, own, first_lane(lanes));
        known.of[VIEW_ACQUIRED_IN_BLOCK] = known.of[VIEW_HEARD];
        news.of[VIEW_ACQUIRED_IN_BLOCK] = news.of[VIEW_HEARD];
        // In a cluster, the news may be from another block.
        if (o->has_clusters) {
            known.of[VIEW_ACQUIRED] = known.of[VIEW_HEARD];
            news.of[VIEW_ACQUIRED] = news.of[VIEW_HEARD];
        }
        set_known(own, alike, join_views(o, known, news));
        lanes &= ~alike;
    }
}

/// An address keeps VIEW_EXPORTED for every block, and two more parts for each one block.
typedef struct {
    uint64_t address, block, part;
} mailbox;

static mailbox mailbox_for(const block_order *b, const memory_access *a, unsigned lane,
                           view_part part)
{
    const uint64_t address = word_address(a, lane);
    return (mailbox){address, part == VIEW_EXPORTED ? 0 : b->number, part};
}

static knowledge collect(const launch_order *o, mailbox box)
{
    return table_get(&o->published, &box, sizeof box);
}

static void publish(launch_order *o, mailbox box, knowledge known)
{
    *table_at(&o->published, &box, sizeof box) = known;
}

static void communicate(launch_order *o, block_order *b, const memory_access *a, unsigned lane)
{
    warp_order *w = &b->warps[a->warp->number];
    const mailbox exported = mailbox_for(b, a, lane, VIEW_EXPORTED);
    const mailbox heard = mailbox_for(b, a, lane, VIEW_HEARD);
    const mailbox acquired = mailbox_for(b, a, lane, VIEW_ACQUIRED);
    const bool writes = a->kind != ACCESS_LOAD;
    if (writes) settle_fences(o, b, w, lane_bit(lane));

    // What one thread has acquired from another block, it has acquired for its own block too.
    view there = {.of = {[VIEW_EXPORTED] = collect(o, exported),
                         [VIEW_ACQUIRED] = o->has_acquired_mail ? collect(o, acquired) : 0}};
    there.of[VIEW_HEARD] = knowledge_join(&o->graph, there.of[VIEW_EXPORTED],
                                          o->has_block_fence ? collect(o, heard) : 0, o->now);
    const view mine = *known_to(b, w, lane), both = join_views(o, mine, there);
    if (a->step->out_count && !same_view(&both, &mine)) set_known(w, lane_bit(lane), both);
    if (!writes) return;
    if (both.of[VIEW_EXPORTED] != there.of[VIEW_EXPORTED])
        publish(o, exported, both.of[VIEW_EXPORTED]);
    if (both.of[VIEW_HEARD] != both.of[VIEW_EXPORTED]) publish(o, heard, both.of[VIEW_HEARD]);
    // What the whole block has acquired is no news to any of its threads.
    if (both.of[VIEW_ACQUIRED] == there.of[VIEW_ACQUIRED] ||
        both.of[VIEW_ACQUIRED] == b->known.of[VIEW_ACQUIRED])
        return;
    publish(o, acquired, both.of[VIEW_ACQUIRED]);
    o->has_acquired_mail = true;
}

void order_communicate(launch_order *o, block_order *b, const memory_access *a)
{
    if (!o->graph.nodes.count && !(b->warps[a->warp->number].fenced & a->lanes)) return;
    FOR_EACH_LANE (lane, a->lanes) communicate(o, b, a, lane);
}

bool order_has_fenced(const block_order *b, unsigned thread)
{
    const warp_order *w = &b->warps[thread / WARP_SIZE];
    return b->known.of[VIEW_HEARD] || (w->fenced | w->knowing) & lane_bit(thread % WARP_SIZE);
}

uint64_t order_block_of(const launch_order *o, record access)
{
    access &= ~RECORD_ASYNC;
    size_t low = 0, high = o->slices.count - 1;
    if (access >= o->slices.items[high].start) low = high;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        if (o->slices.items[middle].start <= access)
            low = middle;
        else
            high = middle - 1;
    }
    return o->slices.items[low].block;
}

static bool is_before_in_warp(const warp_order *w, unsigned lane, unsigned other, record access,
                              bool is_load)
{
    if (lane == other || access < w->all_synced) return true;
    if (w->pair_synced && access < w->pair_synced[lane][other]) return true;
    return is_load && (access < w->all_exchanged ||
                       (access < w->exchanged[lane] && w->exchanged_with[lane] & lane_bit(other)));
}

bool order_is_synced(const launch_order *o, const block_order *b, unsigned thread, record access,
                     bool is_load)
{
    if (order_block_of(o, access) != b->number) return false;
    const unsigned other = access & RECORD_THREAD;
    return access < b->barrier_time ||
           (other / WARP_SIZE == thread / WARP_SIZE &&
            is_before_in_warp(&b->warps[thread / WARP_SIZE], thread % WARP_SIZE, other % WARP_SIZE,
                              access, is_load));
}

static knowledge part_known(const block_order *b, unsigned thread, view_part part)
{
    return known_to(b, &b->warps[thread / WARP_SIZE], thread % WARP_SIZE)->of[part];
}

static bool is_plainly_acquired(launch_order *o, const block_order *b, unsigned thread,
                                const past_access *access)
{
    return access->block != b->number &&
           knowledge_plainly_covers(&o->graph, part_known(b, thread, VIEW_ACQUIRED), access);
}

bool order_is_heard(launch_order *o, const block_order *b, unsigned thread,
                    const past_access *access)
{
    return is_plainly_acquired(o, b, thread, access) ||
           knowledge_covers(&o->graph, SEARCH_HEARD, part_known(b, thread, VIEW_HEARD), access);
}

bool order_is_acquired(launch_order *o, const block_order *b, unsigned thread,
                       const past_access *access)
{
    const view_part part = access->block == b->number ? VIEW_ACQUIRED_IN_BLOCK : VIEW_ACQUIRED;
    return is_plainly_acquired(o, b, thread, access) ||
           knowledge_covers(&o->graph, SEARCH_ACQUIRED, part_known(b, thread, part), access);
}

void block_order_free(block_order *b)
{
    for (uint32_t i = 0; i < b->warp_count; i++) free(b->warps[i].pair_synced);
    free(b->warps);
}

void launch_order_free(launch_order *o)
{
    LIST_FREE(&o->slices);
    release_graph_free(&o->graph);
    table_free(&o->published);
    *o = (launch_order){0};
}
