/**
 * @file record.c
 * @brief Records every access, and passes to judge.c the few that are not plainly in order.
 */
#include "warpsim/checks/race/checker.h"
#include "warpsim/checks/runs.h"

/// Times that tell, with no search, that a record is in order for the running block.
typedef struct {
    record own;     /**< From here on, records are this block's. */
    record settled; /**< Those before here are behind a barrier. */
    record mark;    /**< RECORD_ASYNC for the access in hand, or 0. */
} horizon;

INLINE bool plainly_before(record earlier, record mine, horizon h)
{
    const bool same_thread = !((earlier ^ mine) & (RECORD_THREAD | RECORD_WIDTH | RECORD_ASYNC));
    return earlier < h.settled ? (earlier >= h.own) | (earlier == 0)
                               : same_thread && earlier >= h.own;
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
    // The second is filled only after the first.
    for (int i = 0; i < 2 && c->others[i]; i++)
        safe &= (!stores & plainly_agree(c->others[i], mine, h)) |
                plainly_before(c->others[i], mine, h);
    return safe;
}

/// What fences hand over is in order too. But where there are locks, judge() asks for more.
INLINE bool may_be_handed_over(const race_checker *c)
{
    return c->has_gates || (c->order.has_hand_overs && !c->locks.locks.count);
}

static bool is_safe_through_hand_overs(race_checker *c, const memory_access *a, const cell *at,
                                       record mine, bool stores, horizon h)
{
    if (!plainly_before(at->write, mine, h) && !is_handed_over(c, a, at->write)) return false;
    for (int i = 0; i < 2 && at->others[i]; i++) {
        const record other = at->others[i];
        const bool agrees = !stores && plainly_agree(other, mine, h);
        if (!agrees && !plainly_before(other, mine, h) && !is_handed_over(c, a, other))
            return false;
    }
    return true;
}

INLINE bool is_safe(race_checker *c, const memory_access *a, const cell *at, record mine,
                    bool stores, horizon h)
{
    return __builtin_expect(plainly_safe(at, mine, stores, h), 1) ||
           (may_be_handed_over(c) && is_safe_through_hand_overs(c, a, at, mine, stores, h));
}

/// Keeps the oldest access that is still unordered, and a read beside an atomic where it can.
INLINE void remember(cell *c, record mine, bool stores, horizon h)
{
    if (stores) {
        *c = (cell){mine | h.mark, {0, 0}};
        return;
    }
    const record first = c->others[0], second = c->others[1];
    if (!((first | second | mine) & (RECORD_ATOMIC | RECORD_NARROW))) {
        c->others[!plainly_before(first, mine, h)] = mine | h.mark;
        return;
    }
    const bool second_is_worth_more = second && !alike(second, mine);
    const bool replaces_first =
        !first ||
        ((alike(first, mine) || second_is_worth_more) &&
         (plainly_before(first, mine, h) || (second_is_worth_more && alike(first, mine))));
    c->others[!replaces_first] = mine | h.mark;
}

static void record_lane(race_checker *c, shadow *s, const memory_access *a, unsigned lane,
                        record first_thread, bool stores, const horizon *h)
{
    const cell_span span = shadow_cells(s, a->offsets[lane], a->size);
    for (cell *at = span.first; at < span.end; at++) {
        record mine = first_thread + lane;
        if (!is_safe(c, a, at, mine, stores, *h)) mine = judge(c, a, lane, at, mine);
        remember(at, mine, stores, *h);
    }
}

/// Nearly every lane finds one cell of its own size, and nothing to look into.
INLINE void record_lanes(race_checker *c, shadow *s, const memory_access *a, lane_mask lanes,
                         record first_thread, bool stores, horizon h)
{
    const sector *sectors = s->sectors;
    const unsigned width = __builtin_ctz(a->size);
    const horizon for_call = h; // So that h itself can stay in registers.
    for (; lanes; lanes &= lanes - 1) {
        const unsigned lane = first_lane(lanes);
        const uint32_t offset = a->offsets[lane];
        const sector *which = &sectors[offset >> SECTOR_SHIFT];
        if (which->split.mark == SECTOR_IS_SPLIT && which->split.shift == width) {
            cell *at = which->split.cells + (offset % SECTOR_BYTES >> width);
            if (__builtin_expect(plainly_safe(at, first_thread + lane, stores, h), 1)) {
                remember(at, first_thread + lane, stores, h);
                continue;
            }
        }
        record_lane(c, s, a, lane, first_thread, stores, &for_call);
    }
}

