/**
 * @file record.c
 * @brief Records every access, and passes to judge.c the few that are not plainly in order.
 */
#include "warpsim/checks/race/checker.h"

/// Times that tell, with no search, that a record is in order for the running block.
typedef struct {
    record own;     /**< From here on, records are this block's. */
    record settled; /**< Those before here are behind a barrier. */
} horizon;

INLINE bool plainly_before(record earlier, record mine, horizon h)
{
    const bool same_thread = !((earlier ^ mine) & (RECORD_THREAD | RECORD_WIDTH));
    return (earlier == 0) | ((earlier >= h.own) & ((earlier < h.settled) | same_thread));
}

INLINE bool alike(record earlier, record mine)
{
    return !((earlier ^ mine) & (RECORD_ATOMIC | RECORD_NARROW));
}

/// Reads never race with reads, nor atomics with atomics whose scopes include each other.
INLINE bool plainly_agree(record earlier, record mine, horizon h)
{
    const bool same_kind = !((earlier ^ mine) & RECORD_ATOMIC);
    const bool both_wide = !((earlier | mine) & RECORD_NARROW);
    return same_kind & (both_wide | (earlier >= h.own));
}

INLINE bool plainly_safe(const cell *c, record mine, bool stores, horizon h)
{
    bool safe = plainly_before(c->write, mine, h);
    if (!stores && !((c->others[0] | c->others[1] | mine) & RECORD_ATOMIC)) return safe;
    for (int i = 0; i < 2; i++)
        safe &= (!stores & plainly_agree(c->others[i], mine, h)) |
                plainly_before(c->others[i], mine, h);
    return safe;
}

/// Keeps the oldest access that is still unordered, and a read beside an atomic where it can.
INLINE void remember(cell *c, record mine, bool stores, horizon h)
{
    if (stores) {
        *c = (cell){mine, {0, 0}};
        return;
    }
    const record first = c->others[0], second = c->others[1];
    const bool second_is_worth_more = second && !alike(second, mine);
    const bool replaces_first =
        !first ||
        ((alike(first, mine) || second_is_worth_more) &&
         (plainly_before(first, mine, h) || (second_is_worth_more && alike(first, mine))));
    c->others[!replaces_first] = mine;
}

INLINE void record_lanes(race_checker *c, shadow *s, const memory_access *a, lane_mask lanes,
                         record first_thread, bool stores, horizon h)
{
    FOR_EACH_LANE (lane, lanes) {
        const cell_span span = shadow_cells(s, a->offsets[lane], a->size);
        for (cell *at = span.first; at < span.end; at++) {
            record mine = first_thread + lane;
            if (!plainly_safe(at, mine, stores, h)) mine = judge(c, a, lane, at, mine);
            remember(at, mine, stores, h);
        }
    }
}

/// Records the sectors that a dense access covers whole. Returns the lanes that are left.
INLINE lane_mask record_sectors(shadow *s, const memory_access *a, record first_thread, bool stores,
                                horizon h)
{
    const unsigned width = __builtin_ctz(a->size), per_sector = SECTOR_BYTES >> width;
    const unsigned first = first_lane(a->lanes), end = first + lane_count(a->lanes);
    const lane_mask sector_lanes = ALL_LANES >> (WARP_SIZE - per_sector);
    unsigned lane = first + (-a->offsets[first] % SECTOR_BYTES >> width);
    sector *whole = &s->sectors[(a->offsets[first] + SECTOR_BYTES - 1) >> SECTOR_SHIFT];
    lane_mask left = a->lanes;
    for (; lane + per_sector <= end; lane += per_sector, whole++) {
        const record mine = (first_thread + lane) | width << RECORD_WIDTH_SHIFT;
        if (whole->split.mark == SECTOR_IS_SPLIT || !plainly_safe(&whole->whole, mine, stores, h))
            continue;
        remember(&whole->whole, mine, stores, h);
        left &= ~(sector_lanes << lane);
    }
    return left;
}

INLINE void record_access(race_checker *c, shadow *s, const memory_access *a, record first_thread,
                          bool stores, horizon h)
{
    const lane_mask left = a->is_dense ? record_sectors(s, a, first_thread, stores, h) : a->lanes;
    if (left) record_lanes(c, s, a, left, first_thread, stores, h);
}

static unsigned add_place(race_checker *c, const memory_access *a)
{
    const uintptr_t key[] = {(uintptr_t)a->step, (uintptr_t)a->where, a->kind};
    uint64_t *number = table_at(&c->place_numbers, key, sizeof key);
    if (!*number && c->places.count < MAX_PLACES) {
        *number = c->places.count;
        LIST_PUSH(&c->places, (access_place){.step = a->step, .where = a->where, .kind = a->kind});
    }
    return *number;
}

