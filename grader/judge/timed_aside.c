#include "grader/judge/timed_aside.h"

#include <unistd.h>

#include "grader/report/results.h"
#include "grader/report/verdict_file.h"

static timed_outcome sample_here(const timed_aside *job)
{
    timed_run run;
    timed_run_start(&run, job->which, job->task);
    const timed_outcome outcome = {run.time, compare_timed_work(job->checked, &run)};
    run.time = (predicted_time){0};
    timed_run_stop(&run);
    return outcome;
}

timed_aside timed_aside_start(const exercise *which, const judge_task *task,
                              const checked_work *checked)
{
    timed_aside job = {which, task, .checked = checked};
    if (usable_cores() == 1) return job;
    job.result = capture_open();
    if ((job.process = quiet_child_start()) > 0) return job;
    const timed_outcome outcome = sample_here(&job);
    json_t *json = json_pack("[oi]", time_to_stored_json(&outcome.time), outcome.work);
    _exit(dprintf(job.result, "%s", (char *)must_have(json_dumps(json, JSON_ENSURE_ASCII))) < 0);
}

// Returns what the process wrote, or NULL.
static json_t *await(const timed_aside *job)
{
    if (!job->process) return NULL;
    const bool worked = child_status(job->process) == 0;
    AUTO_FREE char *text = capture_read(job->result, 0, capture_size(job->result));
    close(job->result);
    return worked ? json_loads(text, 0, NULL) : NULL;
}

timed_outcome timed_aside_finish(const timed_aside *started)
{
    json_auto_t *json = await(started);
    if (!json) return sample_here(started);
    return (timed_outcome){time_from_json(json_array_get(json, 0)),
                           (work_comparison)json_integer_value(json_array_get(json, 1))};
}

void timed_aside_drop(const timed_aside *started)
{
    json_decref(await(started));
}
