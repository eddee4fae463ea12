// Lab 9: a histogram of bytes.
#include "spec/spec.h"
#include "lab.h"

LAB(9, "the histogram")

enum {
    COUNTED = 1 << 20,  // As many bytes as the ints that other labs count.
    LONG_INPUT = 10000, // Past the small cases.
};

// The first half is one value. Such a run overflows a private counter that is too narrow.
static double with_long_run(const lab_call *call, const argument *x, size_t i)
{
    return byte_element(call, x, i < x->count / 2 ? 0 : i);
}

static void histogram_arguments(lab_call *call)
{
    argument *x = add_input(call, "x", BYTES, call->n, any_bytes());
    if (call->purpose == FOR_GRADER && call->n > LONG_INPUT && call->n != COUNTED)
        x->rule.element = with_long_run;
    add_size(call, "n", call->n);
    add_output(call, "bins", UNSIGNEDS, HISTOGRAM_BINS);
}

static void histogram_answer(lab_call *call)
{
    const unsigned char *x = input_named(call, "x");
    unsigned *bins = expected_named(call, "bins");
    for (size_t i = 0; i < call->n; i++) bins[x[i]]++;
}

#define HISTOGRAM histogram_arguments, histogram_answer, .counts_elements = true

// A block must count 512 elements for its 256 atomics. One that stores its bins for a second pass
// moves more bytes instead.
// clang-format off
#define PRIVATE_BINS {ATOMICS_PER_ELEMENT, 0.5}, {TRAFFIC, 3.5}, SPREAD_BUDGETS
// clang-format on

// An atomic per element is slow to simulate, so it is tried on less.
EXERCISE(histogram_atomic, HISTOGRAM, .largest_size = 1 << 18,
         .budgets = {{ATOMICS_PER_ELEMENT, SHOWN_ONLY}})

EXERCISE(histogram_shared, HISTOGRAM, .counted_size = COUNTED,
         .budgets = {PRIVATE_BINS, {LOAD_REQUESTS, SHOWN_ONLY}})

EXERCISE(histogram_fast, HISTOGRAM, .counted_size = COUNTED, .time_budget = 2,
         .budgets = {
             {TRAFFIC, SHOWN_ONLY}, {ATOMICS_PER_ELEMENT, SHOWN_ONLY}, {LOAD_REQUESTS, SHOWN_ONLY}})
