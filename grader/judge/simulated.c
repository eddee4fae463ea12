// Judging on the simulator: the cases in order, until the verdict is clear.
#include <inttypes.h>

#include "grader/judge/compare.h"
#include "grader/judge/large_size.h"
#include "grader/judge/resemblance.h"
#include "grader/judge/timed_aside.h"
#include "grader/judge/work.h"
#include "spec/answer.h"
#include "support/text.h"

enum {
    // Allowed whatever the size. It is enough for a fixed grid of millions of threads.
    BASE_INSTRUCTIONS = 60000000,
    // For the calls that test the answer as a whole: several blocks of any size, and still cheap.
    PROBE_SIZE = 3000,
    // A call is not stuck if it gets this many threads to their end, in a grid that is wider than
    // its input by as many.
    GIANT_GRID = 1 << 21,
    // `__device__` variables up to this size hold totals and partials. Larger ones are buffers.
    SMALL_VARIABLES = 64 << 10,
    // Likewise for a thread's local arrays.
    SMALL_STACK = 4 << 10,
};

typedef struct {
    const exercise *which;
    const judge_task *task;
    driver_process *running;
    uint64_t calls;
    size_t reached; // The largest size so far: a rerun up to it meets the same calls.
    bool stopped;
    exercise_verdict verdict; // `correct` and `safe` stay undecided until their first failures.
    kept_findings warnings;
    kept_findings intended; // The race that must_race asks for.
    checked_work work;
    bool can_explain; // The first failure is cheap to make again.
    numbered_case first_failure;
} judging;

static bool is_decided(const judging *state, check_kind kind)
{
    return state->verdict.checks[kind].status != STATUS_UNDECIDED;
}

uint64_t instructions_allowed(const exercise *which, size_t n)
{
    return BASE_INSTRUCTIONS + (uint64_t)which->cost * n;
}

static call_outcome make_call(judging *state, test_case chosen, lab_call *call)
{
    *call = case_call(state->which, chosen, state->task->seed, state->calls++);
    warpsim_profile(driver_simulator(state->running), chosen.is_counted);
    return driver_call(state->running, state->which->name, call,
                       instructions_allowed(state->which, chosen.n));
}

// Only the first failure of a check is kept, since it has the smallest size.
static void record(judging *state, check_kind kind, grade_status status, const lab_call *call,
                   const char *what, const kept_findings *findings)
{
    if (is_decided(state, kind)) return;
    check_result *check = &state->verdict.checks[kind];
    char *described = call_text(call, state->which->name);
    check_decide(check, status, "%s %s", described, what);
    if (findings) findings_keep_all(&check->findings, findings);
    check->has_size = true;
    check->size = state->reached;
    free(described);
}

static char *over_memory_limit(const warpsim *sim, const lab_call *call)
{
    const warpsim_usage usage = warpsim_usage_so_far(sim);
    const uint64_t held =
        usage.peak_bytes + (usage.variable_bytes > SMALL_VARIABLES ? usage.variable_bytes : 0);
    if (call->device_limit && usage.stack_bytes > SMALL_STACK)
        return text_format("gives each thread %" PRIu64
                           " bytes of local arrays. They lie in device memory, so "
                           "a thread may have only %d",
                           usage.stack_bytes, SMALL_STACK);
    if (!call->device_limit || held <= call->device_limit) return NULL;
    return text_format("held %" PRIu64 " bytes of device memory at once, over its budget of %zu",
                       held, call->device_limit);
}

static char *work_not_done(judging *state, test_case chosen, const lab_call *call)
{
    const warpsim *sim = driver_simulator(state->running);
    char *fault = work_avoided(sim, call);
    if (!fault || warpsim_usage_so_far(sim).host_visible_bytes == 0) return fault;
    const call_outcome again = call_with_buffers_hidden(
        state->which, state->task, chosen, instructions_allowed(state->which, chosen.n));
    if (again.is_ours) record(state, CHECK_CORRECT, STATUS_REVIEW, call, again.fault, NULL);
    const bool is_confirmed = again.fault;
    free(again.fault);
    if (is_confirmed) return fault;
    free(fault);
    return NULL;
}

static char *wrong_output(const warpsim *sim, const lab_call *call)
{
    char *fault = compare_outputs(call);
    AUTO_FREE char *looks = fault ? resemblance_of(call, main_block_size(sim)) : NULL;
    if (looks) text_replace(&fault, text_format("%s\n" RESEMBLANCE, fault, looks));
    return fault;
}

