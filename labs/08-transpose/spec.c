// Lab 8: the transpose.
#include "spec/spec.h"
#include "lab.h"

LAB(8, "the transpose")

static void transpose_arguments(lab_call *call)
{
    const shape size = call_shape(call);
    add_input(call, "in", FLOATS, call->n, summable(1, 1));
    add_output(call, "out", FLOATS, call->n)->columns = size.rows;
    add_size(call, "rows", size.rows);
    add_size(call, "columns", size.columns);
}

static void transpose_answer(lab_call *call)
{
    const size_t rows = scalar_named(call, "rows"), columns = scalar_named(call, "columns");
    const float *in = input_named(call, "in");
    float *out = expected_named(call, "out");
    IN_PARALLEL
    for (size_t r = 0; r < rows; r++)
        for (size_t c = 0; c < columns; c++) out[c * rows + r] = in[r * columns + c];
}

// Sides of about 500 already take many tiles each way.
#define TRANSPOSE \
    transpose_arguments, transpose_answer, .largest_size = 1 << 18, .full_size = 1 << 24

// With no tile, the best shape of block moves 1.5 times the bytes.
// clang-format off
#define COALESCED {TRAFFIC, 1.3}, SPREAD_BUDGETS
// clang-format on

EXERCISE(transpose_naive, TRANSPOSE, .budgets = {{TRAFFIC, SHOWN_ONLY}})

EXERCISE(transpose_tiled, TRANSPOSE, .budgets = {COALESCED, {CONFLICT_RATE, SHOWN_ONLY}})

EXERCISE(transpose_fast, TRANSPOSE, .time_budget = 2,
         .budgets = {{TRAFFIC, SHOWN_ONLY}, {CONFLICT_RATE, SHOWN_ONLY}})
