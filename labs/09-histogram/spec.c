// Lab 9: a histogram of bytes.
#include <string.h>

#include "grader/judge/exercise.h"

enum { BINS = 256, COUNTED = 1 << 20, LARGE = 10000 };

static void prepare_histogram(trial *call)
{
    const size_t n = call->n;
    unsigned char *x = trial_array(call, "x", INPUT, BYTES, n)->before;
    trial_integer(call, "n", n);
    int *bins = trial_array(call, "bins", OUTPUT, INTS, BINS)->expected;
    fill_bytes(call, x, n);
    // A long run of one value overflows a private counter that is too narrow.
    if (n > LARGE && n != COUNTED) memset(x, x[0], n / 2);
    for (size_t i = 0; i < n; i++) bins[x[i]]++;
}

#define HISTOGRAM .prepare = prepare_histogram, .counted_size = COUNTED

// A block must count 512 elements for its 256 atomics. One that stores its bins for a second pass
// moves more bytes instead.
// clang-format off
#define PRIVATE_BINS {&atomics_per_element, 0.5}, {&traffic, 3.5}, SPREAD_BUDGETS
// clang-format on

EXERCISE(9, histogram_atomic, .prepare = prepare_histogram, .largest_size = 1 << 18,
         .budgets = {{&atomics_per_element, SHOWN_ONLY}})

EXERCISE(9, histogram_shared, HISTOGRAM, .budgets = {PRIVATE_BINS, {&load_requests, SHOWN_ONLY}})

// Loads of single bytes make 32 requests for each KB.
EXERCISE(9, histogram_fast, HISTOGRAM, .budgets = {PRIVATE_BINS, {&load_requests, 20}})
