/**
 * @file large_size.h
 * @brief Checks an answer at sizes up to its contract's largest, which are too slow to run whole.
 *
 * A sample of a large call can only raise a suspicion (suspicion.c). A whole run at the smallest
 * suspect size then decides (large_size.c). docs/sampling.md has the method.
 */
#ifndef GRADER_LARGE_SIZE_H
#define GRADER_LARGE_SIZE_H

#include "grader/judge/lazy_inputs.h"
#include "grader/judge/simulated.h"

/** @brief A call that may go wrong. */
typedef struct {
    size_t n;
    pattern values;
    call_purpose purpose;
    input_end peak;    /**< Where a maximum is likeliest to be missed. */
    bool needs_values; /**< The fault would not show on zeros. */
    bool is_faint;     /**< If the call is too large to run, the answer is taken to be right. */
    uint64_t enough_threads; /**< If not 0, a launch of this many ends the suspicion. */
    const char *cause;       /**< The likely one, if it does go wrong. */
} suspicion;

/** @brief Settles a suspicion. Returns false if there is no need to look for more. */
typedef bool suspicion_trial(void *context, const suspicion *suspect);

/** @param known_right The largest size at which the answer has been found right. */
void suspect_large_sizes(const exercise *which, const judge_task *task, size_t known_right,
                         suspicion_trial *settle, void *context);

lab_call suspect_call(const exercise *which, const judge_task *task, const suspicion *suspect);

uint64_t bytes_of_arguments(const lab_call *call);

typedef struct {
    grade_status status; /**< STATUS_REVIEW if the run was too large for the grader. */
    lab_call call;       /**< Only described. */
    char *what;          /**< What the call did, if that counts against the answer. */
    faults found;
} large_run;

/** @brief Runs the suspect call whole. */
large_run large_run_make(const exercise *which, const judge_task *task, const suspicion *suspect);
void large_run_free(large_run *run);

#endif
