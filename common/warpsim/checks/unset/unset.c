#include "warpsim/checks/unset/taint.h"

enum { MAX_SOURCES = 1 << 16 };

unsigned source_number(unset_checker *c, site *where, const memory_access *a)
{
    const void *key[] = {where, a ? a->region->allocated_at : NULL, a ? a->region->name : NULL,
                         a ? a->array : NULL, a ? (const void *)a->step : where};
    uint64_t *number = table_at(&c->source_numbers, key, sizeof key);
    if (*number || c->sources.count == MAX_SOURCES) return *number;
    taint_source source = {.where = where, .is_shuffle = !a};
    if (a)
        source = (taint_source){where,
                                false,
                                a->region->kind,
                                a->size,
                                array_name(a->region, a->array),
                                a->region->allocated_at};
    *number = c->sources.count;
    LIST_PUSH(&c->sources, source);
    return *number;
}

static void describe_absent_lane(finding *found, const launch *l, const taint_source *source,
                                 origin from)
{
    finding_label(found, source->where, "%s reads from lane %u, which takes no part",
                  thread_name(l, from.thread).text, (unsigned)from.offset);
    finding_help(found, "a shuffle gets garbage from a lane that is not in its mask or has exited: "
                        "keep the whole warp in it, with a neutral value in the spare lanes");
}

static void describe_load(finding *found, const launch *l, const taint_source *source, origin from)
{
    if (source->memory == REGION_LOCAL)
        finding_label(found, source->where, "%s reads a local variable, which nothing has set",
                      thread_name(l, from.thread).text);
    else
        finding_label(found, source->where, "%s reads %s of %s, which nothing has set",
                      thread_name(l, from.thread).text,
                      element_name(from.offset, source->size).text, source->array.text);
    if (source->memory == REGION_SHARED)
        finding_help(found,
                     "shared memory starts as garbage in every block: give each element that "
                     "is read a value, also in threads past the end of the input");
    else if (source->memory == REGION_LOCAL)
        finding_help(found, "give every element a value before reading it");
    else
        finding_help(found, "device memory starts as garbage: copy into it, or set it, before a "
                            "kernel reads it or adds to it");
}

void report_unset(const unset_checker *c, const warp *w, unsigned lane, site *where, origin from,
                  const char *consequence)
{
    const taint_source *source = &c->sources.items[from.source];
    const finding_kind kind = source->is_shuffle ? FINDING_WARP_MASK : FINDING_UNINITIALIZED;
    finding *found =
        log_open(c->log, kind, SEVERITY_ERROR, from.source ? source->where : where, NULL);
    if (!found) return;
    const launch *l = w->launch;
    finding_say(found, "a value %s %s",
                source->is_shuffle ? "shuffled from an absent lane" : "that was never set",
                consequence);
    if (source->is_shuffle)
        describe_absent_lane(found, l, source, from);
    else if (from.source)
        describe_load(found, l, source, from);
    else
        finding_help(found, "give every variable a value before its first use, on every path");
    finding_label(found, where, "it %s here, in %s", consequence,
                  thread_name(l, thread_number(w, lane)).text);
    if (source->allocated_at) finding_label(found, source->allocated_at, "allocated here");
    finding_note(found, "in %s of `%.100s`", block_name(l, w->block->number).text, l->name);
    finding_note(found, "the garbage is often zero on a GPU, so it may get this right by luck");
}

static void launch_starting(void *self, const launch *l)
{
    unset_checker *c = self;
    (void)l;
    c->sources.count = 0;
    LIST_PUSH(&c->sources, (taint_source){0});
    table_free(&c->source_numbers);
}

static void unset_again(const unset_checker *c, const region *r)
{
    const unset_note *note = r->notes[c->note];
    if (!note) return;
    memset(note->unset, 0xff, bitmap_words(note->size) * sizeof *note->unset);
    if (note->origins) memset(note->origins, 0, (note->size / 4 + 1) * sizeof *note->origins);
    for (uint32_t row = 0; row < note->row_count; row++)
        if (note->rows[row]) note->rows[row]->known = 0;
}

static void block_starting(void *self, block *b)
{
    const unset_checker *c = self;
    unset_again(c, &b->shared);
    // Cooperative groups set single bits there with atomics, and never look at the others.
    LIST_EACH (array, &b->launch->code->shared_arrays)
        if (array->is_reserved) unset_mark_set(c, &b->shared, array->offset, array->size);
    for (uint32_t i = 0; i < b->launch->block_warps; i++) unset_again(c, &b->warps[i].local);
}

static void region_ending(void *self, region *r)
{
    unset_note *note = r->notes[((unset_checker *)self)->note];
    if (!note) return;
    for (uint32_t row = 0; row < note->row_count; row++) free(note->rows[row]);
    free(note->rows);
    free(note->origins);
    free(note->unset);
    free(note);
}

unset_checker *unset_attach(finding_log *log, machine *m)
{
    unset_checker *c = NEW(unset_checker);
    c->log = log;
    c->note = machine_attach(m, (observer){.self = c,
                                           .launch_starting = launch_starting,
                                           .block_starting = block_starting,
                                           .region_ending = region_ending,
                                           .accessing = unset_accessing,
                                           .transferred = unset_transferred,
                                           .lanes_meeting = unset_meeting,
                                           .computing_tagged = unset_computing,
                                           .using_tagged = unset_using});
    return c;
}

void unset_destroy(unset_checker *checker)
{
    LIST_FREE(&checker->sources);
    table_free(&checker->source_numbers);
    free(checker);
}
