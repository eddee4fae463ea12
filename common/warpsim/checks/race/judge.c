/**
 * @file judge.c
 * @brief Decides whether two accesses that are not plainly in order are a race.
 *
 * Beyond happens-before, it lets through the idioms that are safe on every card: threads that
 * store the same value, a volatile flag that is polled or fenced, a plain load that guards an
 * atomic or a mark, and the last thread to count resetting the counter.
 */
#include "warpsim/checks/race/checker.h"
#include "warpsim/isa/fragment.h"

/// One lane's access, being judged.
typedef struct {
    race_checker *checker;
    const memory_access *access;
    unsigned lane, thread;
    uint64_t address;
    record mine;
    const cell *earlier;
} suspect;

static uint64_t address_of(const memory_access *a, unsigned lane)
{
    return a->region->base + a->offsets[lane] + 1; // Never 0, which marks an empty entry.
}

const read_habits *habits_of(race_checker *c, const memory_access *now, record r)
{
    access_place *place = place_of(c, r);
    if (place->is_examined || !place->step->out_count) return &place->habits;
    place->is_examined = true;
    place->habits = examine_read(now->warp->launch->code, place->step);
    // A library that reads another thread's volatile knows what it is doing.
    if (place->where->in_library)
        place->habits = (read_habits){.guards_atomic = place->habits.guards_atomic,
                                      .decides_branch = place->habits.decides_branch,
                                      .polls = true};
    return &place->habits;
}

static const read_habits *habits(const suspect *s, record r)
{
    return habits_of(s->checker, s->access, r);
}

static unsigned flags_of(const suspect *s, record r)
{
    return place_of(s->checker, r)->step->form.flags;
}

static bool is_load(const suspect *s, record r)
{
    return place_of(s->checker, r)->kind == ACCESS_LOAD || habits(s, r)->goes_stale;
}

static bool is_strong(const suspect *s, record r)
{
    return flags_of(s, r) & (FLAG_ATOMIC | FLAG_VOLATILE);
}

static bool is_plain_load(const suspect *s, record r)
{
    return r && is_load(s, r) && !is_strong(s, r);
}

static bool in_my_block(const suspect *s, record other)
{
    return order_block_of(&s->checker->order, other) == s->checker->block->order.number;
}

static bool in_my_warp(const suspect *s, record other)
{
    return (other & RECORD_THREAD) / WARP_SIZE == s->thread / WARP_SIZE && in_my_block(s, other);
}

static bool is_from_earlier_block(const suspect *s, record other)
{
    return s->access->region->kind == REGION_SHARED &&
           (other & ~RECORD_ASYNC) < s->checker->block->order.started;
}

static bool is_synced(const suspect *s, record other, bool as_load)
{
    return is_from_earlier_block(s, other) ||
           order_is_synced(&s->checker->order, &s->checker->block->order, s->thread, other,
                           as_load);
}

static bool is_heard(const suspect *s, record other)
{
    const past_access past = past_of(s->checker, other);
    return order_is_heard(&s->checker->order, &s->checker->block->order, s->thread, &past);
}

static bool is_acquired(const suspect *s, record other)
{
    const past_access past = past_of(s->checker, other);
    return order_is_acquired(&s->checker->order, &s->checker->block->order, s->thread, &past);
}

/// Atomics on one address happen one after another, so seeing one's effect is seeing all before it.
/// A load gets this benefit only from an atomic that was looked at: ours may have come last by
/// luck.
static bool was_sighted(const suspect *s, record other)
{
    if (!(other & RECORD_ATOMIC) || is_load(s, other)) return false;
    for (int i = 0; i < 2; i++) {
        const record seen = s->earlier->others[i];
        // Of two with the same time, the second is the later.
        const bool is_later = seen / TICK + i > other / TICK;
        if (!is_later || !is_strong(s, seen) || !place_of(s->checker, seen)->step->out_count ||
            habits(s, seen)->goes_stale)
            continue;
        if ((is_synced(s, seen, true) || is_heard(s, seen)) &&
            (s->access->kind != ACCESS_LOAD || habits(s, seen)->decides_branch))
            return true;
    }
    return false;
}

/// Whether some thread waits on the word in hand, which makes it a flag and not data.
static bool is_awaited(const suspect *s)
{
    for (int i = 0; i < 2; i++) {
        const record other = s->earlier->others[i];
        if (other & RECORD_ATOMIC || (other && habits(s, other)->polls)) return true;
    }
    return false;
}

/// A volatile store that follows a fence.
static bool raises_flag(const suspect *s, record r)
{
    return flags_of(s, r) & FLAG_VOLATILE && r & RECORD_SIGNAL;
}