static char *wrong_with(judging *state, test_case chosen, const lab_call *call)
{
    const warpsim *sim = driver_simulator(state->running);
    const bool must_race = state->which->must_race;
    char *fault = must_race ? compare_inputs(call) : wrong_output(sim, call);
    if (!fault) fault = over_memory_limit(sim, call);
    if (!fault && chosen.is_largest && must_race && state->intended.count == 0)
        fault = text_copy("has no race on its output, and the race is the point of this exercise");
    if (!fault && chosen.is_largest) fault = work_not_done(state, chosen, call);
    return fault;
}

// A card gets through a far wider grid than the simulator has time for, so the answer may be right.
static bool has_giant_grid(const warpsim *sim, size_t n)
{
    const uint64_t input_threads = 2 * n; // Rounding up to whole tiles can double them.
    return warpsim_widest_launch(sim) > input_threads + GIANT_GRID &&
           warpsim_usage_so_far(sim).finished_threads > GIANT_GRID;
}

// The limit of ours that the call met, or NULL. Such a call is never counted as wrong.
static const char *our_limit(const judging *state, size_t n, const faults *found,
                             call_outcome outcome)
{
    if (found->lacking.count)
        return "uses something that the simulator lacks, so an instructor must judge it";
    if (found->endless && has_giant_grid(driver_simulator(state->running), n))
        return "launches more threads than the simulator has time for. Use a smaller grid, or an "
               "instructor must judge it";
    return outcome.is_ours ? outcome.fault : NULL;
}

static bool is_cheap_to_explain(const judging *state, test_case chosen, const lab_call *call,
                                call_outcome outcome)
{
    size_t first = 0;
    if (chosen.n > SMALL_SIZE || outcome.met_limit) return false;
    return outcome.fault || (!state->which->must_race && first_wrong_output(call, &first));
}

static void check_result_of_call(judging *state, test_case chosen, const lab_call *call,
                                 const faults *found, call_outcome outcome)
{
    char *wrong = found->endless  ? text_copy(OUT_OF_INSTRUCTIONS)
                  : outcome.fault ? text_copy(outcome.fault)
                                  : wrong_with(state, chosen, call);
    if (wrong && !is_decided(state, CHECK_CORRECT)) {
        state->can_explain = !found->endless && is_cheap_to_explain(state, chosen, call, outcome);
        state->first_failure = (numbered_case){chosen, state->calls - 1};
    }
    if (wrong) record(state, CHECK_CORRECT, STATUS_FAIL, call, wrong, &found->costly);
    if (!wrong && chosen.is_counted)
        judge_efficiency(&state->verdict, state->which, driver_simulator(state->running), call);
    free(wrong);
}

static void check_safety_of_call(judging *state, const lab_call *call, const faults *found)
{
    if (found->costly.count == 0) return;
    const finding *cause = found->costly.items[0];
    char *unsafe =
        text_format("has a fault: %s [%s]", cause->message, finding_kind_name(cause->kind));
    record(state, CHECK_SAFE, STATUS_FAIL, call, unsafe, &found->costly);
    free(unsafe);
}

static void judge_call(judging *state, test_case chosen, const lab_call *call, call_outcome outcome)
{
    faults found =
        faults_of(driver_simulator(state->running), call, state->which->must_race, !outcome.fault);
    findings_keep_all(&state->warnings, &found.harmless);
    if (state->intended.count == 0) findings_keep_all(&state->intended, &found.intended);
    const char *limit = our_limit(state, chosen.n, &found, outcome);
    state->stopped = outcome.fault || limit || found.endless;
    if (limit) {
        findings_keep_all(&found.lacking, &found.costly);
        record(state, CHECK_CORRECT, STATUS_REVIEW, call, limit, &found.lacking);
    } else {
        check_result_of_call(state, chosen, call, &found, outcome);
        check_safety_of_call(state, call, &found);
    }
    faults_free(&found);
}

