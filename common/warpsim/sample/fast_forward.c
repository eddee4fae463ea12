#include "warpsim/sample/fast_forward.h"

#include "warpsim/sample/plan.h"
#include "warpsim/sample/trend.h"

enum {
    /// After a jump the caches are cold, which the weighted rounds should not stand for.
    SETTLING_ROUNDS = 1,
    LAST_ROUNDS = 3,
    /// A thread that takes one element in each round must still meet both ends of its array.
    ROUNDS_AT_END = BODY_END_DISTANCE + 2,
    /// The cost of an outer loop is only a guess, so it is skipped whenever it has this many.
    MANY_OUTER_ROUNDS = 32,
    /// Making the memory for an access takes as long as this many instructions.
    ACCESS_COST = 48,
    /// Multiples of the skipper's `worth`.
    PRESSING_WORTH = 4,
    SPARED_WORTH = 16,
};

/// How many rounds run. It depends on the code alone, so warps that share barriers agree.
typedef struct {
    uint64_t most_cost;
    unsigned unwatched, watched, weighted;
} pace;

static const pace paces[] = {{96, 8, 24, 32}, {384, 2, 8, 8}, {UINT64_MAX, 1, 2, 4}};

/// One warp's way through one loop.
typedef struct {
    const pace *pace;
    uint32_t depth; /**< Of calls. */
    uint64_t round; /**< Since the loop began, or since the last jump or watch ended. */
    bool is_skipping;
    uint64_t watches_to_skip; /**< After the weighted rounds. */
    double weight, planned_weight;
    loop_trend trend;
} passage;

/// The first `count` are the loops that the warp is in, outermost first. The others are spare.
typedef struct {
    size_t count;
    LIST(passage *) passages;
} course;

const loop *fast_forward_loop(fast_forward *skipper, const program *code, uint32_t tail)
{
    const uintptr_t key = (uintptr_t)&code->code.items[tail];
    uint64_t *number = table_at(&skipper->numbers, &key, sizeof key);
    if (!*number) {
        LIST_PUSH(&skipper->loops, loop_read(code, tail));
        *number = skipper->loops.count;
    }
    return skipper->loops.items[*number - 1];
}

static bool has_lanes_waiting_in(const warp *w, const passage *p)
{
    for (const path *other = w->waiting; other < w->waiting + w->waiting_count; other++)
        if (other->depth > p->depth ||
            (other->depth == p->depth && loop_holds(p->trend.loop, other->pc)))
            return true;
    return false;
}

static bool is_still_in(const warp *w, const passage *p, uint32_t pc)
{
    const uint32_t depth = w->running.depth;
    return depth > p->depth || (depth == p->depth && loop_holds(p->trend.loop, pc)) ||
           has_lanes_waiting_in(w, p);
}

static void weigh(warp *w, const course *c)
{
    w->weight = 1;
    for (size_t i = 0; i < c->count; i++) w->weight *= c->passages.items[i]->weight;
}

static const pace *pace_for(const fast_forward *skipper, const loop *l)
{
    bool may_drift = false;
    LIST_EACH (counter, &l->counters) may_drift |= counter->is_choosy;
    const uint64_t cost = skipper->is_hasty && !may_drift ? UINT64_MAX : l->cost;
    const pace *chosen = paces;
    while (cost > chosen->most_cost) chosen++;
    return chosen;
}

static passage *enter(const fast_forward *skipper, course *c, const warp *w, const loop *entered)
{
    if (c->count == c->passages.count) LIST_PUSH(&c->passages, must_have(malloc(sizeof(passage))));
    passage *p = c->passages.items[c->count++];
    p->pace = pace_for(skipper, entered);
    p->depth = w->running.depth;
    p->round = 0;
    p->is_skipping = false;
    p->weight = 1;
    p->trend.loop = entered;
    p->trend.rounds = p->pace->watched;
    p->trend.minds_bounds = skipper->is_hasty;
    return p;
}

/// The fewest rounds for which a skip is worth what it does to the data.
static uint64_t rounds_worth_skipping(const fast_forward *skipper, const warp *w, const loop *l)
{
    if (skipper->worth == UINT64_MAX) return UINT64_MAX;
    const bool is_spared = skipper->spares_data && !l->global_accesses;
    const uint64_t worth = skipper->worth * (is_spared ? SPARED_WORTH : 1);
    // Warps that share a barrier must decide alike, and they get here at different times.
    if (skipper->block_spent > PRESSING_WORTH * worth && !l->has_barrier) return 0;
    const uint64_t cost = l->cost + ACCESS_COST * l->global_accesses;
    const uint64_t costly = worth / (cost * w->launch->block_warps);
    return l->has_inner_loop && !is_spared ? MIN(costly, MANY_OUTER_ROUNDS) : costly;
}

