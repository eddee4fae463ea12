#include "warpsim/checks/race/locks.h"

static turn_list *turns_at(const lock_history *history, uint64_t lock)
{
    const uint64_t number = table_get(&history->numbers, &lock, sizeof lock);
    return number ? &history->locks.items[number - 1] : NULL;
}

static lock_turn *own_turn(const block_locks *b, unsigned thread)
{
    return b->holding[thread / WARP_SIZE] & lane_bit(thread % WARP_SIZE) ? &b->turns[thread] : NULL;
}

void locks_start_block(block_locks *b)
{
    if (b->any_holding) *b = (block_locks){.turns = b->turns};
}

static void take(block_locks *b, lock_turn turn)
{
    if (!b->turns) b->turns = NEW_ARRAY(lock_turn, MAX_THREADS_PER_BLOCK);
    if (b->common == &b->turns[turn.thread]) b->common = NULL;
    b->turns[turn.thread] = turn;
    b->holding[turn.thread / WARP_SIZE] |= lane_bit(turn.thread % WARP_SIZE);
    b->any_holding = true;
}

static void give_back(lock_history *history, block_locks *b, lock_turn *turn, record now)
{
    uint64_t *number = table_at(&history->numbers, &turn->lock, sizeof turn->lock);
    if (!*number) {
        LIST_PUSH(&history->locks, (turn_list){0});
        *number = history->locks.count;
    }
    turn->given_back = now;
    LIST_PUSH(&history->locks.items[*number - 1], *turn);
    b->holding[turn->thread / WARP_SIZE] &= ~lane_bit(turn->thread % WARP_SIZE);
    if (b->common == turn) b->common = NULL;
}

/// What a lane finds in its word. The lanes of one atomic take turns, from the lowest.
static uint64_t value_found(const memory_access *a, unsigned lane, const uint64_t *left)
{
    for (unsigned other = lane; other-- > 0;)
        if (a->lanes & lane_bit(other) && a->offsets[other] == a->offsets[lane]) return left[other];
    uint64_t value = 0;
    memcpy(&value, a->region->bytes + a->offsets[lane], a->size);
    return value;
}

static uint64_t operand(const memory_access *a, unsigned lane, unsigned index)
{
    return read_lane(a->warp, a->step->in[index], lane) & UINT64_MAX >> (64 - 8 * a->size);
}

static uint64_t value_left(const memory_access *a, unsigned lane, uint64_t found)
{
    if (a->step->form.mode != MODE_CAS) return operand(a, lane, 1);
    return found == operand(a, lane, 1) ? operand(a, lane, 2) : found;
}

static lock_turn *turn_at(const block_locks *b, unsigned thread, uint64_t lock)
{
    lock_turn *own = own_turn(b, thread);
    if (own && own->lock == lock) return own;
    return b->common && b->common->lock == lock ? b->common : NULL;
}

void locks_follow(lock_history *history, block_locks *b, launch_order *o, const memory_access *a)
{
    const bool swaps = a->step->form.mode == MODE_CAS || a->step->form.mode == MODE_EXCH;
    const bool may_take = swaps && a->step->out_count, sets = swaps || a->kind == ACCESS_STORE;
    if (a->size > sizeof(uint64_t) || !(may_take || b->any_holding)) return;
    const record now = order_tick(o);
    uint64_t left[WARP_SIZE];
    FOR_EACH_LANE (lane, a->lanes) {
        const unsigned thread = thread_number(a->warp, lane);
        const uint64_t lock = word_address(a, lane), found = sets ? value_found(a, lane, left) : 0;
        left[lane] = sets ? value_left(a, lane, found) : 0;
        lock_turn *turn = turn_at(b, thread, lock);
        // Any other atomic with no result, such as atomicSub(), is taken to free the lock too.
        if (turn && (sets ? left[lane] == turn->free_value : !a->step->out_count))
            give_back(history, b, turn, now);
        else if (may_take && left[lane] != found)
            take(b, (lock_turn){lock, found, a->warp->block->number, thread, .taken = now});
    }
}

static void note_fence(lock_turn *turn, scope reach, record now)
{
    for (scope narrower = SCOPE_BLOCK; narrower <= reach; narrower++)
        if (!turn->fenced[narrower]) turn->fenced[narrower] = now;
}

void locks_fence(block_locks *b, const warp *w, lane_mask lanes, scope reach, record now)
{
    FOR_EACH_LANE (lane, lanes & b->holding[w->number])
        note_fence(&b->turns[thread_number(w, lane)], reach, now);
    if (b->common) note_fence(b->common, reach, now);
}

void locks_barrier(const lock_history *history, block_locks *b, record now)
{
    for (unsigned number = 0; number < COUNT_OF(b->holding); number++) {
        FOR_EACH_LANE (lane, b->holding[number]) {
            lock_turn *turn = &b->turns[number * WARP_SIZE + lane];
            if (turn->shared) continue;
            turn->shared = now;
            note_fence(turn, SCOPE_BLOCK, now);
            if (!b->common || turns_at(history, turn->lock)) b->common = turn;
        }
    }
}

/// The finished turn at a lock during which an access was made, or NULL.
static const lock_turn *turn_around(const turn_list *turns, uint64_t block_number, record access)
{
    size_t low = 0, high = turns ? turns->count : 0;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (turns->items[middle].given_back <= access)
            low = middle + 1;
        else
            high = middle;
    }
    if (!turns || low == turns->count) return NULL;
    const lock_turn *turn = &turns->items[low];
    const record since = turn->thread == (access & RECORD_THREAD) ? turn->taken : turn->shared;
    return turn->block == block_number && since && since <= access ? turn : NULL;
}

static bool was_fenced(const lock_turn *turn, scope reach, record before)
{
    return turn->fenced[reach] && turn->fenced[reach] <= before;
}

lock_protection locks_protection(const lock_history *history, const block_locks *b,
                                 const launch_order *o, const memory_access *a, unsigned lane,
                                 record earlier)
{
    const lock_turn *held[] = {own_turn(b, thread_number(a->warp, lane)), b->common};
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        const lock_turn *mine = held[i];
        if (!mine || mine->lock == word_address(a, lane)) continue;
        const lock_turn *theirs =
            turn_around(turns_at(history, mine->lock), order_block_of(o, earlier), earlier);
        if (!theirs) continue;
        const scope reach = theirs->block == mine->block ? SCOPE_BLOCK : SCOPE_DEVICE;
        const bool both = was_fenced(mine, reach, o->now) && was_fenced(theirs, reach, earlier);
        return both ? LOCK_IS_FENCED : LOCK_LACKS_ENTRY_FENCE;
    }
    return NO_COMMON_LOCK;
}

void block_locks_free(block_locks *b)
{
    free(b->turns);
}

void lock_history_free(lock_history *history)
{
    LIST_EACH (turns, &history->locks) LIST_FREE(turns);
    LIST_FREE(&history->locks);
    table_free(&history->numbers);
}
