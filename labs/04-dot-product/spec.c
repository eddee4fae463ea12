// Lab 4: dot products, exact in integers and rounded in floats.
#include <limits.h>
#include <math.h>

#include "grader/judge/exercise.h"

static void prepare_exact(trial *call)
{
    const size_t n = call->n;
    int *a = trial_array(call, "a", INPUT, INTS, n)->before;
    int *b = trial_array(call, "b", INPUT, INTS, n)->before;
    trial_integer(call, "n", n);
    // As large as lets every partial sum fit 64 bits: too large for an int, or for a double.
    const int limit = (int)(INT_MAX / sqrt((double)n + 1));
    fill_ints(call, a, n, limit);
    fill_ints(call, b, n, limit);
    long long *total = trial_returns(call, LONGS)->expected;
    for (size_t i = 0; i < n; i++) *total += (long long)a[i] * b[i];
}

static void prepare_float(trial *call)
{
    const size_t n = call->n;
    const float *a = fill_summable(call, trial_array(call, "a", INPUT, FLOATS, n), n, 2);
    const float *b = fill_summable(call, trial_array(call, "b", INPUT, FLOATS, n), n, 2);
    trial_integer(call, "n", n);
    sum_tally sum = {0};
    for (size_t i = 0; i < n; i++) tally_add(&sum, (double)a[i] * b[i]);
    expect_sum(trial_array(call, "out", OUTPUT, FLOATS, 1), &sum, IN_FLOAT);
}

EXERCISE(4, dot, .prepare = prepare_exact, .budgets = {STREAMING_BUDGETS, FEW_ATOMICS})

EXERCISE(4, dot_fast, .prepare = prepare_float,
         .budgets = {STREAMING_BUDGETS, FEW_ATOMICS, {&instructions, SHOWN_ONLY}})
