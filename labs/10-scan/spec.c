// Lab 10: an inclusive scan of ints.
#include <limits.h>

#include "grader/judge/exercise.h"

static void prepare_scan(trial *call)
{
    const size_t n = call->n;
    int *x = trial_array(call, "x", INPUT, INTS, n)->before;
    int *y = trial_array(call, "y", OUTPUT, INTS, n)->expected;
    trial_integer(call, "n", n);
    fill_ints(call, x, n, (int)(INT_MAX / (n + 1)) - 1);
    for (size_t i = 0; i < n; i++) y[i] = x[i] + (i ? y[i - 1] : 0);
}

// It takes a launch and a trip through memory for each doubling, so it is tried on less.
EXERCISE(10, scan_steps, .prepare = prepare_scan, .counted_size = 1 << 14, .largest_size = 1 << 16,
         .full_size = 1 << 24, .budgets = {COUNTS_ON_SHOW})

// Two passes move the bytes twice, or four times if a thread takes two neighbours.
EXERCISE(10, scan_blocks, .prepare = prepare_scan,
         .budgets = {
             {&traffic, 4.3}, SPREAD_BUDGETS, {&idle_lanes, 45}, {&instructions, SHOWN_ONLY}})

// Adding up first and then scanning moves 1.5 times the bytes.
EXERCISE(10, scan_fast, .prepare = prepare_scan,
         .budgets = {
             {&traffic, 1.45}, SPREAD_BUDGETS, {&idle_lanes, 45}, {&instructions, SHOWN_ONLY}})
