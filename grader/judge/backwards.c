#include "grader/judge/compare.h"
#include "grader/judge/simulated.h"
#include "support/text.h"

// A block that waits for the one before it may not finish in this order. That has a warning. But a
// place that comes out wrong may lie outside the array, and then the call ends with a fault too.
static bool can_be_judged(const warpsim *sim, call_outcome outcome)
{
    for (size_t i = 0; i < warpsim_finding_count(sim); i++)
        if (warpsim_finding(sim, i)->kind != FINDING_OUT_OF_BOUNDS) return false;
    return !outcome.fault || warpsim_finding_count(sim) > 0;
}

char *wrong_when_run_backwards(const exercise *which, const judge_task *task, lab_call *call,
                               uint64_t allowed)
{
    driver_process *running = driver_start_unchecked(task);
    warpsim_run_backwards(driver_simulator(running));
    const call_outcome outcome = driver_call(running, which->name, call, allowed);
    AUTO_FREE char *wrong = NULL;
    if (can_be_judged(driver_simulator(running), outcome))
        wrong = outcome.fault ? text_copy(outcome.fault) : compare_outputs(call);
    driver_stop(running);
    free(outcome.fault);
    if (!wrong) return NULL;
    return text_format("%s\nIt is right only while blocks, warps and lanes take their turns from "
                       "the first to the last. This call ran them backwards, as a card may. An "
                       "atomic gives out its values in the order in which the threads arrive. And "
                       "a block may overtake an earlier one, and read what an older launch left in "
                       "that one's flag.",
                       wrong);
}