/// An array may end in a different round for each warp. If they share a barrier, the first decides.
static uint64_t rounds_left(fast_forward *skipper, const loop_trend *trend, const warp *w,
                            uint64_t least)
{
    if (!trend->minds_bounds || !trend->loop->has_barrier)
        return trend_rounds_left(trend, w, least);
    rounds_found *latest = &skipper->latest;
    const bool follows = latest->loop == trend->loop && w->number > 0 && latest->warp == w - 1;
    *latest = (rounds_found){trend->loop, w,
                             follows ? latest->rounds : trend_rounds_left(trend, w, least)};
    return latest->rounds;
}

/// The weighted rounds lie in the middle, where a round that grows or shrinks has its mean cost.
/// A counter that drifts is only roughly known after a jump, so then they come first.
static void plan_skip(fast_forward *skipper, passage *p, const warp *w)
{
    const bool drifts = trend_drifts(&p->trend);
    const uint64_t watch = p->pace->watched,
                   last = skipper->is_hasty && !p->trend.loop->has_barrier ? ROUNDS_AT_END
                                                                           : LAST_ROUNDS,
                   kept = SETTLING_ROUNDS + p->pace->weighted + last + (drifts ? watch : 0),
                   worth = rounds_worth_skipping(skipper, w, p->trend.loop);
    if (worth == UINT64_MAX) return;
    const uint64_t left = rounds_left(skipper, &p->trend, w, MAX(kept + watch, worth));
    if (!left) return;
    const uint64_t watches = (left - kept) / watch, at_once = drifts ? 0 : watches / 2;
    trend_advance(&p->trend, w, at_once);
    p->watches_to_skip = watches - at_once;
    p->planned_weight = 1 + (double)(watches * watch) / p->pace->weighted;
    p->is_skipping = true;
    skipper->skips++;
}

static void end_watched_round(fast_forward *skipper, passage *p, const warp *w)
{
    const unsigned half = p->pace->watched / 2;
    if (p->round < p->pace->unwatched || (p->round - p->pace->unwatched) % half) return;
    const unsigned look = (p->round - p->pace->unwatched) / half;
    trend_look(&p->trend, w, look);
    if (look < 2) return;
    p->round = 0;
    // Warps that meet at named barriers may be in different loops, and would skip differently.
    const bool meets_other_loops = p->trend.loop->has_barrier && w->block->has_gates;
    if (!meets_other_loops && !has_lanes_waiting_in(w, p)) plan_skip(skipper, p, w);
}

static void end_skipping_round(passage *p, const warp *w)
{
    if (p->round == SETTLING_ROUNDS) p->weight = p->planned_weight;
    if (p->round < SETTLING_ROUNDS + p->pace->weighted) return;
    trend_advance(&p->trend, w, p->watches_to_skip);
    p->weight = 1;
    p->round = 0;
    p->is_skipping = false;
}

void fast_forward_branch(fast_forward *skipper, warp *w, uint32_t from, uint32_t to)
{
    course *c = w->local.notes[skipper->note];
    while (c && c->count && !is_still_in(w, c->passages.items[c->count - 1], to)) {
        c->count--;
        weigh(w, c);
    }
    if (to > from) return;
    if (!c) c = w->local.notes[skipper->note] = NEW(course);
    passage *p = NULL;
    for (size_t i = 0; i < c->count; i++) {
        passage *each = c->passages.items[i];
        if (each->trend.loop->tail == from && each->depth == w->running.depth) p = each;
    }
    if (!p) p = enter(skipper, c, w, fast_forward_loop(skipper, w->launch->code, from));
    if (!p->trend.loop->can_skip) return;
    p->round++;
    if (p->is_skipping)
        end_skipping_round(p, w);
    else
        end_watched_round(skipper, p, w);
    weigh(w, c);
}

static void block_starting(void *self, block *b)
{
    for (const warp *w = b->warps; w < b->warps + b->launch->block_warps; w++) {
        course *c = w->local.notes[((fast_forward *)self)->note];
        if (c) c->count = 0;
    }
}

static void region_ending(void *self, region *r)
{
    course *c = r->notes[((fast_forward *)self)->note];
    if (!c) return;
    LIST_EACH (p, &c->passages) free(*p);
    LIST_FREE(&c->passages);
    free(c);
}

void fast_forward_attach(fast_forward *skipper, machine *m)
{
    skipper->note = machine_attach(m, (observer){.self = skipper,
                                                 .block_starting = block_starting,
                                                 .region_ending = region_ending});
}

void fast_forward_free(fast_forward *skipper)
{
    LIST_EACH (each, &skipper->loops) loop_destroy(*each);
    LIST_FREE(&skipper->loops);
    table_free(&skipper->numbers);
}
