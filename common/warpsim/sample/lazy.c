#include "warpsim/sample/lazy.h"

#include <sys/mman.h>

enum { CHUNK_BYTES = 128, WORD_BYTES = 4 };

typedef struct {
    uint32_t stamp; /**< 0 until it is made; then one more than the launch that last stored. */
    uint32_t words; /**< Those that this launch stored. */
} chunk;

/// Byte `i` of the region, from `start` to `end`, is byte `i + shift` of the rule.
typedef struct {
    uint64_t start, end, shift;
    array_contents rule;
} layer;

typedef struct {
    chunk *chunks;
    LIST(uint32_t) made;
    LIST(layer) layers;   /**< Later ones lie on top. Their ends are those of chunks. */
    uint32_t stamp;       /**< The highest of the chunks'; 0 if it has only been read. */
    uint32_t holes_stamp; /**< Words stored before this are holes, as are those never stored. */
    uint32_t read_stamp;  /**< Of the last launch that read it. */
} backing;

static uint64_t table_bytes(const region *r)
{
    return (r->size / CHUNK_BYTES + 1) * sizeof(chunk);
}

static uint32_t stamp_now(const lazy_memory *lazy)
{
    return lazy->launches + 1;
}

static backing *backing_of(const lazy_memory *lazy, region *r)
{
    if (r->notes[lazy->note]) return r->notes[lazy->note];
    backing *b = r->notes[lazy->note] = NEW(backing);
    b->chunks = r->is_mapped ? must_have(zeros_map(table_bytes(r))) : allocate(table_bytes(r), 1);
    return b;
}

static void apply(const array_contents *rule, uint64_t offset, uint64_t size, uint8_t *to)
{
    if (rule->make)
        rule->make(rule, offset, size, to);
    else
        memset(to, (uint8_t)rule->variant, size);
}

static void make_chunk(lazy_memory *lazy, region *r, backing *b, uint32_t number)
{
    const uint64_t start = (uint64_t)number * CHUNK_BYTES;
    b->chunks[number] = (chunk){.stamp = 1};
    LIST_PUSH(&b->made, number);
    lazy->chunks_made++;
    for (size_t i = b->layers.count; i-- > 0;) {
        const layer *top = &b->layers.items[i];
        if (start < top->start || start >= top->end) continue;
        apply(&top->rule, start + top->shift, MIN(CHUNK_BYTES, r->size - start), r->bytes + start);
        return;
    }
}

/// The words of one chunk that a range of bytes reaches.
INLINE uint32_t words_within(uint64_t number, uint64_t start, uint64_t end)
{
    const uint64_t base = number * CHUNK_BYTES;
    const unsigned first = (MAX(start, base) - base) / WORD_BYTES,
                   last = (MIN(end - base, CHUNK_BYTES) - 1) / WORD_BYTES;
    return (UINT32_MAX << first) & (UINT32_MAX >> (31 - last));
}

INLINE void touch(lazy_memory *lazy, region *r, backing *b, uint64_t start, uint64_t end,
                  bool stores)
{
    for (uint64_t number = start / CHUNK_BYTES; number * CHUNK_BYTES < end; number++) {
        chunk *c = &b->chunks[number];
        if (!c->stamp) make_chunk(lazy, r, b, number);
        if (!stores) continue;
        b->stamp = stamp_now(lazy);
        *c = (chunk){b->stamp,
                     (c->stamp == b->stamp ? c->words : 0) | words_within(number, start, end)};
    }
}

static void forget_chunks(backing *b, uint64_t start, uint64_t end)
{
    size_t kept = 0;
    LIST_EACH (number, &b->made) {
        const uint64_t at = (uint64_t)*number * CHUNK_BYTES;
        if (at >= start && at < end)
            b->chunks[*number] = (chunk){0};
        else
            b->made.items[kept++] = *number;
    }
    b->made.count = kept;
}

void lazy_make(lazy_memory *lazy, region *r, uint64_t offset, uint64_t size, bool to_write)
{
    if (!size) return;
    touch(lazy, r, backing_of(lazy, r), offset, offset + size, to_write);
}

static void accessing(void *self, const memory_access *a)
{
    if (!region_is_global(a->region)) return;
    const bool stores = a->kind != ACCESS_LOAD;
    backing *b = backing_of(self, a->region);
    if (a->kind != ACCESS_STORE) b->read_stamp = stamp_now(self);
    if (a->is_dense) {
        const uint64_t start = a->offsets[first_lane(a->lanes)];
        touch(self, a->region, b, start, start + (uint64_t)lane_count(a->lanes) * a->size, stores);
        return;
    }
    FOR_EACH_LANE (lane, a->lanes)
        touch(self, a->region, b, a->offsets[lane], (uint64_t)a->offsets[lane] + a->size, stores);
}

