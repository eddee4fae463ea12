// Lab 3: the sum of an array of doubles.
#include "grader/judge/exercise.h"

static void prepare_sum(trial *call)
{
    const size_t n = call->n;
    const double *x = fill_summable(call, trial_array(call, "x", INPUT, DOUBLES, n), n, 1);
    trial_integer(call, "n", n);
    sum_tally sum = {0};
    for (size_t i = 0; i < n; i++) tally_add(&sum, x[i]);
    expect_sum(trial_array(call, "out", OUTPUT, DOUBLES, 1), &sum, IN_DOUBLE);
}

EXERCISE(3, sum_wrong, .prepare = prepare_sum, .must_race = true, .counted_size = 1 << 14,
         .largest_size = 1 << 14, .budgets = {COUNTS_ON_SHOW})

EXERCISE(3, sum_atomic, .prepare = prepare_sum, .full_size = 1 << 24,
         .budgets = {COUNTS_ON_SHOW, {&atomics_per_element, SHOWN_ONLY}})

EXERCISE(3, sum_tree, .prepare = prepare_sum,
         .budgets = {STREAMING_BUDGETS, FEW_ATOMICS, TREE_BUDGETS})

EXERCISE(3, sum_fast, .prepare = prepare_sum,
         .budgets = {STREAMING_BUDGETS, FEW_ATOMICS, {&instructions, SHOWN_ONLY}})