INLINE unsigned place_number(race_checker *c, const memory_access *a)
{
    uint16_t *last = &c->place_at[a->warp->running.pc];
    if (c->places.items[*last].where != a->where) *last = add_place(c, a);
    return *last;
}

static race_note *start_global_note(race_checker *c, region *r)
{
    race_note *note = r->notes[c->note] = NEW(race_note);
    shadow_start(&note->accesses, r->size);
    if (r->kind == REGION_HEAP)
        c->touched_heap = true;
    else
        LIST_PUSH(&c->touched, r);
    return note;
}

/// What earlier blocks left in a shared region's records is before this block's first barrier time.
INLINE horizon horizon_for(const race_checker *c, const region *r)
{
    const record own = r->kind == REGION_SHARED ? 0 : LIST_LAST(&c->order.slices).start;
    return (horizon){own, c->block->order.barrier_time};
}

INLINE record first_record(race_checker *c, const memory_access *a)
{
    return c->order.now | (record)place_number(c, a) << RECORD_PLACE_SHIFT |
           thread_number(a->warp, 0);
}

static record flags_of_strong(race_checker *c, const memory_access *a, record mine)
{
    if (!(a->step->form.flags & FLAG_ATOMIC)) {
        const unsigned thread = thread_number(a->warp, first_lane(a->lanes));
        const bool signals = a->kind == ACCESS_STORE && order_has_fenced(&c->block->order, thread);
        return signals ? RECORD_SIGNAL : 0;
    }
    // Atomicity does not help a read whose answer is out of date by the time that it is used.
    if (a->step->out_count && habits_of(c, a, mine)->goes_stale) return 0;
    const bool is_narrow = scope_of(a->step) == SCOPE_BLOCK && a->region->kind != REGION_SHARED;
    return is_narrow ? RECORD_ATOMIC | RECORD_NARROW : RECORD_ATOMIC;
}

/// An atomic or volatile access is recorded like any other, and may also order other accesses.
static void record_strong(race_checker *c, shadow *s, const memory_access *a)
{
    block_order *b = &c->block->order;
    const unsigned flags = a->step->form.flags;
    record mine = first_record(c, a);
    if (flags & FLAG_RELEASE) order_release(&c->order, b, a->warp, a->lanes, scope_of(a->step));
    order_communicate(&c->order, b, a);
    mine |= flags_of_strong(c, a, mine);
    if (a->step->out_count)
        judge_wait(c, a, shadow_cell(s, a->offsets[first_lane(a->lanes)]), mine);
    record_access(c, s, a, mine, a->kind == ACCESS_STORE && !(flags & FLAG_ATOMIC),
                  horizon_for(c, a->region));
    if (a->kind != ACCESS_LOAD) locks_follow(&c->locks, &c->block->locks, &c->order, a);
    if (flags & FLAG_ACQUIRE) race_acquire(c, a->warp, a->lanes, scope_of(a->step));
}

/// A copy reads, writes and perhaps counts on an mbarrier, so its instruction has several places.
static void record_copy(race_checker *c, shadow *s, const memory_access *a)
{
    if (a->kind == ACCESS_ATOMIC) return;
    const record mine =
        c->order.now | (record)add_place(c, a) << RECORD_PLACE_SHIFT | thread_number(a->warp, 0);
    const bool stores = a->kind == ACCESS_STORE;
    const horizon h = horizon_for(c, a->region);
    if (a->step->form.role == ROLE_COPY) {
        record_access(c, s, a, mine, stores, h);
    } else {
        // Every part of a bulk copy is the work of the one lane that started it.
        memory_access part = *a;
        const unsigned issuer = a->warp->bulk_issuer;
        part.lanes = lane_bit(issuer);
        FOR_EACH_LANE (lane, a->lanes) {
            part.offsets[issuer] = a->offsets[lane];
            record_lanes(c, s, &part, part.lanes, mine, stores, h);
        }
    }
    if (stores && a->region->kind == REGION_SHARED) copies_start(&c->block->copies, s, a, mine);
}

VECTORISED void race_accessing(void *self, const memory_access *a)
{
    race_checker *c = self;
    if (a->region->kind != REGION_SHARED && !region_is_global(a->region)) return;
    race_note *note = a->region->notes[c->note];
    if (!note) note = start_global_note(c, a->region);
    shadow *s = &note->accesses;
    if (a->step->form.flags & (FLAG_ATOMIC | FLAG_VOLATILE))
        record_strong(c, s, a);
    else if (form_copies(&a->step->form))
        record_copy(c, s, a);
    else if (a->kind == ACCESS_STORE)
        record_access(c, s, a, first_record(c, a), true, horizon_for(c, a->region));
    else
        record_access(c, s, a, first_record(c, a), false, horizon_for(c, a->region));
}
