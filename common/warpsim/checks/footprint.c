#include "warpsim/checks/footprint.h"

#include "warpsim/checks/bitmap.h"

typedef struct {
    bool is_listed;
    touch touches[TOUCH_KINDS];
    bitmap *bits[TOUCH_KINDS]; /**< A kernel's accesses; all clear between launches. */
    /** Bytes that one line has just touched without a gap. They are in neither of the above yet. */
    line_reach runs[TOUCH_KINDS];
} footprint_note;

static footprint_note *list_region(footprint_tracker *tracker, region *r)
{
    if (!r->notes[tracker->note]) r->notes[tracker->note] = NEW(footprint_note);
    footprint_note *note = r->notes[tracker->note];
    if (!note->is_listed) LIST_PUSH(&tracker->regions, r);
    note->is_listed = true;
    return note;
}

RARE void add_line(touch *t, site *where, byte_range hull)
{
    LIST_PUSH(&t->lines, (line_reach){where, hull});
}

INLINE void widen_reach(touch *t, site *where, byte_range hull)
{
    LIST_EACH (line, &t->lines) {
        if (line->where != where) continue;
        line->hull = range_around(line->hull, hull);
        return;
    }
    add_line(t, where, hull);
}

INLINE bitmap *bits_of(footprint_note *note, const region *r, touch_kind kind)
{
    if (!note->bits[kind]) note->bits[kind] = NEW_ARRAY(bitmap, bitmap_words(r->size));
    return note->bits[kind];
}

INLINE void end_run(footprint_note *note, const region *r, touch_kind kind)
{
    const line_reach run = note->runs[kind];
    if (!run.hull.end) return;
    bitmap_hull(bits_of(note, r, kind), run.hull, BITS_SET);
    widen_reach(&note->touches[kind], run.where, run.hull);
    note->runs[kind] = (line_reach){0};
}

VECTORISED static void note_access(footprint_tracker *tracker, const memory_access *a)
{
    // The host cannot name heap memory, and a kernel may free it before the launch ends.
    const bool is_named_constant = a->region->kind == REGION_CONSTANT && a->region->name;
    if ((!region_is_global(a->region) && !is_named_constant) || a->region->kind == REGION_HEAP)
        return;
    // An atomic of system scope is meant to meet the host's own, while the kernel runs.
    const unsigned flags = a->step->form.flags;
    if (flags & FLAG_ATOMIC && region_is_host_visible(a->region) && form_has(&a->step->form, "sys"))
        return;
    footprint_note *note = a->region->notes[tracker->note];
    if (!note || !note->is_listed) note = list_region(tracker, a->region);
    const touch_kind kind =
        a->kind == ACCESS_ATOMIC || (a->kind == ACCESS_STORE && flags & FLAG_ATOMIC) ? TOUCH_ATOMIC
        : a->kind == ACCESS_STORE                                                    ? TOUCH_WRITE
                                                                                     : TOUCH_READ;
    end_run(note, a->region, kind);
    if (fills_hull(a)) {
        note->runs[kind] = (line_reach){a->where, a->hull};
        return;
    }
    bitmap_access(bits_of(note, a->region, kind), a, BITS_SET);
    widen_reach(&note->touches[kind], a->where, a->hull);
}

static void accessing(void *self, const memory_access *a)
{
    footprint_tracker *tracker = self;
    footprint_note *note = a->region->notes[tracker->note];
    // Most accesses go on where the last one left off.
    if (note && a->is_plain && a->is_dense) {
        line_reach *run = &note->runs[a->kind == ACCESS_STORE ? TOUCH_WRITE : TOUCH_READ];
        if (run->hull.end && run->hull.end == a->hull.start && run->where == a->where) {
            run->hull.end = a->hull.end;
            return;
        }
    }
    note_access(tracker, a);
}

/// Ranges must come in order.
static void add_range(touch *t, uint64_t start, uint64_t end)
{
    if (t->ranges.count && LIST_LAST(&t->ranges).end >= start)
        LIST_LAST(&t->ranges).end = MAX(LIST_LAST(&t->ranges).end, end);
    else
        LIST_PUSH(&t->ranges, (byte_range){start, end});
}

static void transferred(void *self, const transfer *copy)
{
    if (copy->from)
        add_range(&list_region(self, copy->from)->touches[TOUCH_READ], copy->from_offset,
                  copy->from_offset + copy->size);
    if (copy->to)
        add_range(&list_region(self, copy->to)->touches[TOUCH_WRITE], copy->to_offset,
                  copy->to_offset + copy->size);
}

/// Turns a kernel's bits into ranges, and clears them.
static void drain(bitmap *bits, touch *t)
{
    uint64_t first = UINT64_MAX, last = 0;
    LIST_EACH (line, &t->lines) {
        first = MIN(first, line->hull.start / 64);
        last = MAX(last, line->hull.end / 64);
    }
    for (uint64_t word = first; word <= last; word++) {
        const uint64_t start = word;
        for (; word < last && bits[word] == UINT64_MAX; word++) bits[word] = 0;
        if (word > start) add_range(t, start * 64, word * 64);
        for (uint64_t left = bits[word]; left;) {
            const uint64_t carried = left + (left & -left); // The lowest run of ones, carried out.
            add_range(t, word * 64 + __builtin_ctzll(left),
                      word * 64 + (carried ? __builtin_ctzll(carried) : 64));
            left &= carried;
        }
        if (bits[word]) bits[word] = 0;
    }
}

static touch take_touch(footprint_note *note, region *r, touch_kind kind)
{
    const line_reach run = note->runs[kind];
    touch *t = &note->touches[kind];
    if (run.hull.end && !t->lines.count) { // One run is all, so no bits are needed.
        add_line(t, run.where, run.hull);
        add_range(t, run.hull.start, run.hull.end);
    } else {
        end_run(note, r, kind);
        drain(note->bits[kind], t);
    }
    touch taken = *t;
    taken.region = r;
    taken.kind = kind;
    *t = (touch){0};
    note->runs[kind] = (line_reach){0};
    return taken;
}

void footprints_collect(footprint_tracker *tracker, void (*take)(void *context, touch *t),
                        void *context)
{
    LIST_EACH (r, &tracker->regions) {
        footprint_note *note = (*r)->notes[tracker->note];
        note->is_listed = false;
        for (touch_kind kind = 0; kind < TOUCH_KINDS; kind++) {
            touch t = take_touch(note, *r, kind);
            if (t.ranges.count) take(context, &t);
        }
    }
    tracker->regions.count = 0;
}

static void region_ending(void *self, region *r)
{
    footprint_note *note = r->notes[((footprint_tracker *)self)->note];
    for (touch_kind kind = 0; note && kind < TOUCH_KINDS; kind++) free(note->bits[kind]);
    free(note);
}

void footprints_attach(footprint_tracker *tracker, machine *m)
{
    tracker->note = machine_attach(m, (observer){.self = tracker,
                                                 .accessing = accessing,
                                                 .ignores_shared = true,
                                                 .transferred = transferred,
                                                 .region_ending = region_ending});
}

void footprints_free(footprint_tracker *tracker)
{
    LIST_FREE(&tracker->regions);
}

void touch_free(touch *t)
{
    LIST_FREE(&t->ranges);
    LIST_FREE(&t->lines);
}
