// Samples an answer at large sizes, and at one where it is known to be right. Whatever is in order
// there and not in a large sample is suspect. What sampling itself spoils, it spoils in both.
#include <inttypes.h>
#include <string.h>

#include "grader/judge/large_size.h"
#include "grader/judge/lazy_inputs.h"
#include "spec/answer.h"
#include "spec/random.h"
#include "support/text.h"

enum {
    SAMPLE_INSTRUCTIONS = 1500000,
    // Both ends, with zeros between them.
    SHORT_TWIN = 16,
    // Of each small output. A histogram counts the ends in these.
    VALUES_COMPARED = 4,
    FLOAT_PRECISION = 1 << 24,
    // Blocks of 96, 256, 640 or 1000 threads, with any usual number of elements each, divide this.
    MANY_TILES = 8192 * 9 * 125 * 7,
    // A grid with a warp for most elements has no cap, and is slow to run.
    UNCAPPED_THREADS_EACH = 24,
    // A whole run holds its inputs once and its outputs twice, within 1 GB.
    MOST_ARGUMENT_BYTES = 400 << 20,
};

// The share of the data that a sample must seem to move, and the share under which it falls short.
// The gap is for the error of that estimate.
static const double clearly_all = 0.9, clearly_part = 0.6;

// The lowest bits are those of array_end_kind.
typedef enum {
    BODY_ENDS = LOADED_BODY_END | STORED_BODY_END,
    ALL_ENDS = LOADED_LAST | STORED_LAST | BODY_ENDS,
    CALLS_ACCEPTED = 1 << 4,
    STAYS_INSIDE = 1 << 5,
    RETURNS = 1 << 6,
    LOADS_ENOUGH = 1 << 7,
    STORES_ENOUGH = 1 << 8,
    PASSES_COVER_ALL = 1 << 9,
    KERNELS_GET_TO_ENDS = 1 << 10,
    FRESH_SUMS = 1 << 11,
    EXACT_INDICES = 1 << 12,
    WIDE_COUNTS = 1 << 13,
    // These need no control. Their faults are rare at the smallest size that could show them.
    FAINT_SIGNS = EXACT_INDICES | WIDE_COUNTS,
    // Zeros could hide the faults behind these.
    SIGNS_FOR_VALUES = PASSES_COVER_ALL | KERNELS_GET_TO_ENDS | FRESH_SUMS | EXACT_INDICES,
    FIRST_RIGHT_VALUE = 1 << 14,
} good_sign;

#define ALL_VALUES (~(uint64_t)0 - (FIRST_RIGHT_VALUE - 1))

typedef struct {
    uint64_t sure;     // The signs that it showed.
    uint64_t possible; // Also those that it could not rule out.
    uint64_t widest_launch;
    search_report search; // With only the arrays that must be loaded, or stored, to their ends.
} signs;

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
    if (!suspect->needs_values) keep_only_ends(&call, !suspect->spares_tail);
    return call;
}

static bool has_right_value(warpsim *sim, const argument *large, const argument *twin,
                            size_t from_start)
{
    const bool is_long = large->count != twin->count;
    const size_t index = is_long ? twin->count - 1 : from_start, width = element_size(twin->type);
    uint64_t value = 0;
    if (large->after)
        memcpy(&value, large->after, width);
    else if (!warpsim_read(sim, large->address + (is_long ? large->count - 1 : index) * width,
                           &value, width))
        return false;
    return within_bound((double)element_value(twin->type, &value, 0),
                        (double)element_value(twin->type, twin->expected, index),
                        bound_at(twin, index));
}

// With zeros between its ends, a long input has the same sum, maximum or last output as a short
// one. And a block that is left out would have written only zeros, which is what its memory holds.
static uint64_t right_values(const exercise *which, warpsim *sim, const lab_call *call)
{
    if (call->on_host) return ALL_VALUES;
    lab_call twin = exercise_describe(which, FOR_GRADER, SHORT_TWIN, RANDOM, 0);
    keep_only_ends(&twin, true);
    call_allocate(&twin);
    which->answer(&twin);
    uint64_t right = ALL_VALUES, sign = FIRST_RIGHT_VALUE;
    const argument *output;
    for (unsigned i = 0; (output = output_at(&twin, i)); i++)
        for (size_t at = 0; at < MIN(output->count, VALUES_COMPARED); at++, sign *= 2)
            if (!has_right_value(sim, output_at(call, i), output, at)) right &= ~sign;
    call_free(&twin);
    return right;
}

