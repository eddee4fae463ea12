#include "warpsim/checks/race/checker.h"

enum { SMALL_GRID_BLOCKS = 128, SMALL_ARRAY_BYTES = 4 << 20 };

static void region_ending(void *self, region *r)
{
    race_checker *c = self;
    race_note *note = r->notes[c->note];
    if (!note) return;
    if (c->listing == r) c->listing = NULL;
    shadow_free(&note->accesses);
    block_order_free(&note->order);
    block_locks_free(&note->locks);
    block_gates_clear(&note->gates);
    free(note->visits);
    free(note->repeated_stores);
    free(note);
    r->notes[c->note] = NULL;
}

static void launch_starting(void *self, const launch *l)
{
    static const instruction unknown = {.form = {.role = ROLE_LOAD}};
    race_checker *c = self;
    c->order.has_clusters = c->has_gates = l->cluster_blocks > 1;
    c->proxy_fenced = c->has_fences = 0;
    c->place_at = NEW_ARRAY(uint16_t, l->code->code.count);
    LIST_PUSH(&c->places, (access_place){.step = &unknown, .is_examined = true});
    if (interval_suits(l))
        interval_start(&c->latest, l->code->dynamic_shared_offset + l->dynamic_shared_bytes);
}

/// The end of a launch orders everything in it before whatever comes next.
static void launch_ended(void *self, const launch *l)
{
    race_checker *c = self;
    LIST_EACH (r, &c->touched) region_ending(c, *r);
    // Heap memory may have been freed during the launch, so it is found through the map.
    if (c->touched_heap)
        LIST_EACH (r, &l->machine->memory.regions) region_ending(c, *r);
    c->touched_heap = false;
    c->listing = NULL;
    interval_free(&c->latest);
    LIST_FREE(&c->touched);
    LIST_FREE(&c->places);
    free(c->place_at);
    table_free(&c->place_numbers);
    table_free(&c->mark_races);
    launch_order_free(&c->order);
    lock_history_free(&c->locks);
}

static void start_interval(race_checker *c, block *b)
{
    if (!c->latest.list) return;
    interval_clear(&c->latest);
    c->listing = &b->shared;
}

static void block_starting(void *self, block *b)
{
    race_checker *c = self;
    race_stop_listing(c);
    if (!b->shared.notes[c->note]) {
        c->block = b->shared.notes[c->note] = NEW(race_note);
        shadow_start(&c->block->accesses, b->shared.size);
    }
    c->block = b->shared.notes[c->note];
    order_start_block(&c->order, &c->block->order, b->number, b->launch->block_warps);
    locks_start_block(&c->block->locks);
    block_gates_clear(&c->block->gates);
    start_interval(c, b);
}

static void block_resuming(void *self, block *b)
{
    race_checker *c = self;
    race_stop_listing(c);
    c->block = b->shared.notes[c->note];
    order_resume_block(&c->order, &c->block->order);
}

static void barrier_opening(void *self, block *b)
{
    race_checker *c = self;
    order_barrier(&c->order, &c->block->order);
    if (c->block->locks.any_holding) locks_barrier(&c->locks, &c->block->locks, c->order.now);
    start_interval(c, b);
}

static void lanes_meeting(void *self, const meeting *m)
{
    race_checker *c = self;
    if (m->parts[0].step->form.role == ROLE_SYNCWARP)
        order_syncwarp(&c->order, &c->block->order, m->warp, m->lanes);
    else
        order_exchange(&c->order, &c->block->order, m->warp, m->lanes);
}

void race_acquire(race_checker *c, const warp *w, lane_mask lanes, scope reach)
{
    order_acquire(&c->block->order, w, lanes, reach);
    locks_fence(&c->block->locks, w, lanes, reach, c->order.now);
}

static void fenced(void *self, warp *w, const instruction *fence, lane_mask lanes)
{
    race_checker *c = self;
    if (fence->form.flags & FLAG_OTHER && form_has(&fence->form, "proxy")) {
        c->proxy_fenced = order_tick(&c->order);
        return;
    }
    c->has_fences = true;
    const unsigned halves = fence->form.flags & (FLAG_ACQUIRE | FLAG_RELEASE);
    if (halves != FLAG_ACQUIRE)
        order_release(&c->order, &c->block->order, w, lanes, scope_of(c, fence));
    if (halves != FLAG_RELEASE) race_acquire(c, w, lanes, scope_of(c, fence));
}

race_checker *race_attach(finding_log *log, machine *m)
{
    race_checker *c = NEW(race_checker);
    c->log = log;
    c->note = machine_attach(m, (observer){.self = c,
                                           .launch_starting = launch_starting,
                                           .launch_ended = launch_ended,
                                           .block_starting = block_starting,
                                           .block_resuming = block_resuming,
                                           .block_ended = race_block_ended,
                                           .region_ending = region_ending,
                                           .accessing = race_accessing,
                                           .barrier_opening = barrier_opening,
                                           .lanes_meeting = lanes_meeting,
                                           .fenced = fenced,
                                           .copies_advancing = race_copies_advancing});
    return c;
}

/// Only plain accesses are left out of a launch. They order nothing, so that invents no race.
static void accessing_in_small_step(void *self, const memory_access *a)
{
    if (a->warp->launch->block_count > SMALL_GRID_BLOCKS) return;
    const region *r = a->region;
    const bool is_table = region_is_programs(r) && r->size < SMALL_ARRAY_BYTES;
    if (!a->is_plain || !region_is_global(r) || is_table) race_accessing(self, a);
}

race_checker *race_attach_to_small_steps(finding_log *log, machine *m)
{
    race_checker *c = race_attach(log, m);
    m->observers.items[c->note].accessing = accessing_in_small_step;
    return c;
}

void race_destroy(race_checker *checker)
{
    free(checker);
}
