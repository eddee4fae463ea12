#include "grader/judge/signs.h"

#include <string.h>

#include "grader/judge/lazy_inputs.h"
#include "spec/answer.h"

enum {
    SAMPLE_INSTRUCTIONS = 1500000,
    // Both ends, with zeros between them.
    SHORT_TWIN = 16,
    // Of each small output. A histogram counts the ends in these.
    VALUES_COMPARED = 4,
};

// The share of the data that a sample must seem to move, and the share under which it falls short.
// The gap is for the error of that estimate.
static const double clearly_all = 0.9, clearly_part = 0.6;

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
static uint64_t right_values(const exercise *which, warpsim *sim, const lab_call *call,
                             input_end peak)
{
    if (call->on_host) return ALL_VALUES;
    lab_call twin = exercise_describe(which, FOR_GRADER, SHORT_TWIN, RANDOM, 0);
    keep_only_ends(&twin, peak);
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

static bool has_race(const warpsim *sim)
{
    for (size_t i = 0; i < warpsim_finding_count(sim); i++) {
        const finding *found = warpsim_finding(sim, i);
        const bool is_race =
            found->kind == FINDING_SHARED_RACE || found->kind == FINDING_GLOBAL_RACE;
        if (is_race && found->severity == SEVERITY_ERROR) return true;
    }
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
    // Such passes may be over the blocks' totals. They spread a value through absent blocks too.
    if (search->passes_reach && search->passes_reach < call->n)
        seen->possible = (seen->possible | ALL_VALUES) & ~PASSES_COVER_ALL;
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
                          (outcome.fault ? 0 : RETURNS) | (has_race(sim) ? 0 : FREE_OF_RACES);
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
signs sample_signs(const exercise *which, const judge_task *task, const suspicion *at)
{
    lab_call call = suspect_call(which, task, at);
    const bool is_list = call.values == MOSTLY_ZERO;
    if (!is_list) empty_inputs(&call);
    if (call.result.count) call.result.after = NEW(uint64_t);
    driver_process *running = driver_start_unchecked(task);
    // A product has no such step, and skipped rounds would upset its ring of tiles.
    if (!call.multiply_adds) warpsim_watch_small_steps(driver_simulator(running));
    const sample_plan plan = {SAMPLE_INSTRUCTIONS, .elements = call.n, .skips_copies = call.on_host,
                              .watches_counts = which->counts_elements};
    const call_outcome outcome = driver_sample_by_plan(running, which->name, &call, &plan);
    signs seen = read_signs(driver_simulator(running), &call, outcome);
    const uint64_t right =
        is_list ? right_values(which, driver_simulator(running), &call, at->peak) : 0;
    seen.sure |= right;
    seen.possible |= is_list ? right : ALL_VALUES | BODY_ENDS; // A matrix has no tail.
    driver_stop(running);
    free(outcome.fault);
    call_free(&call);
    return seen;
}

bool newly_falls_short(const search_report *seen, const search_report *control)
{
    const kernel_set all = ~(kernel_set)0;
    kernel_set found = seen->tables.fall_short & (control ? control->tables.get_there : all);
    for (size_t i = 0; i < MOST_LENT_ARRAYS; i++)
        found |= (seen->loads[i].fall_short & (control ? control->loads[i].get_there : all)) |
                 (seen->stores[i].fall_short & (control ? control->stores[i].get_there : all));
    return found;
}
