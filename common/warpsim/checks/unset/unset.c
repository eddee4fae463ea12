#include <inttypes.h>

#include "warpsim/checks/unset/taint.h"
#include "warpsim/report/source.h"

enum { MAX_SOURCES = 1 << 16 };

/// Whether a lane reads an unset element of a local array that just one other thread has set, in
/// its own copy. That is what a tile looks like when its qualifier is forgotten.
static bool is_set_by_one_other_thread(const unset_checker *c, const memory_access *a)
{
    const block *b = a->warp->block;
    FOR_EACH_LANE (reader, a->lanes) {
        const uint32_t in_first_lane = a->offsets[reader] - local_offset(0, reader);
        if (!bitmap_get(unset_note_of(c, a->region)->unset, a->offsets[reader], 1)) continue;
        unsigned setters = 0;
        for (warp *w = b->warps; w < b->warps + b->launch->block_warps; w++)
            FOR_EACH_LANE (lane, in_first_lane < w->local.size ? w->present : 0)
                setters += !bitmap_get(unset_note_of(c, &w->local)->unset,
                                       in_first_lane + local_offset(0, lane), 1);
        if (setters == 1 && b->launch->block_threads > 2) return true;
    }
    return false;
}

/// How many bytes at the start of a region are set, if no others are; else 0.
static uint64_t set_prefix(const unset_checker *c, region *r)
{
    const uint64_t set = r->size - unset_byte_count(c, r, 0, r->size);
    return unset_byte_count(c, r, 0, set) ? 0 : set;
}

unsigned source_number(unset_checker *c, site *where, const memory_access *a)
{
    const void *key[] = {where, a ? a->region->allocated_at : NULL, a ? a->region->name : NULL,
                         a ? a->array : NULL, a ? (const void *)a->step : where};
    uint64_t *number = table_at(&c->source_numbers, key, sizeof key);
    if (*number || c->sources.count == MAX_SOURCES) return *number;
    taint_source source = {.where = where, .is_shuffle = !a};
    if (a) {
        source.memory = a->region->kind;
        source.size = a->size;
        source.array = array_name(a->region, a->array);
        source.allocated_at = a->region->allocated_at;
        const unset_note *note = a->region->notes[c->note];
        source.uploaded_at = note ? note->uploaded_at : NULL;
        source.is_library_code = is_library_code(a->warp->launch, a->step);
        source.set_bytes = region_is_global(a->region) ? set_prefix(c, a->region) : 0;
        source.all_bytes = a->region->size;
        source.looks_shared = source.memory == REGION_LOCAL && is_set_by_one_other_thread(c, a);
    }
    *number = c->sources.count;
    LIST_PUSH(&c->sources, source);
    return *number;
}

unsigned product_source_number(unset_checker *c, site *where)
{
    const void *key[] = {where};
    uint64_t *number = table_at(&c->source_numbers, key, sizeof key);
    if (*number || c->sources.count == MAX_SOURCES) return *number;
    LIST_PUSH(&c->sources, (taint_source){where, .is_product = true});
    return *number = c->sources.count - 1;
}

static void describe_product(finding *found, const taint_source *source)
{
    finding_label(found, source->where, "this product adds to sums that nothing has set");
    finding_help(found, "a product adds to what its accumulator holds, so set that to zero before "
                        "the first one, as with `fill_fragment(sums, 0)`");
}

static void describe_absent_lane(finding *found, const launch *l, const taint_source *source,
                                 origin from)
{
    finding_label(found, source->where, "%s reads from lane %u, which takes no part",
                  thread_name(l, from.thread).text, (unsigned)from.offset);
    finding_help(found, "a shuffle gets garbage from a lane that is not in its mask or has exited: "
                        "keep the whole warp in it, with a neutral value in the spare lanes");
}

static void describe_local_load(const unset_checker *c, finding *found, const launch *l,
                                const taint_source *source, origin from)
{
    char *text = source->where->file ? source_read(c->source_files, source->where->file) : NULL;
    char *names = local_arrays_used_at(text, source->where->line);
    const char *array = names ? names : "a local array";
    finding_label(found, source->where, "%s reads an element of %.100s that it has not set",
                  thread_name(l, from.thread).text, array);
    if (source->looks_shared) {
        finding_note(found,
                     "another thread has set that element, but in its own copy of the array");
        finding_help(
            found,
            "without `__shared__`, each thread has its own array: for the threads of a block "
            "to use one together, declare %.100s with `__shared__`",
            names ? names : "it");
    } else {
        finding_help(found,
                     "each thread has its own copy of a local array. If the threads of a block are "
                     "to use one together, declare %.100s with `__shared__`. If not, set each "
                     "element before it is read",
                     names ? names : "it");
    }
    free(names);
    free(text);
}

static void describe_short_fill(finding *found, const taint_source *source)
{
    finding_note(found, "only the first %" PRIu64 " of its %" PRIu64 " bytes are set",
                 source->set_bytes, source->all_bytes);
    finding_help(found, "whatever fills the array stops too soon. A copy or a memset counts in "
                        "bytes: multiply the number of elements by the size of one, which is not "
                        "sizeof the pointer. For a kernel, round the number of blocks up");
}

static void describe_load(finding *found, const launch *l, const taint_source *source, origin from)
{
    finding_label(found, source->where, "%s reads %s of %s, which nothing has set",
                  thread_name(l, from.thread).text, element_name(from.offset, source->size).text,
                  source->array.text);
    if (source->memory == REGION_SHARED && source->is_library_code)
        help_with_library_call(found, l);
    else if (source->memory == REGION_SHARED)
        finding_help(found,
                     "shared memory starts as garbage in every block: give each element that "
                     "is read a value, also in threads past the end of the input");
    else if (source->uploaded_at)
        finding_help(found, "malloc() and `new` do not clear memory: set every element of the "
                            "host's array before the upload, or take it from calloc()");
    else if (source->set_bytes)
        describe_short_fill(found, source);
    else
        finding_help(found,
                     "device memory starts as garbage. Before the launch, fill an input with "
                     "cudaMemcpy(), and give a total its first value, as with cudaMemset()");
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
    else if (source->is_product)
        describe_product(found, source);
    else if (source->memory == REGION_LOCAL)
        describe_local_load(c, found, l, source, from);
    else if (from.source)
        describe_load(found, l, source, from);
    else
        finding_help(found, "give every variable a value before its first use, on every path");
    finding_label(found, where, "it %s here, in %s", consequence,
                  thread_name(l, thread_number(w, lane)).text);
    if (source->uploaded_at)
        finding_label(found, source->uploaded_at, "this copies bytes that the host has not set");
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
    unset_note *note = r->notes[c->note];
    if (!note) return;
    note->set_words = 0;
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

unset_checker *unset_attach(finding_log *log, const source_reader *sources, machine *m)
{
    unset_checker *c = NEW(unset_checker);
    c->log = log;
    c->source_files = sources;
    c->note = machine_attach(m, (observer){.self = c,
                                           .launch_starting = launch_starting,
                                           .block_starting = block_starting,
                                           .region_ending = region_ending,
                                           .accessing = unset_accessing,
                                           .transferred = unset_transferred,
                                           .lanes_meeting = unset_meeting,
                                           .computing_tagged = unset_computing,
                                           .using_tagged = unset_using,
                                           .moving_fragment = unset_moving_fragment,
                                           .multiplying = unset_multiplying});
    return c;
}

void unset_destroy(unset_checker *checker)
{
    LIST_FREE(&checker->sources);
    table_free(&checker->source_numbers);
    free(checker);
}
