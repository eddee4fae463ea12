// Lab 2: c = a + b. One addition rounds the same way everywhere, so the answer is exact.
#include "grader/judge/exercise.h"

static void prepare_add(trial *call)
{
    const size_t n = call->n;
    const float *a = fill_summable(call, trial_array(call, "a", INPUT, FLOATS, n), 1, 1);
    const float *b = fill_summable(call, trial_array(call, "b", INPUT, FLOATS, n), 1, 1);
    float *c = trial_array(call, "c", OUTPUT, FLOATS, n)->expected;
    trial_integer(call, "n", n);
    for (size_t i = 0; i < n; i++) c[i] = a[i] + b[i];
}

static void prepare_add_on_host(trial *call)
{
    call->on_host = true;
    prepare_add(call);
}

EXERCISE(2, vector_add, .prepare = prepare_add, .budgets = {STREAMING_BUDGETS})

EXERCISE(2, vector_add_host, .prepare = prepare_add_on_host, .full_size = 1 << 24,
         .budgets = {STREAMING_BUDGETS})

EXERCISE(2, vector_add_fast, .prepare = prepare_add,
         .budgets = {STREAMING_BUDGETS, {&load_requests, SHOWN_ONLY}})
