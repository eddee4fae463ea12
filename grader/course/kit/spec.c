// Lab 99: saxpy. grader/judge/exercise.h lists what an exercise can say.
#include "grader/judge/exercise.h"

// Adds the arguments in order, with the CPU's answer. A power of two as the factor rounds nothing,
// so a fused multiply-add gives the same bits as two steps.
static void prepare_update(trial *call)
{
    const size_t n = call->n;
    const float a = (float)(2 << random_below(call, 4));
    trial_real(call, "a", FLOATS, a);
    const float *x = fill_summable(call, trial_array(call, "x", INPUT, FLOATS, n), 1, 1);
    const argument *y = trial_array(call, "y", UPDATED, FLOATS, n);
    trial_integer(call, "n", n);
    const float *before = fill_summable(call, y, 1, 1);
    float *after = y->expected;
    for (size_t i = 0; i < n; i++) after[i] = a * x[i] + before[i];
}

EXERCISE(99, saxpy, .prepare = prepare_update, .budgets = {STREAMING_BUDGETS})
