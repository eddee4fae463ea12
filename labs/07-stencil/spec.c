// Lab 7: a three-point stencil, fused with a sum of squares.
#include <string.h>

#include "grader/judge/exercise.h"

// Adds x, y and n, and returns the energy. The values have so few bits that no step rounds.
static sum_tally add_arrays(trial *call)
{
    const size_t n = call->n;
    argument *x = trial_array(call, "x", UPDATED, FLOATS, n);
    const float *y = fill_summable(call, trial_array(call, "y", INPUT, FLOATS, n), n, 2);
    trial_integer(call, "n", n);
    float *updated = memcpy(x->expected, fill_summable(call, x, 4, 1), n * sizeof(float));
    x->needed = n > 2 ? n - 2 : 0;
    sum_tally energy = {0};
    for (size_t i = 1; i + 1 < n; i++) {
        updated[i] += (y[i - 1] + y[i + 1]) / 2;
        tally_add(&energy, (double)y[i] * y[i]);
    }
    return energy;
}

static void prepare_step(trial *call)
{
    const sum_tally energy = add_arrays(call);
    expect_sum(trial_array(call, "energy", OUTPUT, DOUBLES, 1), &energy, IN_FLOAT);
}

// The least that the contract allows, an odd amount that is still too little, or plenty.
static size_t device_bytes_for(const trial *call)
{
    enum { LEAST = 4096, SMALL = 5000 };
    if (call->values == RANDOM && call->n <= SMALL) return LEAST;
    return call->values == SORTED ? LEAST + 16 * call->n : (LEAST + call->n) | 1;
}

static void prepare_streamed(trial *call)
{
    call->on_host = true;
    const sum_tally energy = add_arrays(call);
    call->device_limit = device_bytes_for(call);
    trial_integer(call, "device_bytes", call->device_limit);
    expect_sum(trial_returns(call, DOUBLES), &energy, IN_FLOAT);
}

// An answer that leaves the halo to the cache loads y three times, so more traffic is allowed.
// clang-format off
#define STENCIL_BUDGETS {&traffic, 4}, SPREAD_BUDGETS, FEW_ATOMICS
// clang-format on

EXERCISE(7, stencil_step, .prepare = prepare_step, .budgets = {STENCIL_BUDGETS})

EXERCISE(7, stencil_streamed, .prepare = prepare_streamed, .largest_size = 1 << 18,
         .full_size = 1 << 24, .budgets = {COUNTS_ON_SHOW})

EXERCISE(7, stencil_fast, .prepare = prepare_step,
         .budgets = {STENCIL_BUDGETS, {&load_requests, SHOWN_ONLY}})
