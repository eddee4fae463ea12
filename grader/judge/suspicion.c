// Samples an answer at large sizes, and at one where it is known to be right. Whatever is in order
// there and not in a large sample is suspect. What sampling itself spoils, it spoils in both.
#include <inttypes.h>

#include "grader/judge/lazy_inputs.h"
#include "grader/judge/signs.h"
#include "spec/random.h"
#include "support/text.h"

enum {
    FLOAT_PRECISION = 1 << 24,
    // Blocks of 96, 256, 640 or 1000 threads, with any usual number of elements each, divide this.
    MANY_TILES = 8192 * 9 * 125 * 7,
    // A grid with a warp for most elements has no cap, and is slow to run.
    UNCAPPED_THREADS_EACH = 24,
    // A whole run holds its inputs once and its outputs twice, within 1 GB.
    MOST_ARGUMENT_BYTES = 400 << 20,
};

typedef struct {
    const exercise *which;
    const judge_task *task;
    suspicion_trial *settle;
    void *context;
    size_t control_size;
    pattern control_values;
    signs control;
    uint64_t settled; // Signs that were lost in a call which then proved right.
} inquiry;

lab_call suspect_call(const exercise *which, const judge_task *task, const suspicion *suspect)
{
    lab_call call = suspect->purpose == FOR_TIMING
                        ? exercise_timed_call(which, task->seed)
                        : exercise_describe(which, suspect->purpose, suspect->n, suspect->values,
                                            random_at(task->seed, suspect->n));
    if (!suspect->needs_values) keep_only_ends(&call, suspect->peak);
    return call;
}

static bool has_same_scalars(const inquiry *q, const suspicion *a, const suspicion *b)
{
    lab_call first = suspect_call(q->which, q->task, a),
             second = suspect_call(q->which, q->task, b);
    const invocation ones = call_invocation(&first), others = call_invocation(&second);
    bool same = true;
    for (unsigned i = 0; i < first.count; i++)
        same &= ones.types[i] != C_LONG || ones.values[i] == others.values[i];
    call_free(&first);
    call_free(&second);
    return same;
}

static void take_control(inquiry *q, pattern values)
{
    const suspicion wanted = {q->control_size, values, .purpose = FOR_GRADER},
                    held = {q->control_size, q->control_values, .purpose = FOR_GRADER};
    if (q->control.possible && has_same_scalars(q, &wanted, &held)) return;
    q->control = sample_signs(q->which, q->task, &wanted);
    q->control_values = values;
}

static uint64_t lost_signs(inquiry *q, const suspicion *at)
{
    const signs seen = sample_signs(q->which, q->task, at);
    uint64_t missing = ~seen.possible;
    if (newly_falls_short(&seen.search, NULL)) missing |= KERNELS_GET_TO_ENDS;
    // At a size that is not round, the values and the tail take other ways than in the control.
    if (at->purpose == FOR_TIMING || at->n == MANY_TILES + 1)
        missing &= ~(ALL_VALUES | KERNELS_GET_TO_ENDS);
    missing &= ~q->settled;
    if (!(missing & ~FAINT_SIGNS)) return missing;
    take_control(q, at->values);
    const bool is_new = newly_falls_short(&seen.search, &q->control.search);
    return missing & (q->control.sure | FAINT_SIGNS | (is_new ? KERNELS_GET_TO_ENDS : 0));
}

static const char no_thread[] =
    "some elements get no thread, as when a grid has a cap or a product of ints overflows";

static char *likely_cause(const inquiry *q, suspicion at, uint64_t lost)
{
    if (lost & CALLS_ACCEPTED)
        return text_copy("a block, a grid or shared memory grows with the size until the card "
                         "refuses it, or a size overflows an int");
    if (lost & (STAYS_INSIDE | RETURNS))
        return text_copy("an array of fixed size is too small, or an index overflows an int");
    if (lost & FREE_OF_RACES)
        return text_copy("a step that combines the blocks' results has a race");
    if (at.peak == AT_FIRST) return text_copy("a loop forgets what it found in its earlier rounds");
    if (lost & FRESH_SUMS)
        return text_copy("a block that takes a second tile keeps something of its first");
    const size_t n = at.n;
    const signs seen = sample_signs(q->which, q->task, &at);
    if (lost & PASSES_COVER_ALL)
        return text_format("the passes stop when each stretch has %" PRIu64 " elements",
                           seen.search.passes_reach);
    at = (suspicion){q->which->allowed_size(2 * n), at.values, .purpose = FOR_GRADER};
    if (lost & ALL_ENDS && seen.widest_launch > q->control.widest_launch &&
        seen.widest_launch == sample_signs(q->which, q->task, &at).widest_launch)
        return text_format("the grid stops growing at %" PRIu64
                           " threads, and no loop takes the elements past them",
                           seen.widest_launch);
    if (lost & ALL_ENDS && !(lost & (BODY_ENDS | KERNELS_GET_TO_ENDS)) && n > FLOAT_PRECISION)
        return text_copy("the last elements get no thread. A float cannot hold every size past "
                         "2^24, so round up with integers: (n + block - 1) / block");
    const bool cuts_table = seen.search.tables.fall_short & q->control.search.tables.get_there;
    if (lost & ~ALL_VALUES && !cuts_table) return text_copy(no_thread);
    return text_copy("a later step takes only some of the blocks' results, as when one block must "
                     "take them all, or an index overflows an int");
}

// Two sizes for each power of two. Being one past a round size finds a wrong rounding early.
static size_t next_size(size_t n)
{
    const size_t power = (size_t)1 << (63 - __builtin_clzll(n));
    return (n <= power + power / 2 ? power + power / 2 : 2 * power) + 1;
}

