// Lab 8: the transpose.
#include "grader/judge/exercise.h"
#include "grader/judge/matrix.h"

static void prepare_transpose(trial *call)
{
    const shape size = trial_shape(call);
    const float *in = fill_summable(call, trial_array(call, "in", INPUT, FLOATS, call->n), 1, 1);
    float *out = trial_array(call, "out", OUTPUT, FLOATS, call->n)->expected;
    trial_integer(call, "rows", size.rows);
    trial_integer(call, "columns", size.columns);
    for (size_t r = 0; r < size.rows; r++)
        for (size_t c = 0; c < size.columns; c++) out[c * size.rows + r] = in[r * size.columns + c];
}

#define TRANSPOSE .prepare = prepare_transpose, .largest_size = 1 << 18, .full_size = 1 << 24

// With no tile, the best shape of block moves 1.5 times the bytes. A tile of 16 keeps 2 conflicts
// even when it is padded, and has 7 when it is not.
// clang-format off
#define COALESCED {&traffic, 1.3}, SPREAD_BUDGETS
// clang-format on

EXERCISE(8, transpose_naive, TRANSPOSE, .budgets = {{&traffic, SHOWN_ONLY}})

EXERCISE(8, transpose_tiled, TRANSPOSE, .budgets = {COALESCED, {&conflict_rate, SHOWN_ONLY}})

EXERCISE(8, transpose_fast, TRANSPOSE, .budgets = {COALESCED, {&conflict_rate, 3}})