/// Whether a load is written to see a write that may or may not have happened yet.
static bool is_meant_to_see(const suspect *s, record load, record write, bool in_one_warp)
{
    if (!is_load(s, load)) return false;
    const read_habits *use = habits(s, load);
    if (write & RECORD_ATOMIC) return is_strong(s, load) ? !use->goes_stale : use->guards_atomic;
    if (!is_strong(s, load) || !is_strong(s, write)) return false;
    // Within a warp, `volatile` on both sides is the old trick that assumed lockstep.
    return use->polls || (raises_flag(s, write) && use->decides_branch && !in_one_warp);
}

static bool is_safe_idiom(const suspect *s, record other)
{
    const record mine = s->mine;
    const bool other_signals = other & RECORD_ATOMIC || raises_flag(s, other);
    const bool i_signal = mine & RECORD_ATOMIC || raises_flag(s, mine);
    const bool in_one_warp = in_my_warp(s, other);
    if (other_signals && i_signal && ((other | mine) & RECORD_ATOMIC || is_awaited(s))) return true;
    return is_meant_to_see(s, other, mine, in_one_warp) ||
           is_meant_to_see(s, mine, other, in_one_warp) || was_sighted(s, other);
}

static bool is_race_for_mark(const suspect *s, record load, record write)
{
    const access_place *read = place_of(s->checker, load), *written = place_of(s->checker, write);
    if (read->kind != ACCESS_LOAD || !region_is_global(s->access->region)) return false;
    const instruction *const pair[] = {read->step, written->step};
    uint64_t *known = table_at(&s->checker->mark_races, pair, sizeof pair);
    if (!*known) *known = 1 + races_for_mark(s->access->warp->launch->code, pair[0], pair[1]);
    return *known > 1;
}

/// For two accesses that hold no lock in common, and that no barrier orders.
static race_cause judge_unlocked(const suspect *s, record other)
{
    const bool needs_own_fence = is_plain_load(s, s->mine);
    if (needs_own_fence ? is_acquired(s, other) : is_heard(s, other)) return CAUSE_NONE;
    if ((other | s->mine) & RECORD_NARROW && is_strong(s, other) && is_strong(s, s->mine) &&
        !in_my_block(s, other))
        return CAUSE_NARROW_ATOMIC;
    if (is_safe_idiom(s, other)) return CAUSE_NONE;
    // Unless a word is updated in turn, nobody has read it before, and no cache has an old copy.
    if (needs_own_fence && is_heard(s, other))
        return other & RECORD_STALE ? CAUSE_STALE_UPDATE : CAUSE_READERS_FENCE;
    const bool is_stale = habits(s, other)->goes_stale || habits(s, s->mine)->goes_stale;
    if (is_stale) return CAUSE_STALE_CHECK;
    const bool is_for_mark =
        is_race_for_mark(s, other, s->mine) || is_race_for_mark(s, s->mine, other);
    return is_for_mark ? CAUSE_SAME_MARK : CAUSE_NO_ORDER;
}

static race_cause judge_against_copy(const suspect *s, record copy)
{
    if (is_from_earlier_block(s, copy) || copy & s->mine & RECORD_ATOMIC) return CAUSE_NONE;
    if (is_heard(s, copy) && ((copy & RECORD_THREAD) == s->thread ||
                              !is_known_only_to_copier(s->checker, s->access, copy)))
        return CAUSE_NONE;
    // If its own thread has waited for it, what is missing is a barrier.
    const suspect starter = {.checker = s->checker, .thread = copy & RECORD_THREAD};
    if (in_my_block(s, copy) && place_of(s->checker, copy)->queue != QUEUE_SIGNALLED &&
        is_heard(&starter, copy))
        return CAUSE_NO_ORDER;
    return is_load(s, copy) ? CAUSE_STILL_READ : CAUSE_NOT_AWAITED;
}

static race_cause judge_pair(const suspect *s, record other)
{
    if (!other || (is_load(s, other) && is_load(s, s->mine))) return CAUSE_NONE;
    if (other & RECORD_ASYNC) return judge_against_copy(s, other);
    if (is_synced(s, other, is_load(s, other))) return CAUSE_NONE;
    const race_checker *c = s->checker;
    const bool is_atomic_pair =
        (other | s->mine) & RECORD_ATOMIC && is_strong(s, other) && is_strong(s, s->mine);
    const lock_protection lock =
        locks_protection(&c->locks, &c->block->locks, &c->order, s->access, s->lane, other);
    if (lock == NO_COMMON_LOCK || is_atomic_pair) return judge_unlocked(s, other);
    if (!is_heard(s, other)) return CAUSE_LOCK_EXIT;
    return lock == LOCK_IS_FENCED ? CAUSE_NONE : CAUSE_LOCK_ENTRY;
}

