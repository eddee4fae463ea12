#include "warpsim/sample/sampler.h"

#include <math.h>

#include "warpsim/checks/flow.h"
#include "warpsim/machine/execute.h"
#include "warpsim/sample/absent.h"
#include "warpsim/sample/choice.h"
#include "warpsim/sample/search.h"

enum {
    // What other work takes from the budget, in instructions.
    REQUEST_COST = 100,
    CHUNK_COST = 8,
    // A kernel runs this often in one shape before some of its launches may be left out.
    FAMILIAR_LAUNCHES = 24,
    // A smaller array is taken for a table, such as a merge's cuts, that later launches rely on.
    LARGE_ARRAY_BYTES = 4 << 20,
    // More than any table of partial results.
    LARGEST_COPY = 20 << 20,
    // A warp that has read the same flags this often has had turns in which to see a change.
    WAITING_ROUNDS = 6,
    // Enough passes over the waiting blocks for all the others to have started.
    PATIENCE = 16,
};

/// A table has an entry for each block in turn, if a block reads within this share of its own
/// place.
static const double near_own_place = 0.05;

typedef struct {
    absent_share share;
    uint64_t skips_before, spent_before;
    uint64_t progress_seen; /**< The launch's, when this block last had to wait. */
    unsigned idle_turns;
    bool read_hole;  /**< A part of a table that no block wrote. */
    double bytes[2]; /**< Loaded, and stored. */
} block_note;

typedef struct {
    launch *launch;
    block_choice choice;
    chosen_block starting;
    bool is_left_out;
    bool needs_whole_tables; /**< Its first blocks read no hole in a table. */
    bool reads_sampled_array;
    LIST(const instruction *) hole_loads;
    uint64_t dropped_before; /**< By earlier launches. */
    uint64_t unmeasured;     /**< Blocks that were dropped, and the absent ones before them. */
    double last_bytes[2];    /**< Of the block that ended last. */
    uint64_t progress; /**< Grows with each plain access to global memory, and each block's end. */
    uint64_t progress_before_turn;
    absent_blocks absent;
} launch_sample;

/// A kernel in one shape.
typedef struct {
    uint64_t launches;
    uint64_t block_cost; /**< The last time that its blocks got to their end. */
} familiar_kernel;

struct sampler {
    launch_guide guide;
    machine *machine;
    lazy_memory *lazy;
    fast_forward loops;
    fault_search search;
    unsigned note;
    sample_plan plan;
    sample_report report;
    table familiar_numbers;
    LIST(familiar_kernel) familiar;
    table steering;    /**< By load and access: one more than load_steers(). */
    uint64_t launches; /**< That ran blocks. */
    uint64_t chunks_charged;
    launch_sample now;
};

static uint64_t budget_left(const sampler *s)
{
    return s->plan.budget - MIN(s->report.spent, s->plan.budget);
}

static void lower_quality(sampler *s, sample_quality quality)
{
    s->report.quality = MAX(s->report.quality, quality);
}

static uint64_t new_chunks_cost(sampler *s)
{
    const uint64_t chunks = s->lazy->chunks_made - s->chunks_charged;
    s->chunks_charged = s->lazy->chunks_made;
    return CHUNK_COST * chunks;
}

static void spend(sampler *s, uint64_t cost)
{
    s->report.spent += cost + new_chunks_cost(s);
    s->report.is_spent = !budget_left(s);
    if (s->report.is_spent) lower_quality(s, SAMPLE_LOWER_BOUND);
}

static block_note *note_of(const sampler *s, const block *b)
{
    return b->shared.notes[s->note];
}

static familiar_kernel *familiar_like(sampler *s, const launch *l)
{
    const uint64_t key[] = {(uintptr_t)l->code, l->block_threads, __builtin_clzll(l->block_count)};
    uint64_t *number = table_at(&s->familiar_numbers, key, sizeof key);
    if (!*number) {
        LIST_PUSH(&s->familiar, (familiar_kernel){0});
        *number = s->familiar.count;
    }
    return &s->familiar.items[*number - 1];
}

/// After its first launches in one shape, a kernel runs ever more seldom. One that has run before
/// also gives way when its blocks would take much of the budget that is left.
static bool leaves_out(sampler *s, const launch *l)
{
    familiar_kernel *kernel = familiar_like(s, l);
    const uint64_t seen = kernel->launches++;
    const uint64_t step = 1ULL << (63 - __builtin_clzll(seen / FAMILIAR_LAUNCHES * 2 + 1));
    // In a search, any one launch may be the only one to reach an end.
    if (s->plan.elements) return seen % step && budget_left(s) < s->plan.budget / 4;
    return seen % step || (seen > 1 && kernel->block_cost > budget_left(s) / 3);
}

