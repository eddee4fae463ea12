// Lab 1: one thread adds two numbers.
#include <limits.h>

#include "grader/judge/exercise.h"

static void prepare_sum(trial *call)
{
    int terms[2];
    fill_ints(call, terms, 2, INT_MAX / 2);
    trial_integer(call, "a", terms[0]);
    trial_integer(call, "b", terms[1]);
    *(int *)trial_returns(call, INTS)->expected = terms[0] + terms[1];
}

static size_t always_one(size_t n)
{
    (void)n;
    return 1;
}

EXERCISE(1, simple_sum, .prepare = prepare_sum, .allowed_size = always_one, .every_pattern = true,
         .budgets = {{&instructions, SHOWN_ONLY}})