/// The whole chunks of a range, as a layer. A region's last chunk may be short.
static layer whole_chunks(const region *r, uint64_t offset, uint64_t size)
{
    const uint64_t start = MIN(ROUND_UP(offset, CHUNK_BYTES), offset + size), end = offset + size;
    return (layer){start, end == r->size ? end : MAX(start, end - end % CHUNK_BYTES), 0, {0}};
}

static void lay(backing *b, layer top)
{
    if (top.start >= top.end) return;
    size_t kept = 0;
    LIST_EACH (below, &b->layers)
        if (below->start < top.start || below->end > top.end) b->layers.items[kept++] = *below;
    b->layers.count = kept;
    LIST_PUSH(&b->layers, top);
    forget_chunks(b, top.start, top.end);
}

static void set_now(lazy_memory *lazy, region *r, uint64_t start, uint64_t end, const layer *from)
{
    lazy_make(lazy, r, start, end - start, true);
    if (start < end) apply(&from->rule, start + from->shift, end - start, r->bytes + start);
}

void lazy_set(lazy_memory *lazy, region *r, uint64_t offset, uint64_t size, array_contents rule)
{
    backing *b = backing_of(lazy, r);
    layer top = whole_chunks(r, offset, size);
    top.shift = -offset;
    top.rule = rule;
    lay(b, top);
    set_now(lazy, r, offset, top.start, &top);
    set_now(lazy, r, top.end, offset + size, &top);
    b->holes_stamp = 0;
}

/// Copies the part of a transfer that lands between @p start and @p end.
static void copy_now(lazy_memory *lazy, const transfer *copy, int64_t start, int64_t end)
{
    start = MAX(start, (int64_t)copy->to_offset);
    end = MIN(end, (int64_t)(copy->to_offset + copy->size));
    if (start >= end) return;
    const uint64_t from = start - copy->to_offset + copy->from_offset;
    lazy_make(lazy, copy->from, from, end - start, false);
    lazy_make(lazy, copy->to, start, end - start, true);
    memcpy(copy->to->bytes + start, copy->from->bytes + from, end - start);
}

/// Where the source has a layer's end, the destination may be in the middle of a chunk.
static void copy_layer(lazy_memory *lazy, const transfer *copy, const layer *from)
{
    const int64_t shift = (int64_t)(copy->from_offset - copy->to_offset);
    const int64_t start = MAX((int64_t)from->start - shift, (int64_t)copy->to_offset),
                  end = MIN((int64_t)from->end - shift, (int64_t)(copy->to_offset + copy->size));
    if (start >= end) return;
    layer top = whole_chunks(copy->to, start, end - start);
    top.shift = from->shift + shift;
    top.rule = from->rule;
    lay(backing_of(lazy, copy->to), top);
    copy_now(lazy, copy, start, (int64_t)top.start);
    copy_now(lazy, copy, (int64_t)top.end, end);
}

void lazy_copy(lazy_memory *lazy, const transfer *copy)
{
    const backing *from = backing_of(lazy, copy->from);
    copy_layer(lazy, copy, &(layer){.end = copy->from->size});
    LIST_EACH (each, &from->layers) copy_layer(lazy, copy, each);
    for (size_t i = 0; i < from->made.count; i++) {
        const int64_t number = from->made.items[i];
        const int64_t start = number * CHUNK_BYTES + (int64_t)(copy->to_offset - copy->from_offset);
        if (from->chunks[number].words) copy_now(lazy, copy, start, start + CHUNK_BYTES);
    }
    backing_of(lazy, copy->to)->holes_stamp = 0;
}

bool lazy_was_written(const lazy_memory *lazy, const region *r)
{
    const backing *b = r->notes[lazy->note];
    return b && b->stamp == stamp_now(lazy);
}

bool lazy_stored_values(const lazy_memory *lazy, const region *r, uint64_t start, uint64_t end)
{
    enum { ALL_BUT_SIGNS = 0x7fff7fff }; // Of a float, or of two halves.
    if (!lazy_was_written(lazy, r)) return false;
    const backing *b = r->notes[lazy->note];
    LIST_EACH (number, &b->made) {
        const uint64_t base = (uint64_t)*number * CHUNK_BYTES;
        if (base < start || base + CHUNK_BYTES > end) continue;
        const uint32_t *words = (const uint32_t *)(r->bytes + base);
        FOR_EACH_LANE (word, b->chunks[*number].words)
            if (words[word] & ALL_BUT_SIGNS) return true;
    }
    return false;
}

