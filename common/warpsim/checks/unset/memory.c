/**
 * @file memory.c
 * @brief Unset values in memory: a bit for each byte.
 */
#include "warpsim/checks/unset/taint.h"
#include "warpsim/isa/values.h"

static void *grown(void *bytes, size_t old_size, size_t size, int fill)
{
    bytes = must_have(realloc(bytes, size));
    memset((char *)bytes + old_size, fill, size - old_size);
    return bytes;
}

/// A warp's stacks grow, and so must their note.
static unset_note *make_or_grow_note(const unset_checker *c, region *r)
{
    unset_note *note = r->notes[c->note];
    const size_t old_words = note ? bitmap_words(note->size) : 0;
    if (!note) note = r->notes[c->note] = NEW(unset_note);
    note->unset = grown(note->unset, old_words * sizeof(bitmap),
                        bitmap_words(r->size) * sizeof(bitmap), 0xff);
    if (note->origins)
        note->origins = grown(note->origins, (note->size / 4 + 1) * sizeof(origin),
                              (r->size / 4 + 1) * sizeof(origin), 0);
    note->size = r->size;
    return note;
}

unset_note *unset_note_of(const unset_checker *c, region *r)
{
    unset_note *note = r->notes[c->note];
    return note && note->size == r->size ? note : make_or_grow_note(c, r);
}

static void mark_unset(unset_note *note, uint64_t offset, uint64_t size)
{
    bitmap_range(note->unset, offset, size, BITS_SET);
    note->set_words = MIN(note->set_words, offset / 64);
}

uint64_t unset_byte_count(const unset_checker *checker, region *r, uint64_t offset, uint64_t size)
{
    return starts_unset(r)
               ? bitmap_range(unset_note_of(checker, r)->unset, offset, size, BITS_COUNT)
               : 0;
}

void unset_mark_set(const unset_checker *checker, region *r, uint64_t offset, uint64_t size)
{
    if (!starts_unset(r)) return;
    unset_note *note = unset_note_of(checker, r);
    bitmap_range(note->unset, offset, size, BITS_CLEAR);
    if (offset <= 64 * note->set_words)
        note->set_words = MAX(note->set_words, (offset + size) / 64);
}

void unset_mark_uploaded(const unset_checker *checker, region *r, uint64_t offset, uint64_t size,
                         site *upload)
{
    if (!starts_unset(r)) return;
    unset_note *note = unset_note_of(checker, r);
    mark_unset(note, offset, size);
    note->uploaded_at = upload;
}

taint read_taint(const unset_note *note, const memory_access *a, unsigned source, unsigned lane,
                 uint32_t offset, unsigned size)
{
    const uint64_t bytes = bitmap_get(note->unset, offset, size);
    if (!bytes) return (taint){0};
    const uint32_t in_array = a->offsets[lane] - (a->array ? a->array->offset : 0);
    taint t = {0, {source, false, thread_number(a->warp, lane), in_array}};
    for (unsigned i = 0; i < size; i++) t.bits |= (bytes >> i & 1) * 0xff << 8 * i;
    t.bits = extend(t.bits, a->step->form.type);
    const origin stored =
        note->origins ? note->origins[(offset + __builtin_ctzll(bytes)) / 4] : (origin){0};
    if (stored.source || stored.is_computed) t.from = stored;
    return t;
}

/// A copied byte with some bits set holds bit-fields, whose set ones must not be taken for unset.
static void write_taint(unset_note *note, const region *r, uint32_t offset, unsigned size, taint t)
{
    if (!note->origins && !region_is_global(r))
        note->origins = NEW_ARRAY(origin, note->size / 4 + 1);
    for (unsigned i = 0; i < size; i++) {
        const uint8_t byte = t.bits >> 8 * i;
        if (t.from.is_computed ? !byte : byte != 0xff) continue;
        mark_unset(note, offset + i, 1);
        if (note->origins) note->origins[(offset + i) / 4] = t.from;
    }
}

