#include "grader/judge/large_size.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "grader/judge/compare.h"
#include "grader/judge/lazy_inputs.h"
#include "spec/answer.h"
#include "support/text.h"

enum {
    // For the answer's own arrays. With the call's outputs, the grader then stays under 1 GB.
    SPARE_DEVICE_BYTES = 400 << 20,
};

// One to a few minutes.
#define MOST_INSTRUCTIONS 3000000000ULL
#define MOST_IF_FAINT 1000000000ULL

// Zeros that are only read take no memory, and what is not judged needs no copy. The simulator
// makes its own inputs, so ours can wait until it has gone.
static void make_inputs(lab_call *call)
{
    for (argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (each->role != SCALAR && !each->before && (is_input(each) || call->on_host))
            each->before = argument_make(call, each);
}

static void allocate_large(lab_call *call)
{
    if (call->on_host) make_inputs(call);
    for (argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (each->role == SCALAR) continue;
        if (is_output(each) || call->on_host) each->after = allocate(argument_bytes(each), 1);
        if (is_output(each)) each->expected = allocate(argument_bytes(each), 1);
    }
    call->result.after = call->result.count ? NEW(uint64_t) : NULL;
    call->result.expected = call->result.count ? NEW(uint64_t) : NULL;
}

uint64_t bytes_of_arguments(const lab_call *call)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < call->count; i++) bytes += argument_bytes(&call->arguments[i]);
    return bytes;
}

// Returns the fault of the call, if it has one.
static call_outcome run_whole(const exercise *which, const judge_task *task, large_run *run,
                              const suspicion *suspect)
{
    const uint64_t enough_threads = suspect->enough_threads;
    driver_process *running =
        driver_start_large(task, bytes_of_arguments(&run->call) + SPARE_DEVICE_BYTES);
    warpsim *sim = driver_simulator(running);
    warpsim_skip_launches(sim, enough_threads);
    warpsim_watch_small_steps(sim);
    call_outcome outcome = driver_call(running, which->name, &run->call,
                                       suspect->is_faint ? MOST_IF_FAINT : MOST_INSTRUCTIONS);
    run->found = faults_of(sim, &run->call, false, !outcome.fault);
    // A run that has left out a launch proves nothing.
    outcome.is_ours |= enough_threads && warpsim_widest_launch(sim) >= enough_threads;
    driver_stop(running);
    return outcome;
}

static void decide(const exercise *which, large_run *run, call_outcome outcome,
                   const suspicion *suspect)
{
    const char *cause = suspect->cause;
    if (outcome.is_ours || run->found.lacking.count || run->found.endless) {
        run->status = STATUS_REVIEW;
        if (suspect->is_faint) return;
        run->what = text_format("seems to go wrong, but the grader cannot run so large a call to "
                                "its end, so an instructor must judge it.\nLikely cause: %s",
                                cause);
        return;
    }
    make_inputs(&run->call);
    if (!outcome.fault) which->answer(&run->call);
    AUTO_FREE char *wrong = outcome.fault ? text_copy(outcome.fault) : compare_outputs(&run->call);
    run->status = wrong ? STATUS_FAIL : STATUS_PASS;
    if (wrong)
        run->what = text_format("%s\nIt is right at smaller sizes. Likely cause: %s", wrong, cause);
}

large_run large_run_make(const exercise *which, const judge_task *task, const suspicion *suspect)
{
    // The exercises of a file are judged side by side. They take turns at needing so much memory.
    const int turn = open(task->executable, O_RDONLY | O_CLOEXEC);
    flock(turn, LOCK_EX);
    large_run run = {.call = suspect_call(which, task, suspect)};
    allocate_large(&run.call);
    const call_outcome outcome = run_whole(which, task, &run, suspect);
    decide(which, &run, outcome, suspect);
    free(outcome.fault);
    call_free(&run.call);
    run.call = suspect_call(which, task, suspect);
    close(turn);
    return run;
}

void large_run_free(large_run *run)
{
    call_free(&run->call);
    free(run->what);
    faults_free(&run->found);
}