static uint64_t moves_enough(const sample_report *report, const lab_call *call, double share)
{
    return (report->loaded_bytes >= share * (double)bytes_to_load(call) ? LOADS_ENOUGH : 0) |
           (report->stored_bytes >= share * (double)bytes_to_store(call) ? STORES_ENOUGH : 0);
}

static bool has_finding(const warpsim *sim, finding_kind kind)
{
    for (size_t i = 0; i < warpsim_finding_count(sim); i++)
        if (warpsim_finding(sim, i)->kind == kind) return true;
    return false;
}

// What is updated in place need not be stored if it is right already.
static bool must_store(const lab_call *call)
{
    for (const argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (each->role == OUTPUT && each->needed && each->count >= call->n) return true;
    return false;
}

static bool has_large_input(const lab_call *call)
{
    for (const argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (is_input(each) && argument_bytes(each) >= call->n) return true;
    return false;
}

static void keep_due_ends(search_report *search, const lab_call *call)
{
    size_t lent = 0;
    for (const argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (each->role == SCALAR || lent == MOST_LENT_ARRAYS) continue;
        const bool is_due = each->needed > each->count - each->count / 4;
        if (!is_due || !is_input(each)) search->loads[lent] = (kernel_reach){0};
        if (!is_due || each->role != OUTPUT) search->stores[lent] = (kernel_reach){0};
        lent++;
    }
}

// These hold even in a sample that had to leave much out.
static void read_search(signs *seen, const lab_call *call)
{
    search_report *search = &seen->search;
    keep_due_ends(search, call);
    seen->sure |= search->passes_reach >= call->n ? PASSES_COVER_ALL : 0;
    if (search->passes_reach && search->passes_reach < call->n) seen->possible &= ~PASSES_COVER_ALL;
    if (search->has_float_index) seen->possible &= ~EXACT_INDICES;
    if (search->has_narrow_counts) seen->possible &= ~WIDE_COUNTS;
    // Products of zeros add up to 0, unless a block has kept the sums of its first tile.
    seen->sure |= search->has_stray_values ? 0 : FRESH_SUMS;
    if (search->has_stray_values && call->multiply_adds) seen->possible &= ~FRESH_SUMS;
}

static signs read_signs(warpsim *sim, const lab_call *call, call_outcome outcome)
{
    const sample_report report = warpsim_sample_report(sim);
    const bool meets_our_limit = outcome.is_ours || has_finding(sim, FINDING_UNSUPPORTED);
    const bool is_refused =
        has_finding(sim, FINDING_BAD_LAUNCH) || has_finding(sim, FINDING_BAD_COPY);
    const uint64_t firm = (is_refused ? 0 : CALLS_ACCEPTED) |
                          (report.has_true_fault ? 0 : STAYS_INSIDE) |
                          (outcome.fault ? 0 : RETURNS);
    signs seen = {firm | report.ends_reached, .widest_launch = warpsim_widest_launch(sim),
                  .search = report.search};
    seen.possible =
        seen.sure | SIGNS_FOR_VALUES | FAINT_SIGNS | moves_enough(&report, call, clearly_part);
    seen.sure |= moves_enough(&report, call, clearly_all);
    if (report.quality != SAMPLE_FAIR || report.blocks_dropped || report.launches_left_out)
        seen.possible |= ~(uint64_t)(CALLS_ACCEPTED | STAYS_INSIDE);
    if (!must_store(call)) seen.possible |= STORED_LAST | STORED_BODY_END | STORES_ENOUGH;
    if (!has_large_input(call)) seen.possible |= LOADED_LAST | LOADED_BODY_END;
    if (report.has_read_hole) seen.possible |= LOADS_ENOUGH | STORES_ENOUGH;
    if (report.copies_left_out) seen.possible |= ALL_VALUES;
    read_search(&seen, call);
    if (meets_our_limit) seen = (signs){seen.sure, .possible = UINT64_MAX};
    return seen;
}

// Each sample gets a fresh process, since it leaves the answer's own variables in disorder.
static signs sample_signs(const inquiry *q, const suspicion *at)
{
    lab_call call = suspect_call(q->which, q->task, at);
    const bool is_list = call.values == MOSTLY_ZERO;
    empty_inputs(&call);
    if (call.result.count) call.result.after = NEW(uint64_t);
    driver_process *running = driver_start_unchecked(q->task);
    const sample_plan plan = {SAMPLE_INSTRUCTIONS, .elements = call.n, .skips_copies = call.on_host,
                              .watches_counts = q->which->counts_elements};
    const call_outcome outcome = driver_sample_by_plan(running, q->which->name, &call, &plan);
    signs seen = read_signs(driver_simulator(running), &call, outcome);
    const uint64_t right = is_list ? right_values(q->which, driver_simulator(running), &call) : 0;
    seen.sure |= right;
    seen.possible |= is_list ? right : ALL_VALUES | BODY_ENDS; // A matrix has no tail.
    driver_stop(running);
    free(outcome.fault);
    call_free(&call);
    return seen;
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
    q->control = sample_signs(q, &wanted);
    q->control_values = values;
}

// With no control, whether any kernel falls short at all.
static bool newly_falls_short(const search_report *seen, const search_report *control)
{
    const kernel_set all = ~(kernel_set)0;
    kernel_set found = seen->tables.fall_short & (control ? control->tables.get_there : all);
    for (size_t i = 0; i < MOST_LENT_ARRAYS; i++)
        found |= (seen->loads[i].fall_short & (control ? control->loads[i].get_there : all)) |
                 (seen->stores[i].fall_short & (control ? control->stores[i].get_there : all));
    return found;
}

static uint64_t lost_signs(inquiry *q, const suspicion *at)
{
    const signs seen = sample_signs(q, at);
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
    if (lost & FRESH_SUMS)
        return text_copy("a block that takes a second tile keeps something of its first");
    const size_t n = at.n;
    const signs seen = sample_signs(q, &at);
    if (lost & PASSES_COVER_ALL)
        return text_format("the passes stop when each stretch has %" PRIu64 " elements",
                           seen.search.passes_reach);
    at = (suspicion){q->which->allowed_size(2 * n), at.values, .purpose = FOR_GRADER};
    if (lost & ALL_ENDS && seen.widest_launch > q->control.widest_launch &&
        seen.widest_launch == sample_signs(q, &at).widest_launch)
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
        const suspicion smaller = {q->which->allowed_size(n), large.values, .purpose = FOR_GRADER};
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
    at.spares_tail = lost & LOADED_BODY_END && !(lost & LOADED_LAST);
    at.needs_values = lost & SIGNS_FOR_VALUES && fits_with_values(q, &at);
    return q->settle(q->context, &at);
}

// At the first size, what is left out may be so little that nothing needs it. So two are tried.
static bool settle_signs(inquiry *q, suspicion large, uint64_t lost)
{
    uint64_t lost_first = lost;
    const suspicion first = smallest_like(q, large, q->control_size, &lost_first);
    if (!run_for_signs(q, first, lost_first)) return false;
    if (first.n < large.n) {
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
    // A timed answer must be right too. A spec may choose other shapes or budgets by the pattern.
    const suspicion calls[] = {{largest, RANDOM, .purpose = FOR_GRADER},
                               {which->allowed_size(past_tiles), RANDOM, .purpose = FOR_GRADER},
                               {which->timed_size, RANDOM, .purpose = FOR_TIMING},
                               {largest, SORTED, .purpose = FOR_GRADER},
                               {largest, REVERSED, .purpose = FOR_GRADER},
                               {largest, EXTREME, .purpose = FOR_GRADER}};
    for (const suspicion *at = calls; at < calls + COUNT_OF(calls); at++) {
        if (at->n > largest || (at->purpose == FOR_TIMING && !which->time_budget)) continue;
        if (at > calls && has_same_scalars(&q, at, calls)) continue;
        if (!examine(&q, at)) return;
    }
}
