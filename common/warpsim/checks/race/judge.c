/**
 * @file judge.c
 * @brief Decides whether two accesses that are not plainly in order are a race.
 *
 * Beyond happens-before, it lets through the idioms that are safe on every card: threads that
 * store the same value, a volatile flag that is polled or fenced, a plain load that guards an
 * atomic, and the last thread to count resetting the counter.
 */
#include "warpsim/checks/race/checker.h"

/// One lane's access, being judged.
typedef struct {
    race_checker *checker;
    const memory_access *access;
    unsigned lane, thread;
    uint64_t address;
    record mine;
    const cell *earlier;
} trial;

static uint64_t address_of(const memory_access *a, unsigned lane)
{
    return a->region->base + a->offsets[lane] + 1; // Never 0, which marks an empty entry.
}

static bool is_load(const race_checker *c, record r)
{
    return place_of(c, r)->step->form.role == ROLE_LOAD;
}

static bool is_volatile(const race_checker *c, record r)
{
    return place_of(c, r)->step->form.flags & FLAG_VOLATILE;
}

static bool is_ordered(const trial *t, record other)
{
    race_checker *c = t->checker;
    const bool from_earlier_block =
        t->access->region->kind == REGION_SHARED && other < c->block->order.started;
    return !other || from_earlier_block ||
           order_is_before(&c->order, &c->block->order, t->thread, other, is_load(c, other));
}

static bool in_my_warp(const trial *t, record other)
{
    return (other & RECORD_THREAD) / WARP_SIZE == t->thread / WARP_SIZE &&
           order_block_of(&t->checker->order, other) == t->checker->block->order.number;
}

static const access_place *examined(const trial *t, record r)
{
    access_place *place = place_of(t->checker, r);
    if (place->is_examined) return place;
    place->is_examined = true;
    const program *code = t->access->warp->launch->code;
    place->decides_branch = place->step->out_count && result_decides_branch(code, place->step);
    if (!is_load(t->checker, r)) return place;
    place->guards_atomic = load_guards_atomic(code, place->step);
    // A library that reads another thread's volatile knows what it is doing.
    place->polls =
        is_volatile(t->checker, r) && (place->where->in_library || load_polls(code, place->step));
    return place;
}

/// Atomics on one address happen one after another, so seeing one's effect is seeing all before it.
/// A load gets this benefit only from an atomic that was looked at: ours may have come last by
/// luck.
static bool was_sighted(const trial *t, record other)
{
    race_checker *c = t->checker;
    if (!(other & RECORD_ATOMIC) || is_load(c, other)) return false;
    for (int i = 0; i < 2; i++) {
        const record seen = t->earlier->others[i];
        const instruction *step = place_of(c, seen)->step;
        // Of two with the same time, the second is the later.
        const bool is_later = seen / TICK + i > other / TICK;
        if (is_later && step->out_count && step->form.flags & (FLAG_ATOMIC | FLAG_VOLATILE) &&
            order_is_before(&c->order, &c->block->order, t->thread, seen, true) &&
            (t->access->kind != ACCESS_LOAD || examined(t, seen)->decides_branch))
            return true;
    }
    return false;
}

/// Whether an access is one end of a flag: an atomic, a volatile load, or a fenced volatile store.
static bool is_signalling(const race_checker *c, record r)
{
    return r & RECORD_ATOMIC || (is_volatile(c, r) && (is_load(c, r) || r & RECORD_SIGNAL));
}

static bool is_meant_to_see(const trial *t, record load, record write)
{
    if (write & RECORD_ATOMIC) return examined(t, load)->guards_atomic;
    return is_volatile(t->checker, write) && examined(t, load)->polls;
}

static bool conflicts(const trial *t, record other)
{
    const race_checker *c = t->checker;
    if (!other || (is_load(c, other) && t->access->kind == ACCESS_LOAD)) return false;
    // Within a warp, `volatile` on both sides is the old trick that assumed lockstep.
    if (is_signalling(c, other) && is_signalling(c, t->mine) &&
        ((other | t->mine) & RECORD_ATOMIC || !in_my_warp(t, other)))
        return false;
    return !is_ordered(t, other) && !was_sighted(t, other) && !is_meant_to_see(t, other, t->mine) &&
           !is_meant_to_see(t, t->mine, other);
}

/// Whether a plain store leaves the bytes as the write before it did.
static bool repeats_value(const trial *t, record write)
{
    const memory_access *a = t->access;
    const instruction *step = a->step;
    // A lower lane of this same instruction has been recorded, but has not stored yet.
    const unsigned other = write % WARP_SIZE, size = type_size(step->form.type);
    const bool is_pending = (write ^ t->mine) / WARP_SIZE * WARP_SIZE & ~(record)RECORD_SIGNAL
                                ? false
                                : other < t->lane && a->lanes & lane_bit(other) &&
                                      a->offsets[other] == a->offsets[t->lane];
    for (unsigned i = 0; i < step->form.vector; i++) {
        const uint64_t value = read_lane(a->warp, step->in[1 + i], t->lane);
        const uint64_t pending = read_lane(a->warp, step->in[1 + i], other);
        const void *before =
            is_pending ? (const void *)&pending : a->region->bytes + a->offsets[t->lane] + i * size;
        if (memcmp(&value, before, size) != 0) return false;
    }
    return true;
}

static uint64_t *repeated_store(const trial *t, unsigned thread)
{
    race_note *note = t->checker->block;
    if (!note->repeated_stores)
        note->repeated_stores = allocate(MAX_THREADS_PER_BLOCK, sizeof *note->repeated_stores);
    return &note->repeated_stores[thread][t->address / t->access->size % REPEATED_STORES];
}

/// Returns whether the write conflicts harmlessly, because both stored the same value.
static bool judge_against_write(trial *t, record write)
{
    const memory_access *a = t->access;
    if (!conflicts(t, write)) return false;
    if (a->kind == ACCESS_STORE && repeats_value(t, write)) {
        *repeated_store(t, t->thread) = *repeated_store(t, write & RECORD_THREAD) = t->address;
        t->mine |= RECORD_SIGNAL;
        report_race(t->checker, a, t->lane, write, SEVERITY_WARNING);
        return true;
    }
    // A thread that has stored the value itself gets it back, whoever else stores it.
    if (a->kind != ACCESS_LOAD || !(write & RECORD_SIGNAL) ||
        *repeated_store(t, t->thread) != t->address)
        report_race(t->checker, a, t->lane, write, SEVERITY_ERROR);
    return false;
}

record judge(race_checker *c, const memory_access *a, unsigned lane, const cell *earlier,
             record mine)
{
    trial t = {c, a, lane, mine & RECORD_THREAD, address_of(a, lane), mine, earlier};
    const record write = earlier->write;
    const bool same_value = judge_against_write(&t, write);
    for (int i = 0; i < 2; i++) {
        const record other = earlier->others[i];
        const bool read_its_own =
            is_load(c, other) && (write & RECORD_SIGNAL || !((write ^ other) & RECORD_THREAD));
        if ((same_value && read_its_own) || !conflicts(&t, other)) continue;
        report_race(c, a, lane, other, SEVERITY_ERROR);
        break;
    }
    return t.mine;
}
