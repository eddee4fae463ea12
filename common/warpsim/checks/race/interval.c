#include "warpsim/checks/race/interval.h"

static const byte_range NO_BYTES = {UINT32_MAX, 0};

/// An atomic, a flag or a copy is also judged by what came before the last barrier.
static bool needs_history(const instruction *step)
{
    const ptx_form *form = &step->form;
    if (queue_of(form) || form_is(form, "mbarrier")) return true;
    return form->flags & (FLAG_ATOMIC | FLAG_VOLATILE) && form->role != ROLE_FENCE &&
           (form->space == SPACE_SHARED || form->space == SPACE_GENERIC);
}

bool interval_suits(const launch *l)
{
    if (!l->code->shared_arrays.count || l->cluster_blocks > 1) return false;
    LIST_EACH (step, &l->code->code)
        if (needs_history(step)) return false;
    return true;
}

void interval_start(interval *now, uint64_t shared_bytes)
{
    *now = (interval){.list = must_have(malloc(LONGEST_INTERVAL * sizeof *now->list)),
                      .offsets = must_have(malloc(LONGEST_INTERVAL * sizeof *now->offsets)),
                      .words = NEW_ARRAY(word_use, shared_bytes / USED_WORD_BYTES + WARP_SIZE + 1)};
    interval_clear(now);
}

void interval_free(interval *now)
{
    free(now->list);
    free(now->offsets);
    free(now->words);
    *now = (interval){0};
}

void interval_clear(interval *now)
{
    if (now->marked.end) {
        const uint32_t first = now->marked.start / USED_WORD_BYTES;
        const uint32_t last = (now->marked.end - 1) / USED_WORD_BYTES;
        memset(now->words + first, 0, (last - first + 1) * sizeof *now->words);
    }
    now->count = now->first_waiting = 0;
    now->marked = now->written = now->waiting = NO_BYTES;
}

INLINE uint32_t offset_of(const interval *now, const listed_access *a, unsigned lane)
{
    return a->is_dense ? a->hull.start + (lane - first_lane(a->lanes)) * a->size
                       : now->offsets[a - now->list][lane];
}

/// Returns whether any of its words clashes.
static bool mark_lanes(interval *now, const listed_access *listed)
{
    const listed_access a = *listed;
    const unsigned count = MAX(a.size / USED_WORD_BYTES, 1);
    bool clashes = false;
    FOR_EACH_LANE (lane, a.lanes) {
        word_use *word = &now->words[offset_of(now, listed, lane) / USED_WORD_BYTES];
        for (const word_use *end = word + count; word < end; word++) {
            *word = after_use(*word, user_of(a.first_thread, lane), a.stores);
            clashes |= *word == WORD_CLASHES;
        }
    }
    now->marked = range_around(now->marked, a.hull);
    return clashes;
}

static bool mark_waiting(interval *now)
{
    bool clashes = false;
    for (; now->first_waiting < now->count; now->first_waiting++) {
        const listed_access *a = &now->list[now->first_waiting];
        if (a->is_waiting) clashes |= mark_lanes(now, a);
    }
    now->waiting = NO_BYTES;
    return clashes;
}

bool interval_mark_or_put_off(interval *now, const memory_access *a)
{
    listed_access *added = &now->list[now->count];
    if (!a->is_dense) memcpy(now->offsets[now->count], a->offsets, sizeof a->offsets);
    if (added->stores && overlap(now->waiting, added->hull) && mark_waiting(now)) return true;
    if (added->stores || overlap(now->written, added->hull)) return mark_lanes(now, added);
    added->is_waiting = true;
    now->waiting = range_around(now->waiting, added->hull);
    return false;
}

void interval_unpack(const interval *now, uint32_t number, memory_access *into)
{
    const listed_access *a = &now->list[number];
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) into->offsets[lane] = offset_of(now, a, lane);
    into->lanes = a->lanes;
    into->kind = a->stores ? ACCESS_STORE : ACCESS_LOAD;
    into->size = a->size;
    into->hull = a->hull;
    into->is_dense = a->is_dense;
}