/// Nobody knows how many launches will follow, so each takes a shrinking part of what is left.
static void launch_beginning(void *self, launch *l)
{
    sampler *s = self;
    const uint64_t left = budget_left(s), allowance = left / (4 + s->launches / 2);
    const block_choice choice = {l, allowance, left - left / 4,
                                 .search.elements = s->plan.elements};
    s->now = (launch_sample){l, choice, .is_left_out = leaves_out(s, l), .needs_whole_tables = true,
                             .dropped_before = s->report.blocks_dropped};
    s->launches += !s->now.is_left_out;
    s->report.launches_left_out += s->now.is_left_out;
    s->loops.worth = allowance / 2 / MIN(l->block_count, MOST_PLACES);
    s->loops.skips = 0;
    l->budget = choice.limit;
    l->is_sampled = true;
}

static bool next_block(void *self, uint64_t *number)
{
    launch_sample *now = &((sampler *)self)->now;
    if (now->is_left_out || !choice_next(&now->choice, &now->starting)) return false;
    *number = now->starting.number;
    now->absent.has_gaps |= now->starting.gap > 0;
    return true;
}

static void block_starting(void *self, block *b)
{
    sampler *s = self;
    if (!s->machine->guide) return;
    if (!note_of(s, b)) b->shared.notes[s->note] = NEW(block_note);
    *note_of(s, b) = (block_note){.share.chosen = s->now.starting,
                                  .skips_before = s->loops.skips,
                                  .spent_before = choice_spent(&s->now.choice)};
    s->report.blocks_run++;
    s->now.progress_before_turn = ++s->now.progress;
}

static void block_resuming(void *self, block *b)
{
    launch_sample *now = &((sampler *)self)->now;
    (void)b;
    now->progress_before_turn = now->progress;
}

/// Blocks that did not run to their end are taken to be like the busier of those on each side.
static void add_unmeasured(sampler *s, const double next_bytes[2])
{
    const double count = (double)s->now.unmeasured;
    s->report.loaded_bytes += count * MAX(next_bytes[0], s->now.last_bytes[0]);
    s->report.stored_bytes += count * MAX(next_bytes[1], s->now.last_bytes[1]);
    s->now.unmeasured = 0;
}

static void block_ended(void *self, block *b)
{
    sampler *s = self;
    if (!s->machine->guide) return;
    s->now.progress++;
    const block_note *note = note_of(s, b);
    if (note->share.chosen.is_extra) return;
    s->now.unmeasured += note->share.chosen.gap;
    add_unmeasured(s, note->bytes);
    s->report.loaded_bytes += s->now.last_bytes[0] = note->bytes[0];
    s->report.stored_bytes += s->now.last_bytes[1] = note->bytes[1];
}

static bool steers(sampler *s, const instruction *load, const instruction *access)
{
    const uintptr_t key[] = {(uintptr_t)load, (uintptr_t)access};
    uint64_t *known = table_at(&s->steering, key, sizeof key);
    if (!*known) *known = 1 + load_steers(s->now.launch->code, load, access);
    return *known > 1;
}

/// The launch that made a table may have shared it out in another way. Its blocks have then left
/// their entries elsewhere, and the blocks that read those can run instead.
static void move_to_entries(sampler *s, const memory_access *a, uint64_t hole)
{
    const launch *l = s->now.launch;
    const hole_bounds bounds = lazy_hole_bounds(s->lazy, a->region, hole);
    const double blocks = (double)l->block_count, end = (double)bounds.end,
                 place = (double)a->warp->block->number / blocks;
    if (bounds.next == bounds.end || fabs((double)hole / end - place) > near_own_place) return;
    const double number = blocks * (place + (double)(bounds.next - hole) / end);
    choice_move_on(&s->now.choice, (uint64_t)number / l->cluster_blocks + 1);
}

/// A block that takes its bounds from a hole would do no work, or the wrong work.
static void meet_hole(sampler *s, const memory_access *a, uint64_t hole)
{
    launch_sample *now = &s->now;
    if (a->region->size >= (s->plan.elements ? s->plan.elements : LARGE_ARRAY_BYTES)) return;
    note_of(s, a->warp->block)->read_hole = true;
    s->report.has_read_hole = true;
    bool is_known = false;
    LIST_EACH (load, &now->hole_loads) is_known |= *load == a->step;
    if (!is_known) LIST_PUSH(&now->hole_loads, a->step);
    if (!now->absent.has_gaps || s->plan.elements) now->needs_whole_tables = false;
    if (!now->needs_whole_tables || !steers(s, a->step, NULL)) return;
    now->launch->outcome = OUTCOME_ILLEGAL_ADDRESS;
    move_to_entries(s, a, hole);
}