/// Records the sectors that a run of adjacent elements covers whole. Returns the lanes that are
/// left.
INLINE lane_mask record_sectors(race_checker *c, shadow *s, const memory_access *a, lane_mask run,
                                record first_thread, bool stores, horizon h)
{
    const unsigned width = __builtin_ctz(a->size), per_sector = SECTOR_BYTES >> width;
    const unsigned first = first_lane(run), end = first + lane_count(run);
    const lane_mask sector_lanes = ALL_LANES >> (WARP_SIZE - per_sector);
    unsigned lane = first + (-a->offsets[first] % SECTOR_BYTES >> width);
    for (; lane + per_sector <= end; lane += per_sector) {
        sector *whole = shadow_sector(s, a->offsets[lane]);
        const record mine = (first_thread + lane) | width << RECORD_WIDTH_SHIFT;
        if (whole->split.mark == SECTOR_IS_SPLIT || !is_safe(c, a, &whole->whole, mine, stores, h))
            continue;
        remember(&whole->whole, mine, stores, h);
        run &= ~(sector_lanes << lane);
    }
    return run;
}

/// Records a dense access a line at a time, for as long as it can. Returns the lanes that are left.
INLINE lane_mask record_lines(shadow *s, const memory_access *a, record first_thread, bool stores,
                              horizon h)
{
    if (a->lanes != ALL_LANES || a->offsets[0] % SHADOW_LINE || !s->lines) return a->lanes;
    const unsigned width = __builtin_ctz(a->size), per_line = SHADOW_LINE >> width;
    unsigned lane = 0;
    for (uint32_t line = a->offsets[0] >> LINE_SHIFT; lane + per_line <= WARP_SIZE;
         lane += per_line, line++) {
        if (s->line_states[line] == LINE_DIVIDED) break;
        const record mine = (first_thread + lane) | width << RECORD_WIDTH_SHIFT;
        cell *whole = shadow_line(s, line);
        if (!plainly_safe(whole, mine, stores, h)) break;
        remember(whole, mine, stores, h);
    }
    return lane < WARP_SIZE ? ALL_LANES << lane : 0;
}

INLINE void record_access(race_checker *c, shadow *s, const memory_access *a, record first_thread,
                          bool stores, horizon h)
{
    const lane_mask left =
        a->is_dense ? record_sectors(c, s, a, a->lanes, first_thread, stores, h) : a->lanes;
    record_lanes(c, s, a, left, first_thread, stores, h);
}

INLINE bool is_before_all_lanes(race_checker *c, const memory_access *a, record earlier, horizon h)
{
    return !earlier || (earlier >= h.own && earlier < h.settled) ||
           (may_be_handed_over(c) && is_handed_over(c, a, earlier));
}

/// Of lanes that read one element, those that leave a trace. If any thread may read it, they are
/// the first, the last, and the one that renews its own earlier read, with a spare for that one.
INLINE lane_mask readers_that_count(race_checker *c, shadow *s, const memory_access *a,
                                    lane_mask run, horizon h)
{
    const lane_mask last = lane_bit(first_lane(run) + lane_count(run) - 1);
    lane_mask counted = (run & -run) | last | last >> 1;
    const cell_span span = shadow_cells(s, a->offsets[first_lane(run)], a->size);
    for (const cell *at = span.first; at < span.end; at++) {
        if (!is_before_all_lanes(c, a, at->write, h)) return run;
        for (int i = 0; i < 2; i++)
            if (at->others[i] & RECORD_ATOMIC && !is_before_all_lanes(c, a, at->others[i], h))
                return run;
        counted |= lane_bit(at->others[0] % WARP_SIZE);
    }
    return run & counted;
}

/// A load or a store that is neither atomic nor volatile.
INLINE void record_plain(race_checker *c, shadow *s, const memory_access *a, record first_thread,
                         bool stores, horizon h)
{
    enum { FEW_RUNS = 4 };
    if (a->is_dense) {
        lane_mask left = record_lines(s, a, first_thread, stores, h);
        if (left) left = record_sectors(c, s, a, left, first_thread, stores, h);
        if (left) record_lanes(c, s, a, left, first_thread, stores, h);
        return;
    }
    if (!stores && a->hull.end - a->hull.start == a->size && lanes_are_adjacent(a->lanes)) {
        record_lanes(c, s, a, readers_that_count(c, s, a, a->lanes, h), first_thread, stores, h);
        return;
    }
    const lane_mask adjacent = lanes_that_follow(a, a->size);
    const bool is_in_rows = lane_count(a->lanes & ~adjacent) <= FEW_RUNS;
    const lane_mask repeats = is_in_rows || stores ? 0 : lanes_that_follow(a, 0);
    const bool is_repeated = repeats && lane_count(a->lanes & ~repeats) <= FEW_RUNS;
    for (lane_mask left = a->lanes, run; left; left &= ~run) {
        run = is_in_rows    ? first_run(left, adjacent)
              : is_repeated ? first_run(left, repeats)
                            : left;
        const lane_mask singly = is_in_rows ? record_sectors(c, s, a, run, first_thread, stores, h)
                                 : is_repeated ? readers_that_count(c, s, a, run, h)
                                               : run;
        record_lanes(c, s, a, singly, first_thread, stores, h);
    }
}