/// Any channel of a texel may go into any result, so only a texel with nothing set counts.
static void fetch_unset(unset_checker *c, const unset_note *note, const memory_access *a)
{
    FOR_EACH_LANE (lane, a->lanes) {
        if (bitmap_get(note->unset, a->offsets[lane], a->size) != (1U << a->size) - 1) continue;
        taint t = read_taint(note, a, source_number(c, a->where, a), lane, a->offsets[lane], 1);
        t.bits = UINT32_MAX;
        for (unsigned i = 0; i < a->step->out_count; i++)
            taint_put(c, a->warp, a->step->out[i], lane, t);
    }
}

/// CUB's scans look back at the sums of earlier blocks, and also work on those that are not ready.
/// They throw these results away.
static bool is_librarys_look_back(const memory_access *a)
{
    const ptx_form *form = &a->step->form;
    return a->warp->launch->code->from_library && a->where->in_library &&
           region_is_global(a->region) &&
           (form->flags & (FLAG_ATOMIC | FLAG_VOLATILE) || form_has(form, "cg"));
}

static void load_unset(unset_checker *c, const unset_note *note, const memory_access *a)
{
    if (a->step->form.role == ROLE_TEXTURE) {
        fetch_unset(c, note, a);
        return;
    }
    if (is_librarys_look_back(a)) return;
    const unsigned source = source_number(c, a->where, a), size = type_size(a->step->form.type);
    FOR_EACH_LANE (lane, a->lanes)
        for (unsigned i = 0; i < a->step->out_count; i++)
            taint_put(c, a->warp, a->step->out[i], lane,
                      read_taint(note, a, source, lane, a->offsets[lane] + i * size, size));
}

void store_taint(const unset_checker *c, const memory_access *a, unsigned lane, uint32_t offset,
                 unsigned size, taint t)
{
    if (!(t.bits &= bits_of_size(size))) return;
    if (region_is_global(a->region) && t.from.is_computed)
        report_unset(c, a->warp, lane, a->where, t.from, "reaches global memory");
    else if (starts_unset(a->region))
        write_taint(unset_note_of(c, a->region), a->region, offset, size, t);
}

static void store_unset(const unset_checker *c, const memory_access *a, lane_mask lanes)
{
    const unsigned size = type_size(a->step->form.type);
    FOR_EACH_LANE (lane, lanes)
        for (unsigned i = 0; i < a->step->form.vector; i++)
            store_taint(c, a, lane, a->offsets[lane] + i * size, size,
                        taint_of(c, a->warp, a->step->in[1 + i], lane));
}

/// One element of an atomic, which has several only if it works on a vector.
static void update_unset(unset_checker *c, unset_note *note, const memory_access *a,
                         unsigned element)
{
    const instruction *step = a->step;
    const unsigned source = source_number(c, a->where, a), size = type_size(step->form.type);
    const unsigned last_input = step->form.mode == MODE_CAS ? 2 : 1 + element;
    FOR_EACH_LANE (lane, a->lanes) {
        const uint32_t offset = a->offsets[lane] + element * size;
        const taint old = note ? read_taint(note, a, source, lane, offset, size) : (taint){0};
        taint result = step->form.mode == MODE_EXCH ? (taint){0} : old;
        for (unsigned i = 1 + element; i <= last_input && !result.bits; i++) {
            result = taint_of(c, a->warp, step->in[i], lane);
            result.bits &= bits_of_size(size);
        }
        if (note) bitmap_range(note->unset, offset, size, BITS_CLEAR);
        result.from.is_computed = true;
        if (result.bits && region_is_global(a->region)) {
            report_unset(c, a->warp, lane, a->where, result.from, "goes into an atomic");
            continue;
        }
        if (result.bits && note) write_taint(note, a->region, offset, size, result);
        if (element < step->out_count) taint_put(c, a->warp, step->out[element], lane, old);
    }
}

