#include "grader/judge/retrial.h"

#include <math.h>
#include <string.h>

#include "grader/judge/compare.h"
#include "grader/judge/resemblance.h"
#include "spec/answer.h"
#include "spec/random.h"
#include "support/text.h"

enum { MOST_DEATHS = 4 };

// Bytes are short already. A call with no array has its input in its scalars.
static bool can_shrink(const lab_call *call, const argument *each)
{
    if (each->role == SCALAR) return bytes_to_load(call) == 0 && each->type == INTS;
    return is_input(each) && !each->rule.is_structure && !each->rule.sets_bounds &&
           each->type != BYTES;
}

static double value_at(const argument *array, size_t index)
{
    return (double)element_value(array->type, array->before, index);
}

static double largest_magnitude(const lab_call *call)
{
    double largest = 0;
    for (const argument *each = call->arguments; each < call->arguments + call->count; each++)
        for (size_t i = 0; can_shrink(call, each) && i < each->count; i++)
            largest = fmax(largest, fabs(value_at(each, i)));
    return largest;
}

// Scaling keeps the signs and the order of the values, which a pattern may be about.
static double shrunk(const argument *array, size_t index, double largest, shrinking how)
{
    const double value = value_at(array, index), limit = how == TWO_DIGITS ? 99 : 9;
    if (how == POSITIVE_DIGITS) return (double)(1 + random_at(array->seed, index) % 9);
    return value == 0 ? 0 : copysign(ceil(fabs(value) / largest * limit), value);
}

static void shrink_inputs(const exercise *which, lab_call *call, shrinking how)
{
    const double largest = largest_magnitude(call);
    for (argument *each = call->arguments; each < call->arguments + call->count; each++) {
        for (size_t i = 0; can_shrink(call, each) && i < each->count; i++)
            element_store(each->type, each->before, i, shrunk(each, i, largest, how));
        if (each->expected) memset(each->expected, 0, argument_bytes(each));
    }
    if (call->result.expected) memset(call->result.expected, 0, argument_bytes(&call->result));
    which->answer(call);
    if (call->values == EXTREME) call->values = DUPLICATE; // That is all that is left of it.
}

size_t main_block_size(const warpsim *sim)
{
    warpsim_counts most = {0};
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++)
        if (warpsim_kernel_at(sim, i)->counts.threads > most.threads)
            most = warpsim_kernel_at(sim, i)->counts;
    return most.blocks ? most.threads / most.blocks : 0;
}

static bool waits_but_shares_nothing(const warpsim *sim)
{
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++) {
        const warpsim_counts *counts = &warpsim_kernel_at(sim, i)->counts;
        // Threads that count or vote at a barrier share through it.
        if (warpsim_kernel_at(sim, i)->votes_at_barrier) continue;
        if (counts->barriers && !counts->shared_load_requests && !counts->shared_store_requests &&
            !counts->shared_atomics)
            return true;
    }
    return false;
}

static void describe(retrial *made, const retrials *all, const lab_call *call, const char *fault)
{
    AUTO_FREE char *wrong = fault                   ? text_copy(fault)
                            : all->which->must_race ? compare_inputs(call)
                                                    : compare_outputs(call);
    made->is_right = !wrong;
    if (!wrong) return;
    AUTO_FREE char *called = call_text(call, all->which->name);
    made->text = text_format("%s %s", called, wrong);
    made->output = driver_output(all->running, OUTPUT_KEPT);
    if (fault || all->which->must_race) return;
    made->shares_nothing = waits_but_shares_nothing(driver_simulator(all->running));
    first_wrong_output(call, &made->first_wrong);
    made->resemblance = resemblance_of(call, main_block_size(driver_simulator(all->running)));
}

retrial retrial_make(retrials *all, numbered_case tried, shrinking values)
{
    retrial made = {.tried = tried};
    if (all->is_spent || all->deaths == MOST_DEATHS) return made;
    if (!all->running) all->running = driver_start(all->task, BACKEND_SIM);
    AUTO(call_free)
    lab_call call = case_call(all->which, tried.chosen, all->task->seed, tried.serial);
    if (values != AS_THEY_ARE) shrink_inputs(all->which, &call, values);
    const call_outcome outcome = driver_call(all->running, all->which->name, &call,
                                             instructions_allowed(all->which, tried.chosen.n));
    warpsim *sim = driver_simulator(all->running);
    AUTO(faults_free) faults found = faults_of(sim, &call, all->which->must_race, !outcome.fault);
    const bool is_ours = outcome.is_ours || found.lacking.count;
    const bool is_wide = warpsim_widest_launch(sim) > WIDE_GRID;
    all->is_spent = is_ours || is_wide || found.endless || outcome.met_limit;
    made.has_returned = !outcome.fault && !found.endless;
    findings_keep_all(&made.findings, &found.costly);
    if (!is_ours && !(found.endless && is_wide))
        describe(&made, all, &call, found.endless ? OUT_OF_INSTRUCTIONS : outcome.fault);
    if (outcome.fault) {
        retrials_end(all);
        all->deaths++;
    }
    free(outcome.fault);
    return made;
}

void retrial_free(retrial *done)
{
    free(done->text);
    free(done->resemblance);
    free(done->output);
    findings_free(&done->findings);
    *done = (retrial){0};
}

void retrials_end(retrials *all)
{
    if (all->running) driver_stop(all->running);
    all->running = NULL;
}
