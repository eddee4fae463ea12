// The race checker's happens-before, against a plain model in which every thread keeps the set of
// accesses that it is after. Seeded random programs of accesses, barriers, fences and flags.
#include <criterion/criterion.h>

#include "warpsim/checks/race/order.h"

enum { BLOCKS = 3, WARPS = 2, LANES = 2, FLAGS = 2, STEPS = 150, PROGRAMS = 400 };
enum { PER_BLOCK = WARPS * LANES, THREADS = BLOCKS * PER_BLOCK, MOST_ACCESSES = 64 };

typedef uint64_t access_set;

/// PTX's rules for release and acquire, with nothing allowed beyond them.
typedef struct {
    access_set synced;           /**< Its own, and those behind a barrier with it. */
    access_set acquired;         /**< Those that fences and flags have brought. */
    access_set seen[SCOPES];     /**< Brought by flags from its own block, and from any. */
    access_set released[SCOPES]; /**< What it was after at its last fence. */
} model_thread;

typedef struct {
    launch_order order;
    block_order blocks[BLOCKS];
    unsigned running, seed, access_count;
    record accesses[MOST_ACCESSES];
    unsigned makers[MOST_ACCESSES];
    model_thread threads[THREADS];
    access_set posted[FLAGS][BLOCKS][SCOPES];
    access_set ever_posted[SCOPES]; /**< All that a fence of each scope has come after. */
} world;

static unsigned draw(world *w, unsigned below)
{
    return rand_r(&w->seed) / 256 % below;
}

static unsigned thread_in_block(unsigned t)
{
    return t % PER_BLOCK / LANES * WARP_SIZE + t % LANES;
}

static warp warp_of(unsigned t)
{
    return (warp){.number = t % PER_BLOCK / LANES, .live = (1U << LANES) - 1};
}

static void make_access(world *w, unsigned t)
{
    if (w->access_count == MOST_ACCESSES) return;
    w->makers[w->access_count] = t;
    w->accesses[w->access_count] = w->order.now | thread_in_block(t);
    w->threads[t].synced |= 1ULL << w->access_count++;
}

static void share(world *w, unsigned first, unsigned count)
{
    access_set synced = 0, acquired = 0;
    for (model_thread *t = &w->threads[first]; t < &w->threads[first + count]; t++)
        synced |= t->synced, acquired |= t->acquired;
    for (model_thread *t = &w->threads[first]; t < &w->threads[first + count]; t++)
        t->synced = synced, t->acquired = acquired;
}

static void run_fence(world *w, unsigned t, scope reach)
{
    const warp own = warp_of(t);
    order_release(&w->order, &w->blocks[w->running], &own, lane_bit(t % LANES), reach);
    order_acquire(&w->blocks[w->running], &own, lane_bit(t % LANES), reach);
    model_thread *m = &w->threads[t];
    m->acquired |= m->seen[reach] | m->seen[SCOPE_BLOCK];
    m->released[SCOPE_BLOCK] = m->released[reach] = m->synced | m->acquired;
    w->ever_posted[reach] |= m->synced | m->acquired | m->seen[SCOPE_DEVICE];
}

static void use_flag(world *w, unsigned t, unsigned flag)
{
    static const instruction atomic = {.out_count = 1};
    static region global = {.base = 4096};
    warp own = warp_of(t);
    memory_access a = {.warp = &own, .step = &atomic, .region = &global, .kind = ACCESS_ATOMIC};
    a.lanes = lane_bit(t % LANES);
    a.offsets[t % LANES] = 4 * flag;
    order_communicate(&w->order, &w->blocks[w->running], &a);
    model_thread *m = &w->threads[t];
    m->seen[SCOPE_BLOCK] |= w->posted[flag][w->running][SCOPE_BLOCK];
    for (unsigned b = 0; b < BLOCKS; b++) m->seen[SCOPE_DEVICE] |= w->posted[flag][b][SCOPE_DEVICE];
    for (scope s = 0; s < SCOPES; s++) w->posted[flag][w->running][s] |= m->released[s];
}

static void take_step(world *w, unsigned t)
{
    const warp own = warp_of(t);
    switch (draw(w, 10)) {
    case 0:
        order_barrier(&w->order, &w->blocks[w->running]);
        share(w, w->running * PER_BLOCK, PER_BLOCK);
        break;
    case 1:
        order_syncwarp(&w->order, &w->blocks[w->running], &own, own.live);
        share(w, t - t % LANES, LANES);
        break;
    case 2: run_fence(w, t, SCOPE_BLOCK); break;
    case 3:
    case 4: run_fence(w, t, SCOPE_DEVICE); break;
    case 5:
    case 6:
    case 7: use_flag(w, t, draw(w, FLAGS)); break;
    default: make_access(w, t);
    }
}