uint64_t lazy_written_start(const lazy_memory *lazy, const region *r)
{
    const backing *b = r->notes[lazy->note];
    uint64_t bytes = 0;
    for (const chunk *c = b->chunks; bytes < r->size && c->stamp == stamp_now(lazy); c++) {
        bytes += WORD_BYTES * (uint64_t)__builtin_ctzll(~(uint64_t)c->words);
        if (c->words != UINT32_MAX) break;
    }
    return MIN(bytes, r->size);
}

static void clear_between_stores(region *r, const backing *b)
{
    uint64_t start = UINT64_MAX, end = 0;
    LIST_EACH (number, &b->made) {
        const chunk *c = &b->chunks[*number];
        const uint64_t base = (uint64_t)*number * CHUNK_BYTES;
        if (c->stamp != b->stamp) continue;
        start = MIN(start, base + WORD_BYTES * __builtin_ctz(c->words));
        end = MAX(end, base + WORD_BYTES * (31 - __builtin_clz(c->words)));
    }
    LIST_EACH (number, &b->made) {
        const chunk *c = &b->chunks[*number];
        FOR_EACH_LANE (word, c->stamp == b->stamp ? ~c->words : c->words ? UINT32_MAX : 0) {
            const uint64_t at = (uint64_t)*number * CHUNK_BYTES + word * WORD_BYTES;
            if (at > start && at < end) memset(r->bytes + at, 0, WORD_BYTES);
        }
    }
}

void lazy_leave_holes(const lazy_memory *lazy, region *r)
{
    backing *b = backing_of(lazy, r);
    b->holes_stamp = stamp_now(lazy);
    if (b->read_stamp != b->holes_stamp) clear_between_stores(r, b);
}

bool lazy_has_holes(const lazy_memory *lazy, const region *r)
{
    const backing *b = r->notes[lazy->note];
    return b && b->holes_stamp;
}

lane_mask lazy_reads_hole(const lazy_memory *lazy, const memory_access *a)
{
    if (!lazy_has_holes(lazy, a->region) || a->kind != ACCESS_LOAD) return 0;
    const backing *b = a->region->notes[lazy->note];
    lane_mask lanes = 0;
    FOR_EACH_LANE (lane, a->lanes) {
        const chunk *c = &b->chunks[a->offsets[lane] / CHUNK_BYTES];
        const unsigned word = a->offsets[lane] % CHUNK_BYTES / WORD_BYTES;
        // A later store hides which other words of its chunk were made.
        if (c->stamp < b->holes_stamp || (c->stamp == b->holes_stamp && !(c->words >> word & 1)))
            lanes |= lane_bit(lane);
    }
    return lanes;
}

hole_bounds lazy_hole_bounds(const lazy_memory *lazy, const region *r, uint64_t hole)
{
    const backing *b = r->notes[lazy->note];
    hole_bounds bounds = {UINT64_MAX, 0};
    LIST_EACH (number, &b->made) {
        const chunk *c = &b->chunks[*number];
        const uint64_t start = (uint64_t)*number * CHUNK_BYTES;
        if (c->stamp < b->holes_stamp || !c->words) continue;
        bounds.end = MAX(bounds.end, start + CHUNK_BYTES);
        if (start > hole && c->words == UINT32_MAX) bounds.next = MIN(bounds.next, start);
    }
    bounds.next = MIN(bounds.next, bounds.end);
    return bounds;
}

static void launch_starting(void *self, const launch *l)
{
    // No value counts as unset here, and a tagged one would slow the machine down.
    memset(l->first_tags, 0, l->code->rows * sizeof *l->first_tags);
    ((lazy_memory *)self)->launches++;
}

static void region_ending(void *self, region *r)
{
    backing *b = r->notes[((lazy_memory *)self)->note];
    if (!b) return;
    if (r->is_mapped)
        munmap(b->chunks, table_bytes(r));
    else
        free(b->chunks);
    LIST_FREE(&b->made);
    LIST_FREE(&b->layers);
    free(b);
}

void lazy_attach(lazy_memory *lazy, machine *m)
{
    m->memory.is_lazy = true;
    lazy->note = machine_attach(m, (observer){.self = lazy,
                                              .launch_starting = launch_starting,
                                              .accessing = accessing,
                                              .region_ending = region_ending});
}