/// A hole in a table of indices reads as 0, so its atomics seem to queue for the first element.
/// Each thread is then taken to have an element of its own.
static bool mend_access(void *self, const memory_access *a, memory_access *mended)
{
    sampler *s = self;
    const warp *w = a->warp;
    if (a->kind != ACCESS_ATOMIC || !region_is_global(a->region) ||
        a->offsets[first_lane(a->lanes)] != 0 || !note_of(s, w->block)->read_hole)
        return false;
    bool aims_by_hole = false;
    LIST_EACH (load, &s->now.hole_loads) aims_by_hole |= steers(s, *load, a->step);
    if (!aims_by_hole) return false;
    *mended = *a;
    mended->is_dense = false;
    const uint64_t first = (w->block->number * w->launch->block_warps + w->number) * WARP_SIZE;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        mended->offsets[lane] = (first + lane) % (a->region->size / a->size) * a->size;
    return true;
}

static void measure_reach(sampler *s, const memory_access *a)
{
    block_note *note = note_of(s, a->warp->block);
    note->bytes[a->kind != ACCESS_LOAD] += a->warp->weight * lane_count(a->lanes) * a->size;
    if (!s->plan.elements) return;
    s->report.ends_reached |= ends_note(&s->now.choice.search, a, note->share.chosen.number);
}

/// What a sampled launch has left is not what a whole one would, as with runs that are not sorted.
/// That can lead a block anywhere, but not past the end of a table whose places go by thread.
static bool may_be_misled(sampler *s, const fault *f)
{
    if (note_of(s, f->warp->block)->read_hole) return true;
    const bool fills_table = f->access == ACCESS_STORE && f->region &&
                             region_is_global(f->region) && region_is_programs(f->region);
    return s->now.reads_sampled_array && steers(s, NULL, fills_table ? f->step : NULL);
}

static void faulted(void *self, const fault *f)
{
    sampler *s = self;
    if (!s->machine->guide || f->kind == FAULT_OUT_OF_BUDGET || f->kind == FAULT_UNSUPPORTED)
        return;
    s->report.has_true_fault |= !may_be_misled(s, f);
}

static void accessing(void *self, const memory_access *a)
{
    sampler *s = self;
    if (!s->machine->guide || !region_is_global(a->region)) return;
    launch_sample *now = &s->now;
    charge(now->launch, new_chunks_cost(s));
    measure_reach(s, a);
    now->choice.fills_large_array |=
        a->kind == ACCESS_STORE && a->region->size >= LARGE_ARRAY_BYTES;
    if (a->kind == ACCESS_ATOMIC || a->step->form.flags & (FLAG_VOLATILE | FLAG_ATOMIC)) {
        absent_act(&now->absent, &note_of(s, a->warp->block)->share, &s->loops, a);
        return;
    }
    now->progress++;
    now->reads_sampled_array |= a->kind == ACCESS_LOAD && lazy_has_holes(s->lazy, a->region);
    const lane_mask in_holes = lazy_reads_hole(s->lazy, a);
    if (in_holes) meet_hole(s, a, a->offsets[first_lane(in_holes)]);
}

static void branched(void *self, warp *w, uint32_t from, uint32_t to)
{
    sampler *s = self;
    s->loops.block_spent = choice_spent(&s->now.choice) - note_of(s, w->block)->spent_before;
    fast_forward_branch(&s->loops, w, from, to);
}

static bool is_waiting(const cluster *c, const launch *l)
{
    for (const block *b = c->blocks; b < c->blocks + l->cluster_blocks; b++)
        for (const warp *w = b->warps; w < b->warps + l->block_warps; w++)
            if (paths_any(w, PATH_SPINNING) && w->idle_rounds < WAITING_ROUNDS) return false;
    return true;
}

static block_fate drop(sampler *s, block *b)
{
    // If no block has got through, the skipping itself may be at fault.
    if (!b->launch->blocks_done && s->loops.skips > note_of(s, b)->skips_before)
        s->loops.worth = UINT64_MAX;
    b->launch->outcome = OUTCOME_OK;
    s->report.blocks_dropped++;
    const chosen_block *chosen = &note_of(s, b)->share.chosen;
    if (!chosen->is_extra) s->now.unmeasured += 1 + chosen->gap;
    return BLOCK_IS_DROPPED;
}