/// An asynchronous copy moves its bytes past the registers, unset ones too.
static void follow_copy(unset_checker *c, unset_note *note, const memory_access *a)
{
    FOR_EACH_LANE (lane, a->lanes) {
        if (a->kind == ACCESS_LOAD) {
            c->in_transit[lane] = note ? bitmap_get(note->unset, a->offsets[lane], a->size) : 0;
        } else if (a->kind == ACCESS_STORE && note) {
            bitmap_range(note->unset, a->offsets[lane], a->size, BITS_CLEAR);
            for (; c->in_transit[lane]; c->in_transit[lane] &= c->in_transit[lane] - 1) {
                const unsigned byte = __builtin_ctz(c->in_transit[lane]);
                if (byte < a->size) mark_unset(note, a->offsets[lane] + byte, 1);
            }
        }
    }
}

VECTORISED static void follow_access(unset_checker *c, const memory_access *a)
{
    unset_note *note = starts_unset(a->region) ? unset_note_of(c, a->region) : NULL;
    if (form_copies(&a->step->form)) {
        follow_copy(c, note, a);
        return;
    }
    // A matrix's values are followed later, once it is known which lane has which.
    const isa_role role = a->step->form.role;
    if (a->kind == ACCESS_LOAD) {
        if (!note || !bitmap_access(note->unset, a, BITS_TEST)) return;
        c->fragment_has_unset |= role == ROLE_MATRIX_MOVE;
        if (role != ROLE_MATRIX_MOVE && role != ROLE_MATRIX_PRODUCT) load_unset(c, note, a);
        return;
    }
    lane_mask tagged = 0;
    for (unsigned i = 1; i < a->step->in_count; i++)
        tagged |= *warp_tags(a->warp, a->step->in[i]) & a->lanes;
    if (a->kind == ACCESS_STORE) {
        if (note) bitmap_access(note->unset, a, BITS_CLEAR);
        if (tagged && role != ROLE_MATRIX_MOVE) store_unset(c, a, tagged);
    } else if (tagged || (note && bitmap_access(note->unset, a, BITS_TEST))) {
        for (unsigned i = 0; i < a->step->form.vector; i++) update_unset(c, note, a, i);
    }
}

/// A few words at a time, so that an array which is often unset again costs no long search.
INLINE void extend_set_start(unset_note *note)
{
    enum { WORDS_AT_A_TIME = 8 };
    const uint64_t end = MIN(note->set_words + WORDS_AT_A_TIME, note->size / 64);
    while (note->set_words < end && !note->unset[note->set_words]) note->set_words++;
}

RARE void follow_plain(unset_checker *c, unset_note *note, const memory_access *a)
{
    const bool is_up_to_date = note->size == a->region->size;
    if (is_up_to_date && a->kind == ACCESS_STORE && a->is_dense) {
        bitmap_hull(note->unset, a->hull, BITS_CLEAR);
        return;
    }
    extend_set_start(note);
    if (!is_up_to_date || !hull_is_clear(note->unset, a->hull)) follow_access(c, a);
}

void unset_accessing(void *self, const memory_access *a)
{
    unset_checker *c = self;
    unset_note *note = a->region->notes[c->note];
    const bool may_store_unset = a->warp->may_have_tags && a->kind == ACCESS_STORE;
    if (!note || !a->is_plain || may_store_unset)
        follow_access(c, a);
    else if (a->hull.end > 64 * note->set_words)
        follow_plain(c, note, a);
}

void unset_transferred(void *self, const transfer *copy)
{
    if (!copy->to || !starts_unset(copy->to)) return;
    if (!copy->from || !unset_byte_count(self, copy->from, copy->from_offset, copy->size)) {
        unset_mark_set(self, copy->to, copy->to_offset, copy->size);
        return;
    }
    unset_note *to = unset_note_of(self, copy->to);
    to->set_words = MIN(to->set_words, copy->to_offset / 64);
    const bitmap *from = unset_note_of(self, copy->from)->unset;
    for (uint64_t i = 0; i < copy->size; i++)
        bitmap_range(to->unset, copy->to_offset + i, 1,
                     bitmap_get(from, copy->from_offset + i, 1) ? BITS_SET : BITS_CLEAR);
}