/// Whether a lower lane of this same instruction made @p write: it is recorded, but not stored yet.
static bool is_pending(const suspect *s, record write)
{
    const memory_access *a = s->access;
    const record differences = (write ^ s->mine) & ~(record)(RECORD_SIGNAL | RECORD_STALE);
    const unsigned other = write % WARP_SIZE;
    return differences < WARP_SIZE && other < s->lane && a->lanes & lane_bit(other) &&
           a->offsets[other] == a->offsets[s->lane];
}

/// Whether a plain store leaves the bytes as the write before it did.
static bool repeats_value(const suspect *s, record write)
{
    const memory_access *a = s->access;
    const instruction *step = a->step;
    if (step->form.role == ROLE_MATRIX_MOVE && a->kind == ACCESS_STORE)
        return store_changes_nothing(a->warp, step, s->lane);
    if (step->form.role != ROLE_STORE) return false;
    const unsigned size = type_size(step->form.type);
    for (unsigned i = 0; i < step->form.vector; i++) {
        const uint64_t value = read_lane(a->warp, step->in[1 + i], s->lane);
        const uint64_t pending = read_lane(a->warp, step->in[1 + i], write % WARP_SIZE);
        const void *stored = a->region->bytes + a->offsets[s->lane] + i * size;
        if (memcmp(&value, is_pending(s, write) ? &pending : stored, size) != 0) return false;
    }
    return true;
}

static uint64_t *repeated_store(const suspect *s, unsigned thread)
{
    race_note *note = s->checker->block;
    if (!note->repeated_stores)
        note->repeated_stores = allocate(MAX_THREADS_PER_BLOCK, sizeof *note->repeated_stores);
    return &note->repeated_stores[thread][s->address / s->access->size % REPEATED_STORES];
}

/// Whether a store updates what another block wrote, after reading it with no fence.
static bool updates_unfenced_read(const suspect *s, record write)
{
    if (s->access->kind != ACCESS_STORE || !write || in_my_block(s, write) ||
        is_from_earlier_block(s, write))
        return false;
    const record read = s->earlier->others[0];
    return is_plain_load(s, read) && in_my_block(s, read) && !is_acquired(s, write);
}

/// Returns whether the write conflicts harmlessly, because both stored the same value.
static bool judge_against_write(suspect *s, record write)
{
    const memory_access *a = s->access;
    const race_cause cause = judge_pair(s, write);
    if (!cause && updates_unfenced_read(s, write)) s->mine |= RECORD_STALE;
    if (!cause) return false;
    if (!(write & RECORD_ASYNC) && repeats_value(s, write)) {
        *repeated_store(s, s->thread) = *repeated_store(s, write & RECORD_THREAD) = s->address;
        s->mine |= RECORD_SIGNAL;
        report_race(s->checker, a, s->lane, write, CAUSE_SAME_VALUE);
        return true;
    }
    // A thread that has stored the value itself gets it back, whoever else stores it.
    if (a->kind != ACCESS_LOAD || !(write & RECORD_SIGNAL) ||
        *repeated_store(s, s->thread) != s->address)
        report_race(s->checker, a, s->lane, write, cause);
    return false;
}

record judge(race_checker *c, const memory_access *a, unsigned lane, const cell *earlier,
             record mine)
{
    suspect s = {c, a, lane, mine & RECORD_THREAD, address_of(a, lane), mine, earlier};
    const record write = earlier->write;
    const bool same_value = judge_against_write(&s, write);
    for (int i = 0; i < 2; i++) {
        const record other = earlier->others[i];
        const bool same_thread_wrote = !((write ^ other) & RECORD_THREAD);
        if (same_value && is_load(&s, other) && (write & RECORD_SIGNAL || same_thread_wrote))
            continue;
        const race_cause cause = judge_pair(&s, other);
        if (cause) report_race(c, a, lane, other, cause);
        if (cause && cause < CAUSE_READERS_FENCE) break;
    }
    return s.mine;
}

void judge_wait(race_checker *c, const memory_access *a, const cell *earlier, record mine)
{
    // A cooperative launch has all its blocks running at once.
    if (!habits_of(c, a, mine)->polls_by_block_index || a->region->kind == REGION_SHARED ||
        a->warp->launch->grid_workspace)
        return;
    const suspect s = {.checker = c, .access = a};
    const record seen[] = {earlier->write, earlier->others[0], earlier->others[1]};
    for (size_t i = 0; i < COUNT_OF(seen); i++) {
        if (!seen[i] || is_load(&s, seen[i]) || in_my_block(&s, seen[i])) continue;
        report_wait(c, a, seen[i]);
        return;
    }
}