static block_fate block_stopped(void *self, block *b)
{
    sampler *s = self;
    launch_sample *now = &s->now;
    const launch_outcome outcome = b->launch->outcome;
    if (outcome == OUTCOME_OUT_OF_BUDGET || outcome == OUTCOME_UNSUPPORTED) return BLOCK_WAITS;
    if (outcome) return drop(s, b);
    const bool has_worked =
        now->progress != now->progress_before_turn || !is_waiting(b->cluster, b->launch);
    now->progress_before_turn = now->progress += has_worked;
    if (has_worked) return BLOCK_GOES_ON;
    block_note *note = note_of(s, b);
    note->idle_turns = note->progress_seen == now->progress ? note->idle_turns + 1 : 0;
    note->progress_seen = now->progress;
    return note->idle_turns < PATIENCE ? BLOCK_WAITS : drop(s, b);
}

static void replace_or_leave_holes(sampler *s, region *r)
{
    const array_stand_in *stand_in = &s->plan.stand_in;
    const array_contents rule =
        stand_in->study
            ? stand_in->study(stand_in->context, r->size, r->bytes, lazy_written_start(s->lazy, r))
            : (array_contents){0};
    if (rule.make)
        lazy_set(s->lazy, r, 0, r->size, rule);
    else
        lazy_leave_holes(s->lazy, r);
}

static void launch_over(void *self, launch *l)
{
    sampler *s = self;
    const bool is_whole = l->blocks_done == l->block_count && !s->loops.skips;
    LIST_EACH (r, &s->machine->memory.regions)
        if (!is_whole && (*r)->bytes && lazy_was_written(s->lazy, *r))
            replace_or_leave_holes(s, *r);
    s->report.blocks_dropped += s->now.choice.is_cut_short;
    if (s->now.choice.is_cut_short)
        s->now.unmeasured += l->block_count / l->cluster_blocks - s->now.choice.next_number;
    add_unmeasured(s, s->now.last_bytes);
    search_end_launch(&s->search, l, &s->now.choice.search,
                      l->blocks_done && !l->outcome &&
                          s->report.blocks_dropped == s->now.dropped_before);
    if (l->outcome == OUTCOME_OUT_OF_BUDGET) {
        lower_quality(s, SAMPLE_LOWER_BOUND);
        l->outcome = OUTCOME_OK;
    } else if (l->blocks_started && !l->blocks_done) {
        lower_quality(s, SAMPLE_UNUSABLE);
    }
    if (l->blocks_done)
        familiar_like(s, l)->block_cost = choice_spent(&s->now.choice) / MAX(l->blocks_started, 1);
    spend(s, REQUEST_COST + choice_spent(&s->now.choice));
    LIST_FREE(&s->now.hole_loads);
    absent_clear(&s->now.absent);
    ends_free(&s->now.choice.search);
}

static void transferred(void *self, const transfer *copy)
{
    sampler *s = self;
    (void)copy;
    if (s->machine->guide) spend(s, REQUEST_COST);
}

static void region_ending(void *self, region *r)
{
    free(r->notes[((sampler *)self)->note]);
}

sampler *sampler_attach(lazy_memory *lazy, machine *m)
{
    sampler *s = NEW(sampler);
    s->guide = (launch_guide){s,        launch_beginning, next_block, block_stopped,
                              branched, launch_over,      mend_access};
    s->machine = m;
    s->lazy = lazy;
    fast_forward_attach(&s->loops, m);
    search_attach(&s->search, lazy, m);
    s->note = machine_attach(m, (observer){.self = s,
                                           .block_starting = block_starting,
                                           .block_resuming = block_resuming,
                                           .block_ended = block_ended,
                                           .accessing = accessing,
                                           .transferred = transferred,
                                           .faulted = faulted,
                                           .region_ending = region_ending});
    return s;
}

void sampler_destroy(sampler *s)
{
    if (!s) return;
    fast_forward_free(&s->loops);
    search_free(&s->search);
    table_free(&s->familiar_numbers);
    table_free(&s->steering);
    LIST_FREE(&s->familiar);
    free(s);
}

void sampler_begin(sampler *s, const sample_plan *plan)
{
    s->machine->guide = &s->guide;
    s->plan = *plan;
    s->loops.spares_data = plan->stand_in.study;
    s->loops.is_hasty = plan->elements;
    search_begin(&s->search, plan);
    s->report = (sample_report){0};
    s->launches = 0;
    s->chunks_charged = s->lazy->chunks_made;
    table_free(&s->familiar_numbers);
    s->familiar.count = 0;
}

bool sampler_skips_copy(sampler *s, uint64_t bytes)
{
    const bool skips = s->plan.skips_copies || bytes > LARGEST_COPY;
    s->report.copies_left_out += skips;
    return skips;
}

sample_report sampler_report(const sampler *s)
{
    sample_report report = s->report;
    report.search = search_result(&s->search, report.is_spent);
    return report;
}