static void try_case(judging *state, test_case chosen)
{
    exercise_verdict *verdict = &state->verdict;
    if (chosen.n > state->reached || verdict->sizes.count == 0)
        LIST_PUSH(&verdict->sizes, chosen.n);
    state->reached = MAX(state->reached, chosen.n);
    const bool keeps_output = state->task->last_size != SIZE_MAX && chosen.n == state->reached &&
                              !is_decided(state, CHECK_CORRECT) && !is_decided(state, CHECK_SAFE);
    lab_call call;
    const call_outcome outcome = make_call(state, chosen, &call);
    judge_call(state, chosen, &call, outcome);
    checked_work_note(&state->work, driver_simulator(state->running), &call);
    if (keeps_output) {
        free(verdict->output);
        verdict->output = driver_output(state->running, OUTPUT_KEPT);
    }
    free(outcome.fault);
    call_free(&call);
}

// After a wrong answer with no finding, the other small cases may still show its cause.
static bool goes_on_to(const judging *state, size_t n)
{
    if (state->stopped || n > state->task->last_size) return false;
    return !is_decided(state, CHECK_CORRECT) || (!is_decided(state, CHECK_SAFE) && n <= SMALL_SIZE);
}

static void try_extra_size(judging *state, size_t n, uint64_t threads, uint64_t earlier_threads)
{
    if (!goes_on_to(state, n + 1)) return;
    const size_t more = state->which->allowed_size(extra_size_for(n, threads, earlier_threads));
    if (more > state->reached && goes_on_to(state, more))
        try_case(state, (test_case){.n = more, .values = RANDOM});
}

static bool try_suspect(void *context, const suspicion *suspect)
{
    judging *state = context;
    if (!goes_on_to(state, suspect->n)) return !is_decided(state, CHECK_CORRECT);
    large_run run = large_run_make(state->which, state->task, suspect);
    LIST_PUSH(&state->verdict.sizes, suspect->n);
    state->reached = MAX(state->reached, suspect->n);
    if (run.what) record(state, CHECK_CORRECT, run.status, &run.call, run.what, &run.found.costly);
    if (run.status != STATUS_REVIEW) check_safety_of_call(state, &run.call, &run.found);
    large_run_free(&run);
    return !is_decided(state, CHECK_CORRECT);
}

static void try_large_sizes(judging *state)
{
    if (state->which->must_race || !goes_on_to(state, state->reached + 1)) return;
    suspect_large_sizes(state->which, state->task, state->reached, try_suspect, state);
}

static test_case probe_case(const judging *state)
{
    return (test_case){.n = state->which->allowed_size(PROBE_SIZE), .values = RANDOM};
}

// With its inputs on the host, an answer could compute there and launch a kernel for show. It is
// then still right when no kernel runs.
static void try_without_kernels(judging *state)
{
    warpsim_skip_launches(driver_simulator(state->running), 1);
    lab_call call;
    const call_outcome outcome = make_call(state, probe_case(state), &call);
    if (outcome.is_ours) record(state, CHECK_CORRECT, STATUS_REVIEW, &call, outcome.fault, NULL);
    if (!outcome.fault && some_right_output(&call))
        record(state, CHECK_CORRECT, STATUS_FAIL, &call,
               "is right even when its kernels are switched off, so the host computed it; kernels "
               "must do the work",
               NULL);
    free(outcome.fault);
    call_free(&call);
}

// A race has a finding of its own, whatever it does to the result.
static void try_backwards(judging *state)
{
    const test_case chosen = {.n = state->which->allowed_size(state->which->counted_size)};
    if (!state->which->keeps_order || is_decided(state, CHECK_CORRECT) ||
        is_decided(state, CHECK_SAFE) || !goes_on_to(state, chosen.n))
        return;
    AUTO(call_free) lab_call call = case_call(state->which, chosen, state->task->seed, 0);
    AUTO_FREE char *wrong = wrong_when_run_backwards(state->which, state->task, &call,
                                                     instructions_allowed(state->which, chosen.n));
    if (wrong) record(state, CHECK_CORRECT, STATUS_FAIL, &call, wrong, NULL);
}

static bool has_inputs_on_host(const judging *state)
{
    lab_call call = case_call(state->which, probe_case(state), 0, 0);
    bool has_array = false; // It may be empty, as in a product with no depth.
    for (unsigned i = 0; i < call.count; i++) has_array |= is_input(&call.arguments[i]);
    const bool on_host = call.on_host || !has_array;
    call_free(&call);
    return on_host;
}