/// Returns how many accesses only fences and flags have ordered.
static unsigned check_thread(world *w, unsigned t)
{
    const block_order *b = &w->blocks[w->running];
    const model_thread *m = &w->threads[t];
    unsigned handed_over = 0;
    for (unsigned i = 0; i < w->access_count; i++) {
        const record access = w->accesses[i];
        const bool synced = order_is_synced(&w->order, b, thread_in_block(t), access, false);
        const past_access past = {access, order_block_of(&w->order, access),
                                  .lanes = lane_bit(access % WARP_SIZE)};
        const bool heard = order_is_heard(&w->order, b, thread_in_block(t), &past);
        const bool acquired = order_is_acquired(&w->order, b, thread_in_block(t), &past);
        const bool is_foreign = w->makers[i] / PER_BLOCK != w->running;
        const bool was_fenced =
            (w->ever_posted[SCOPE_DEVICE] | w->ever_posted[SCOPE_BLOCK]) >> i & 1;
        const bool is_due = !synced && m->acquired >> i & 1;
        if (synced != (m->synced >> i & 1)) cr_assert_fail("barriers alone are exact");
        if (is_due && !acquired) cr_assert_fail("what PTX orders must raise no alarm");
        release_graph *graph = &w->order.graph;
        const knowledge any = draw(w, graph->nodes.count + 1);
        if (knowledge_plainly_covers(graph, any, &past) &&
            !knowledge_covers(graph, SEARCH_HEARD, any, &past))
            cr_assert_fail("the shared search must find no more than a block's own");
        if (acquired && !heard) cr_assert_fail("what is acquired has been heard");
        if (heard && !was_fenced) cr_assert_fail("nothing is handed over with no fence");
        if (heard && is_foreign && !w->ever_posted[SCOPE_DEVICE])
            cr_assert_fail("nothing leaves its block with no wide fence");
        handed_over += is_due;
    }
    return handed_over;
}

Test(race_order, agrees_with_a_plain_model_on_random_programs)
{
    unsigned handed_over = 0;
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        world w = {.seed = seed, .running = BLOCKS - 1};
        for (unsigned b = 0; b < BLOCKS; b++) order_start_block(&w.order, &w.blocks[b], b, WARPS);
        for (unsigned step = 0; step < STEPS; step++) {
            if (draw(&w, 6) == 0)
                order_resume_block(&w.order, &w.blocks[w.running = draw(&w, BLOCKS)]);
            const unsigned t = w.running * PER_BLOCK + draw(&w, PER_BLOCK);
            take_step(&w, t);
            handed_over += check_thread(&w, t);
        }
        for (unsigned b = 0; b < BLOCKS; b++) block_order_free(&w.blocks[b]);
        launch_order_free(&w.order);
    }
    cr_assert_gt(handed_over, PROGRAMS, "the programs must hand some accesses over");
}

enum { GRID_BLOCKS = 1000, GRID_ROUNDS = 4, COUNTER = 0, GO_FLAG = 1 };

static void signal_on(launch_order *o, block_order *b, unsigned flag, access_kind kind)
{
    static const instruction atomic = {.out_count = 1};
    static region global = {.base = 4096};
    warp first = {.live = 1};
    const memory_access a = {{4 * flag},        &first,     &atomic,
                             .region = &global, .lanes = 1, .kind = kind};
    if (kind != ACCESS_LOAD) order_release(o, b, &first, 1, SCOPE_DEVICE);
    order_communicate(o, b, &a);
    order_acquire(b, &first, 1, SCOPE_DEVICE);
}

/// In each round, every block reads what some others wrote in the last round, and in the first.
/// It then counts itself in. Blocks wait on the counter, or on a flag that the last one raises.
static uint64_t visits_for_grid_barriers(unsigned awaited)
{
    launch_order o = {0};
    static block_order blocks[GRID_BLOCKS];
    static record written[GRID_ROUNDS][GRID_BLOCKS];
    for (unsigned i = 0; i < GRID_BLOCKS; i++) order_start_block(&o, &blocks[i], i, 1);
    for (unsigned round = 0; round < GRID_ROUNDS; round++) {
        for (block_order *b = blocks; b < blocks + GRID_BLOCKS; b++) {
            order_resume_block(&o, b);
            if (round) signal_on(&o, b, awaited, ACCESS_LOAD);
            order_barrier(&o, b);
            for (unsigned i = 0; round && i < 4; i++) {
                const unsigned other = (b->number + 1 + 300 * i) % GRID_BLOCKS;
                const past_access past = {written[i ? round - 1 : 0][other], other, .lanes = 1};
                if (!order_is_acquired(&o, b, 5, &past) || !order_is_heard(&o, b, 5, &past))
                    cr_assert_fail("a write from before the barrier is in order");
            }
            const past_access unordered = {written[round][0], 0, .lanes = 1};
            if (awaited == GO_FLAG && b->number && order_is_acquired(&o, b, 5, &unordered))
                cr_assert_fail("a write from after the barrier is not");
            written[round][b->number] = o.now;
            order_barrier(&o, b);
            signal_on(&o, b, COUNTER, ACCESS_ATOMIC);
        }
        signal_on(&o, &blocks[GRID_BLOCKS - 1], GO_FLAG, ACCESS_STORE);
    }
    const uint64_t visits = o.graph.visits;
    for (unsigned i = 0; i < GRID_BLOCKS; i++)
        block_order_free(&blocks[i]), blocks[i] = (block_order){0};
    launch_order_free(&o);
    return visits;
}

Test(race_order, a_barrier_across_the_grid_costs_each_block_a_few_steps)
{
    for (unsigned awaited = COUNTER; awaited <= GO_FLAG; awaited++) {
        const uint64_t each = visits_for_grid_barriers(awaited) / GRID_BLOCKS / GRID_ROUNDS;
        cr_expect_lt(each, 20, "%u visits for each block and round", (unsigned)each);
    }
}