RARE unsigned add_place(race_checker *c, const memory_access *a)
{
    const uintptr_t key[] = {(uintptr_t)a->step, (uintptr_t)a->where, a->kind};
    uint64_t *number = table_at(&c->place_numbers, key, sizeof key);
    if (!*number && c->places.count < MAX_PLACES) {
        *number = c->places.count;
        const copy_queue queue = queue_of(&a->step->form);
        LIST_PUSH(&c->places,
                  (access_place){a->step, a->where, a->kind, queue, .is_examined = queue});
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
    const bool is_own = r->notes[c->note] == c->block;
    const record own = is_own ? c->block->visited_at : LIST_LAST(&c->order.slices).start;
    return (horizon){own, c->block->order.barrier_time, 0};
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
    const bool is_narrow = scope_of(c, a->step) == SCOPE_BLOCK && a->region->kind != REGION_SHARED;
    return is_narrow ? RECORD_ATOMIC | RECORD_NARROW : RECORD_ATOMIC;
}

/// An atomic or volatile access is recorded like any other, and may also order other accesses.
static void record_strong(race_checker *c, shadow *s, const memory_access *a)
{
    block_order *b = &c->block->order;
    const unsigned flags = a->step->form.flags;
    record mine = first_record(c, a);
    if (flags & FLAG_RELEASE) order_release(&c->order, b, a->warp, a->lanes, scope_of(c, a->step));
    order_communicate(&c->order, b, a);
    mine |= flags_of_strong(c, a, mine);
    if (a->step->out_count)
        judge_wait(c, a, shadow_cell(s, a->offsets[first_lane(a->lanes)]), mine);
    record_access(c, s, a, mine, a->kind == ACCESS_STORE && !(flags & FLAG_ATOMIC),
                  horizon_for(c, a->region));
    if (a->kind != ACCESS_LOAD) locks_follow(&c->locks, &c->block->locks, &c->order, a);
    if (flags & FLAG_ACQUIRE) race_acquire(c, a->warp, a->lanes, scope_of(c, a->step));
}

/// A copy reads, writes and perhaps counts on an mbarrier, so its instruction has several places.
static record first_of_copy(race_checker *c, const memory_access *a)
{
    return c->order.now | (record)add_place(c, a) << RECORD_PLACE_SHIFT | thread_number(a->warp, 0);
}

/// An mbarrier orders through its gate. Its word is recorded only to see that it was set up first.
static void record_mbarrier(race_checker *c, shadow *s, const memory_access *a)
{
    const bool sets_up = a->kind == ACCESS_STORE;
    const record mine = first_of_copy(c, a) | (sets_up ? 0 : RECORD_ATOMIC);
    record_lanes(c, s, a, a->lanes, mine, sets_up, horizon_for(c, a->region));
}

/// Bulk copies and `wgmma` reach shared memory by a way of their own, which a fence must open.
static void check_proxy_fence(race_checker *c, shadow *s, const memory_access *part, unsigned lane)
{
    const record write = shadow_cell(s, part->offsets[lane])->write;
    if (write & RECORD_ASYNC || write < MAX(c->proxy_fenced, c->block->order.started)) return;
    const bool is_copy = part->step->form.role == ROLE_BULK_COPY;
    report_race(c, part, lane, write, is_copy ? CAUSE_NO_PROXY_FENCE : CAUSE_NO_MATRIX_FENCE);
}

/// All lanes of @p a stand for parts of the work of one.
INLINE void record_bulk(race_checker *c, shadow *s, const memory_access *a, record first_thread,
                        bool stores, horizon h)
{
    const unsigned issuer = a->step->form.role == ROLE_BULK_COPY
                                ? a->warp->bulk_issuer
                                : first_lane(a->warp->running.lanes);
    const record whole_mine = (first_thread + issuer) | SECTOR_SHIFT << RECORD_WIDTH_SHIFT;
    const bool reads_shared = a->kind == ACCESS_LOAD && a->region->kind == REGION_SHARED;
    memory_access part = *a;
    part.lanes = lane_bit(issuer);
    for (lane_mask left = a->lanes; left; left &= left - 1) {
        const unsigned lane = first_lane(left);
        const uint32_t offset = part.offsets[issuer] = a->offsets[lane];
        sector *whole = shadow_sector(s, offset);
        const bool fills_sector = a->size == SECTOR_BYTES / 2 && left >> lane & 2 &&
                                  (offset ^ a->offsets[lane + 1]) == SECTOR_BYTES / 2;
        if (fills_sector && whole->split.mark != SECTOR_IS_SPLIT &&
            is_safe(c, &part, &whole->whole, whole_mine, stores, h)) {
            remember(&whole->whole, whole_mine, stores, h);
            left &= left - 1;
        } else {
            record_lanes(c, s, &part, part.lanes, first_thread, stores, h);
        }
        if (reads_shared) check_proxy_fence(c, s, &part, issuer);
    }
}

static void record_async(race_checker *c, shadow *s, const memory_access *a)
{
    const record mine = first_of_copy(c, a) | (a->kind == ACCESS_ATOMIC ? RECORD_ATOMIC : 0);
    horizon h = horizon_for(c, a->region);
    h.mark = RECORD_ASYNC;
    c->has_gates = true;
    if (a->step->form.role == ROLE_COPY)
        record_access(c, s, a, mine, a->kind == ACCESS_STORE, h);
    else
        record_bulk(c, s, a, mine, a->kind == ACCESS_STORE, h);
}

static void follow_visit(race_checker *c, const memory_access *a)
{
    const bool is_async = !a->warp->is_at_mbarrier && queue_of(&a->step->form);
    visit_block(c, a, first_of_copy(c, a) | (is_async ? RECORD_ASYNC : 0));
}

/// Returns false for an access that is to be recorded as a plain load or store.
VECTORISED static bool record_unusual(race_checker *c, race_note *note, const memory_access *a)
{
    if (a->region->kind == REGION_SHARED && note != c->block) follow_visit(c, a);
    if (a->warp->is_at_mbarrier)
        record_mbarrier(c, &note->accesses, a);
    else if (a->step->form.flags & (FLAG_ATOMIC | FLAG_VOLATILE) && !form_copies(&a->step->form))
        record_strong(c, &note->accesses, a);
    else if (queue_of(&a->step->form))
        record_async(c, &note->accesses, a);
    else
        return false;
    return true;
}

VECTORISED static void record_in_shadow(race_checker *c, shadow *s, const memory_access *a,
                                        record first_thread)
{
    const horizon h = horizon_for(c, a->region);
    if (a->kind == ACCESS_STORE)
        record_plain(c, s, a, first_thread, true, h);
    else
        record_plain(c, s, a, first_thread, false, h);
}

// No listed access clashes with another, so none comes to judge(), which would ask for more.
__attribute__((noinline)) void race_stop_listing(race_checker *c)
{
    if (!c->listing) return;
    region *shared = c->listing;
    for (uint32_t i = 0; i < c->latest.count; i++) {
        const record first_thread = c->latest.list[i].first_thread;
        warp *w = &owner_of(shared)->warps[(first_thread & RECORD_THREAD) / WARP_SIZE];
        memory_access a = {.warp = w, .region = shared};
        interval_unpack(&c->latest, i, &a);
        record_in_shadow(c, &c->block->accesses, &a, first_thread);
    }
    c->listing = NULL;
}

RARE void record_any(race_checker *c, const memory_access *a)
{
    if (a->region->kind != REGION_SHARED && !region_is_global(a->region)) return;
    race_note *note = a->region->notes[c->note];
    if (!note) note = start_global_note(c, a->region);
    if ((!a->is_plain || c->order.has_clusters) && record_unusual(c, note, a)) return;
    record_in_shadow(c, &note->accesses, a, first_record(c, a));
}

INLINE void record_listed(race_checker *c, const memory_access *a)
{
    if (interval_add(&c->latest, a, first_record(c, a))) return;
    race_stop_listing(c);
    record_any(c, a);
}

INLINE void record_first_touch(race_checker *c, shadow *s, const memory_access *a)
{
    const record first = first_record(c, a) | __builtin_ctz(a->size) << RECORD_WIDTH_SHIFT;
    shadow_touch_first(s, a->hull, first, a->kind == ACCESS_STORE);
}

void race_accessing(void *self, const memory_access *a)
{
    race_checker *c = self;
    if (a->region == c->listing) {
        record_listed(c, a);
        return;
    }
    race_note *note = a->region->notes[c->note];
    if (note && a->is_plain && a->is_dense && a->lanes == ALL_LANES && !a->array &&
        shadow_is_untouched(&note->accesses, a->hull))
        record_first_touch(c, &note->accesses, a);
    else
        record_any(c, a);
}
