#include "warpsim/checks/race/interval.h"

/// A word's user is twice one more than a thread's number; or 0 for none; or MANY_USERS.
typedef uint16_t word_use;

enum { WORD_IS_WRITTEN = 1, MANY_USERS = 0xfffe, WORD_CLASHES = MANY_USERS | WORD_IS_WRITTEN };
enum { USED_WORD_BYTES = 4, SHORT_LIST = 24 };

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
    now->count = now->marked_count = 0;
    now->marked = now->written = now->touched = NO_BYTES;
}

INLINE uint32_t offset_of(const interval *now, const listed_access *a, unsigned lane)
{
    return a->is_dense ? a->hull.start + (lane - first_lane(a->lanes)) * a->size
                       : now->offsets[a - now->list][lane];
}

INLINE word_use user_of(const listed_access *a, unsigned lane)
{
    return 2 * ((a->first_thread & RECORD_THREAD) + lane + 1);
}

INLINE word_use after_use(word_use before, word_use user, bool stores)
{
    const word_use earlier_user = before & MANY_USERS;
    return before | (stores ? WORD_IS_WRITTEN : 0) |
           (earlier_user == 0 || earlier_user == user ? user : MANY_USERS);
}

/// Returns whether any of its words clashes. To mark an access again changes nothing.
INLINE bool mark_lanes(const interval *now, const listed_access *listed)
{
    const listed_access a = *listed;
    bool clashes = false;
    for (unsigned i = 0; i < MAX(a.size / USED_WORD_BYTES, 1U); i++) {
        FOR_EACH_LANE (lane, a.lanes) {
            word_use *word = &now->words[offset_of(now, listed, lane) / USED_WORD_BYTES + i];
            *word = after_use(*word, user_of(&a, lane), a.stores);
            clashes |= *word == WORD_CLASHES;
        }
    }
    return clashes;
}

/// The same for adjacent lanes that use adjacent words, in a few vector instructions.
INLINE bool mark_row(const interval *now, const listed_access *a)
{
    const word_use first = user_of(a, first_lane(a->lanes)), count = lane_count(a->lanes);
    const bool stores = a->stores;
    word_use *words = now->words + a->hull.start / USED_WORD_BYTES, highest = 0;
    for (word_use i = 0; i < (word_use)WARP_SIZE; i++) {
        const word_use used = after_use(words[i], first + 2 * i, stores);
        words[i] = i < count ? used : words[i];
        highest = MAX(highest, words[i]);
    }
    return highest == WORD_CLASHES;
}

/// Marks the accesses from @p first on, with the one that is being added.
VECTORISED static bool mark_from(interval *now, uint32_t first)
{
    bool clashes = false;
    for (const listed_access *a = &now->list[first]; a <= &now->list[now->count]; a++) {
        now->marked = range_around(now->marked, a->hull);
        clashes |=
            a->is_dense && a->size == USED_WORD_BYTES ? mark_row(now, a) : mark_lanes(now, a);
    }
    if (first == now->marked_count) now->marked_count = now->count + 1;
    return clashes;
}

/// Whether each thread uses the same bytes in both, as in `tile[t] += x`.
static bool are_same_threads(const listed_access *a, const listed_access *b)
{
    return a->is_dense && b->is_dense && a->hull.start == b->hull.start && a->lanes == b->lanes &&
           a->size == b->size && !((a->first_thread ^ b->first_thread) & RECORD_THREAD);
}

static bool has_rival(const interval *now, const listed_access *added)
{
    for (const listed_access *a = now->list; a < added; a++)
        if (ranges_overlap(a->hull, added->hull) && (a->stores || added->stores) &&
            !are_same_threads(a, added))
            return true;
    return false;
}

bool interval_may_clash(interval *now, bool is_near_others)
{
    const listed_access *added = &now->list[now->count];
    if (is_near_others && (now->count > SHORT_LIST || has_rival(now, added)))
        return mark_from(now, now->marked_count);
    // The lanes of a scattered store may clash with each other.
    return added->stores && !added->is_dense && mark_from(now, now->count);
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
