// Lab 1: one thread adds two numbers.
#include <limits.h>

#include "lab.h"
#include "spec/spec.h"

LAB(1, "a first kernel")

static void sum_arguments(lab_call *call)
{
    // Two ints in the call's pattern, each so small that their sum fits.
    const argument terms = {
        .type = INTS, .count = 2, .rule = integers(INT_MAX / 2), .seed = call->seed};
    add_scalar(call, "a", INTS, integer_element(call, &terms, 0));
    add_scalar(call, "b", INTS, integer_element(call, &terms, 1));
    add_result(call, INTS);
}

static void sum_answer(lab_call *call)
{
    *(int *)call->result.expected = (int)(scalar_named(call, "a") + scalar_named(call, "b"));
}

static size_t always_one(size_t n)
{
    (void)n;
    return 1;
}

EXERCISE(simple_sum, sum_arguments, sum_answer, .allowed_size = always_one, .every_pattern = true,
         .budgets = {{INSTRUCTIONS, SHOWN_ONLY}})