// The smaller the size, the quicker the whole run and the clearer its message.
static suspicion smallest_like(inquiry *q, suspicion large, size_t above, uint64_t *lost)
{
    // Of all signs, a wrong value is the likeliest to come from the sampling.
    const uint64_t wanted = ~(FAINT_SIGNS | (*lost & ~ALL_VALUES ? ALL_VALUES : 0));
    for (size_t n = next_size(above); n < large.n; n = next_size(n)) {
        const suspicion smaller = {q->which->allowed_size(n), large.values, FOR_GRADER,
                                   .peak = large.peak};
        const uint64_t also_lost = lost_signs(q, &smaller);
        if (!(also_lost & wanted)) continue;
        large = smaller;
        *lost = also_lost & ~FAINT_SIGNS;
    }
    return large;
}

static bool fits_with_values(const inquiry *q, const suspicion *at)
{
    AUTO(call_free) lab_call call = suspect_call(q->which, q->task, at);
    return bytes_of_arguments(&call) <= MOST_ARGUMENT_BYTES;
}

static bool settle_faint_sign(inquiry *q, suspicion at, good_sign lost)
{
    q->settled |= lost;
    at.n = exercise_contract_size(q->which);
    at.purpose = FOR_GRADER;
    at.is_faint = true;
    at.needs_values = lost & SIGNS_FOR_VALUES;
    at.cause = lost == WIDE_COUNTS
                   ? "a count is kept in 8 or 16 bits, or in a float, and overflows"
                   : "an index is worked out in a float, which cannot hold every integer past 2^24";
    while (at.needs_values && !fits_with_values(q, &at))
        at.n = q->which->allowed_size(at.n / 2 + 2);
    return q->settle(q->context, &at);
}

static bool run_for_signs(const inquiry *q, suspicion at, uint64_t lost)
{
    AUTO_FREE char *cause = likely_cause(q, at, lost);
    at.cause = cause;
    if (lost & LOADED_BODY_END && !(lost & LOADED_LAST)) at.peak = AT_BODY_END;
    at.needs_values = lost & SIGNS_FOR_VALUES && fits_with_values(q, &at);
    return q->settle(q->context, &at);
}

// At the first size, what is left out may be so little that nothing needs it. So two are tried.
static bool settle_signs(inquiry *q, suspicion large, uint64_t lost)
{
    uint64_t lost_first = lost;
    const suspicion first = smallest_like(q, large, q->control_size, &lost_first);
    if (!run_for_signs(q, first, lost_first)) return false;
    if (first.n < large.n && lost != FREE_OF_RACES) {
        suspicion second = smallest_like(q, large, first.n, &lost);
        second.is_faint = true;
        if (!run_for_signs(q, second, lost)) return false;
    }
    lost |= lost_first;
    q->settled |= lost | (lost & ALL_VALUES ? ALL_VALUES : 0);
    return true;
}

// A sign that proves harmless must not hide the others. Returns false once the answer has failed.
static bool examine(inquiry *q, const suspicion *at)
{
    for (uint64_t lost = lost_signs(q, at); lost; lost &= ~q->settled) {
        const bool goes_on = lost & ~FAINT_SIGNS ? settle_signs(q, *at, lost & ~FAINT_SIGNS)
                                                 : settle_faint_sign(q, *at, lost & -lost);
        if (!goes_on) return false;
    }
    return true;
}

void suspect_large_sizes(const exercise *which, const judge_task *task, size_t known_right,
                         suspicion_trial *settle, void *context)
{
    const size_t largest = exercise_contract_size(which);
    if (largest <= known_right || known_right < SMALL_SIZE) return;
    if (which->whole_run_values != RANDOM) {
        settle(context,
               &(suspicion){largest, which->whole_run_values, FOR_GRADER, .needs_values = true,
                            .is_faint = true, .enough_threads = UNCAPPED_THREADS_EACH * largest,
                            .cause = no_thread});
        return;
    }
    // The control is ragged in the same way as the largest size.
    const size_t round = (size_t)1 << (63 - __builtin_clzll(known_right));
    inquiry q = {which, task, settle, context,
                 .control_size = which->allowed_size(round + largest % round)};

    // A float rounds this size down to whole tiles.
    const size_t past_tiles = 1 + (largest > MANY_TILES ? MANY_TILES : FLOAT_PRECISION);
    // One sample serves for both sizes if only their tails differ.
    const size_t first = largest == past_tiles + 2 ? past_tiles : largest;
    // A timed answer must be right too. A spec may choose other shapes or budgets by the pattern.
    const suspicion calls[] = {{first, RANDOM, .purpose = FOR_GRADER},
                               {which->allowed_size(past_tiles), RANDOM, .purpose = FOR_GRADER},
                               {which->timed_size, RANDOM, .purpose = FOR_TIMING},
                               {largest, SORTED, .purpose = FOR_GRADER},
                               {largest, REVERSED, .purpose = FOR_GRADER},
                               {largest, EXTREME, .purpose = FOR_GRADER}};
    for (const suspicion *at = calls; at < calls + COUNT_OF(calls); at++) {
        if (at->n > largest || (at->purpose == FOR_TIMING && !which->time_budget)) continue;
        const suspicion plain = {at->values == RANDOM ? first : largest, .purpose = FOR_GRADER};
        if (at > calls && has_same_scalars(&q, at, &plain)) continue;
        if (!examine(&q, at)) return;
    }
    // Where one element decides, a peak at the end hides a loop that forgets its earlier rounds.
    if (which->every_pattern)
        examine(&q, &(suspicion){largest, RANDOM, FOR_GRADER, .peak = AT_FIRST});
}