static void try_all_cases(judging *state)
{
    case_list cases = cases_for(state->which, state->task->seed);
    uint64_t idle_threads = 0;
    uint64_t earlier = 0;
    LIST_EACH (chosen, &cases) {
        if (!goes_on_to(state, chosen->n)) break;
        if (chosen->is_edge && idle_threads > WIDE_GRID) continue;
        const bool is_new_size = chosen->n > state->reached;
        try_case(state, *chosen);
        const uint64_t threads = warpsim_widest_launch(driver_simulator(state->running));
        if (chosen->n == 1) idle_threads = threads;
        if (chosen->is_largest) try_extra_size(state, chosen->n, threads, earlier);
        if (is_new_size) earlier = threads;
    }
    if (!state->stopped && !is_decided(state, CHECK_CORRECT) && has_inputs_on_host(state))
        try_without_kernels(state);
    LIST_FREE(&cases);
}

// The mark alone proves nothing, since students leave it in finished code.
static bool is_unstarted(const exercise *which, const judge_task *task)
{
    judging state = {.which = which, .task = task};
    state.running = driver_start(task, BACKEND_SIM);
    lab_call call;
    const call_outcome outcome = make_call(&state, probe_case(&state), &call);
    const warpsim *sim = driver_simulator(state.running);
    const bool idle = !outcome.fault && !work_attempted(sim) && warpsim_finding_count(sim) == 0 &&
                      !some_right_output(&call);
    free(outcome.fault);
    call_free(&call);
    driver_stop(state.running);
    return idle;
}

// Decides the checks that met no failure.
static void conclude(judging *state)
{
    check_result *checks = state->verdict.checks;
    if (!is_decided(state, CHECK_CORRECT)) {
        check_decide(&checks[CHECK_CORRECT], STATUS_PASS,
                     state->intended.count ? "races on its output, as it should"
                                           : "right in every case");
        findings_keep_all(&checks[CHECK_CORRECT].findings, &state->intended);
    }
    const grade_status status = checks[CHECK_CORRECT].status;
    const char *waiting = status == STATUS_REVIEW ? "waits for the review of the answer"
                                                  : "needs a right answer first";
    if (!is_decided(state, CHECK_SAFE)) {
        check_decide(&checks[CHECK_SAFE], status, "%s",
                     status == STATUS_PASS ? "no error and no leak" : waiting);
        findings_keep_all(&checks[CHECK_SAFE].findings, &state->warnings);
    }
    if (status == STATUS_PASS) return;
    check_free(&checks[CHECK_EFFICIENT]);
    check_decide(&checks[CHECK_EFFICIENT], status, "%s", waiting);
}

static bool is_to_be_timed(const judging *state)
{
    return state->which->time_budget != 0 && goes_on_to(state, state->which->timed_size) &&
           !is_decided(state, CHECK_CORRECT);
}

static void take_time(judging *state, timed_outcome timed)
{
    const work_comparison work = timed.work;
    state->verdict.time = timed.time;
    if (work == SAME_WORK) return;

    try_suspect(state,
                &(suspicion){
                    state->which->timed_size, .purpose = FOR_TIMING, .is_faint = work == OTHER_WORK,
                    .cause = "it does less work, or other work, at the size that is timed"});
    if (work == OTHER_WORK && !is_decided(state, CHECK_CORRECT)) return;
    state->verdict.time.us = 0;
    text_replace(&state->verdict.time.reason,
                 text_copy("a sample of a large call missed much of its work"));
}

// Each of these steps has processes of its own.
static void go_beyond_cases(judging *state)
{
    timed_aside timing = {0};
    if (is_to_be_timed(state)) timing = timed_aside_start(state->which, state->task, &state->work);
    try_backwards(state);
    if (!is_decided(state, CHECK_CORRECT)) try_large_sizes(state);
    if (is_to_be_timed(state))
        take_time(state, timed_aside_finish(&timing));
    else
        timed_aside_drop(&timing);
}

exercise_verdict judge_on_simulator(const exercise *which, const judge_task *task)
{
    if (task->has_todo && is_unstarted(which, task)) {
        char *message = text_format("not started: see TODO(%s)", which->name);
        const exercise_verdict verdict = verdict_of_all(STATUS_TODO, message);
        free(message);
        return verdict;
    }
    judging state = {.which = which, .task = task};
    state.running = driver_start(task, BACKEND_SIM);
    try_all_cases(&state);
    driver_stop(state.running);
    if (state.can_explain) explain_failure(&state.verdict, which, task, state.first_failure);
    go_beyond_cases(&state);
    conclude(&state);
    words_free(&state.work.kernels);
    findings_free(&state.warnings);
    findings_free(&state.intended);
    return state.verdict;
}
