// Lab 11: matrix multiplication. A case's size is that of the product.
#include "grader/judge/exercise.h"
#include "grader/judge/matrix.h"

enum { FULL_SIZE = 1 << 22, LARGE = 5000 };

// Shallow where the product is large, to keep the simulator quick.
static size_t depth_for(size_t size, pattern values, shape product)
{
    static const size_t depths[] = {1, 8, 33, 4, 16, 70, 7, 32, 0, 12, 17};
    if (size >= FULL_SIZE) return 259;
    if (size > LARGE) return product.rows == product.columns ? 64 : product.rows % 4 ? 9 : 100;
    if (size == 33 && values == RANDOM) return 1031; // More than shared memory holds at once.
    return size < 8 ? size : depths[(size + values) % COUNT_OF(depths)];
}

static void prepare_product(trial *call)
{
    const size_t size = call->n;
    const shape product = trial_shape(call);
    const size_t m = product.rows, n = product.columns, k = depth_for(size, call->values, product);
    const float *a = fill_summable(call, trial_array(call, "a", INPUT, FLOATS, m * k), k, 2);
    const float *b = fill_summable(call, trial_array(call, "b", INPUT, FLOATS, k * n), k, 2);
    float *c = trial_array(call, "c", OUTPUT, FLOATS, m * n)->expected;
    trial_integer(call, "m", m);
    trial_integer(call, "n", n);
    trial_integer(call, "k", k);
    call->multiply_adds = m * n * k;
    for (size_t i = 0; i < m; i++)
        for (size_t p = 0; p < k; p++)
            for (size_t j = 0; j < n; j++) c[i * n + j] += a[i * k + p] * b[p * n + j];
}

#define PRODUCT .prepare = prepare_product, .largest_size = 1 << 18, .full_size = FULL_SIZE

// A shared tile of side T fetches 8 / T bytes for each multiply-add, and no tile 4 or more.
// clang-format off
#define REUSE {&fetches_per_product, 1.05}, {&busiest_block, 0.6}, {&tiny_blocks, 2}
// clang-format on

EXERCISE(11, matmul_naive, PRODUCT, .counted_size = 1 << 14,
         .budgets = {{&fetches_per_product, SHOWN_ONLY}, {&loads_per_product, SHOWN_ONLY}})

EXERCISE(11, matmul_tiled, PRODUCT, .budgets = {REUSE, {&loads_per_product, SHOWN_ONLY}})

// One output a thread takes 2 loads, or 1.25 with float4; 2 x 2 outputs take 1, and 8 x 1
// take 1.13.
EXERCISE(11, matmul_fast, PRODUCT, .budgets = {REUSE, {&loads_per_product, 1.22}})
