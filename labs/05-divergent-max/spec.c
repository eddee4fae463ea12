// Lab 5: the maximum of an array of ints.
#include <limits.h>

#include "grader/judge/exercise.h"

enum { LARGE = 10000 };

static void prepare_max(trial *call)
{
    const size_t n = call->n;
    int *x = trial_array(call, "x", INPUT, INTS, n)->before;
    trial_integer(call, "n", n);
    int *out = trial_array(call, "out", OUTPUT, INTS, 1)->expected;
    // One element decides. Of many, a late one is the likeliest to be dropped with its block, and
    // an early one to be forgotten by a loop.
    const bool peaks_late = n > LARGE && call->values == RANDOM;
    fill_ints(call, x, n, peaks_late ? INT_MAX / 2 : INT_MAX);
    if (peaks_late)
        x[n - 1 - random_below(call, n / 64)] = INT_MAX / 2 + 1 + (int)random_below(call, n);
    if (n > LARGE && call->values == NEGATIVE)
        x[random_below(call, n / 64)] = (int)random_below(call, n);
    *out = INT_MIN;
    for (size_t i = 0; i < n; i++) *out = MAX(*out, x[i]);
}

// Counts are taken on sorted values. Every comparison then goes the same way, so an honest
// `if (other > mine)` leaves no gaps between active lanes, and the tree's own shape is what shows.
#define MAXIMUM .prepare = prepare_max, .every_pattern = true, .counted_values = SORTED

// A few conflicts are let through for a last step over a handful of partials.
// clang-format off
#define CONVERGENT {&scattered_lanes, 28}, {&bank_conflicts, 32}, {&divergence, SHOWN_ONLY}
// clang-format on

EXERCISE(5, max_divergent, MAXIMUM,
         .budgets = {{&scattered_lanes, SHOWN_ONLY},
                     {&bank_conflicts, SHOWN_ONLY},
                     {&divergence, SHOWN_ONLY}})

EXERCISE(5, max_reduce, MAXIMUM,
         .budgets = {STREAMING_BUDGETS, FEW_ATOMICS, CONVERGENT, TREE_BUDGETS})

EXERCISE(5, max_fast, MAXIMUM, .budgets = {STREAMING_BUDGETS, FEW_ATOMICS, CONVERGENT})
