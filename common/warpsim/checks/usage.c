#include "warpsim/checks/usage.h"

#include "warpsim/checks/bitmap.h"
#include "warpsim/checks/flow.h"

typedef enum { KERNEL_READ, DOWNLOADED, COPIED, USES } use;

typedef struct {
    bitmap *bits[USES];
    uint64_t block_turn, block_bytes, busiest_block_bytes;
} usage_note;

// A variable counts as used from its first note on.
static usage_note *note_of(usage_tracker *tracker, region *r)
{
    if (r->notes[tracker->note]) return r->notes[tracker->note];
    if (r->is_lent && region_is_programs(r)) tracker->totals.variable_bytes += r->size;
    return r->notes[tracker->note] = NEW(usage_note);
}

static void mark(usage_tracker *tracker, region *r, use how, uint64_t offset, uint64_t size)
{
    bitmap **bits = &note_of(tracker, r)->bits[how];
    if (!*bits) *bits = NEW_ARRAY(bitmap, bitmap_words(r->size));
    bitmap_range(*bits, offset, size, BITS_SET);
}

static bool host_sees(const region *r)
{
    return r && region_is_host_visible(r) && !r->is_hidden;
}

void usage_note_kernel(usage_tracker *tracker, const touch *t)
{
    note_of(tracker, t->region);
    LIST_EACH (range, &t->ranges) {
        const uint64_t size = range->end - range->start;
        if (t->kind != TOUCH_WRITE) mark(tracker, t->region, KERNEL_READ, range->start, size);
        if (t->kind != TOUCH_READ && host_sees(t->region))
            tracker->totals.host_visible_bytes += size;
    }
}

/// No launch takes fewer instructions than it has blocks, so this differs for every block.
static uint64_t turn_of(const warp *w)
{
    return w->launch->machine->clock + w->block->number + 1;
}

static void note_draw(usage_tracker *tracker, const memory_access *a)
{
    const ptx_form *form = &a->step->form;
    if (lane_count(a->lanes) > 1 || (form->mode != MODE_ADD && form->mode != MODE_INC)) return;
    known_atomic *known = &tracker->atomics[a->step->pc % KNOWN_ATOMICS];
    if (known->step != a->step)
        *known = (known_atomic){a->step, load_steers(a->warp->launch->code, a->step, NULL)};
    if (!known->steers) return;
    tracker->draws = 1 + (tracker->drawing_turn == turn_of(a->warp) ? tracker->draws : 0);
    tracker->drawing_turn = turn_of(a->warp);
}

/// A block that draws from a counter again and again takes tiles from a queue. The first block then
/// gets them all, because it runs alone. On a card, the launch's blocks would share them.
static uint64_t sharers_of_load(const usage_tracker *tracker, const warp *w)
{
    return tracker->draws > 1 && tracker->drawing_turn == turn_of(w) ? w->launch->block_count : 1;
}

VECTORISED static void accessing(void *self, const memory_access *a)
{
    usage_tracker *tracker = self;
    if (!region_is_global(a->region)) return;
    if (a->kind == ACCESS_ATOMIC) note_draw(tracker, a);
    if (a->kind != ACCESS_LOAD) return;
    const uint64_t sharers = sharers_of_load(tracker, a->warp), turn = turn_of(a->warp);
    uint64_t bytes = lane_count(a->lanes) * a->size;
    if (sharers > 1) bytes /= sharers;
    usage_note *note = note_of(tracker, a->region);
    note->block_bytes = bytes + (note->block_turn == turn ? note->block_bytes : 0);
    note->block_turn = turn;
    note->busiest_block_bytes = MAX(note->busiest_block_bytes, note->block_bytes);
}

static void transferred(void *self, const transfer *copy)
{
    usage_tracker *tracker = self;
    const bool from_host = !copy->from || copy->from->kind == REGION_PINNED;
    const bool to_host = !copy->to || copy->to->kind == REGION_PINNED;
    if (copy->from)
        mark(tracker, copy->from, to_host ? DOWNLOADED : COPIED, copy->from_offset, copy->size);
    if (copy->to) note_of(tracker, copy->to);
    if (from_host) return;
    if (to_host) tracker->totals.downloaded_bytes += copy->size;
    if (host_sees(copy->to)) tracker->totals.host_visible_bytes += copy->size;
    if (!to_host && copy->size < SECTOR_BYTES) tracker->totals.piecemeal_bytes += copy->size;
}

VECTORISED void usage_add_footprint(const usage_tracker *tracker, const region *r, uint64_t offset,
                                    uint64_t size, warpsim_footprint *sum)
{
    const usage_note *note = r->notes[tracker->note];
    if (!note) return;
    uint64_t *const totals[USES] = {&sum->kernel_read_bytes, &sum->downloaded_bytes,
                                    &sum->copied_bytes};
    for (use how = 0; how < USES; how++)
        if (note->bits[how])
            *totals[how] += bitmap_range(note->bits[how], offset, size, BITS_COUNT);
    sum->busiest_block_bytes = MAX(sum->busiest_block_bytes, note->busiest_block_bytes);
}

static void region_ending(void *self, region *r)
{
    usage_tracker *tracker = self;
    usage_note *note = r->notes[tracker->note];
    if (!note) return;
    if (region_is_programs(r))
        usage_add_footprint(tracker, r, 0, r->size, &tracker->totals.footprint);
    for (use how = 0; how < USES; how++) free(note->bits[how]);
    free(note);
    r->notes[tracker->note] = NULL;
}

void usage_reset(usage_tracker *tracker, const address_space *memory)
{
    LIST_EACH (r, &memory->regions) region_ending(tracker, *r);
    tracker->totals = (warpsim_usage){0};
}

static void launch_starting(void *self, const launch *l)
{
    usage_tracker *tracker = self;
    tracker->totals.stack_bytes = MAX(tracker->totals.stack_bytes, l->code->fixed_stack_bytes);
    for (size_t i = 0; i < KNOWN_ATOMICS; i++) tracker->atomics[i].step = NULL;
}

void usage_attach(usage_tracker *tracker, machine *m)
{
    tracker->note = machine_attach(m, (observer){.self = tracker,
                                                 .launch_starting = launch_starting,
                                                 .accessing = accessing,
                                                 .ignores_shared = true,
                                                 .transferred = transferred,
                                                 .region_ending = region_ending});
}
