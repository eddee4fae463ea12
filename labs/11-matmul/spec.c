// Lab 11: matrix multiplication. A call's size is that of the product.
#include <limits.h>

#include "lab.h"
#include "spec/spec.h"

LAB(11, "matrix multiplication")

enum {
    FULL_SIZE = 1 << 22,
    FULL_DEPTH = 259,    // Many tiles and a ragged end, yet the CPU's answer takes about a second.
    COUNTED_DEPTH = 64,  // Whole tiles, so that no ragged end shows in the counts.
    ALIGNED_DEPTH = 100, // It suits wide loads, as the sides of that case do, and fills no tile.
    LARGEST_DEPTH = 9,   // One past the smallest tile. The simulator has no time for more.
    DEEP_SIZE = 33,      // One small case is deeper than shared memory holds at once.
    DEEPEST = 1031,
    LONGEST_SIDE = 65535,
    TINY_SIZE = 8, // Under this, the size is the depth too, so that a message is easy to follow.
    HARNESS_DEPTH = 256,
    TIMED_DEPTH = 256,
    LARGEST_TILE = 128,
    HUGE_DEPTH = 35, // For the benchmark's check past 2^31 elements.
};

static size_t graded_depth(size_t size, pattern values, shape product)
{
    // None, one, and each side of the usual tiles.
    static const size_t depths[] = {1, 8, 33, 4, 16, 70, 7, 32, 0, 12, 17};
    if (size >= FULL_SIZE) return FULL_DEPTH;
    if (size > SMALL_SIZE && product.rows == product.columns) return COUNTED_DEPTH;
    if (size > SMALL_SIZE) return product.rows % 4 ? LARGEST_DEPTH : ALIGNED_DEPTH;
    if (size == DEEP_SIZE && values == RANDOM) return DEEPEST;
    return size < TINY_SIZE ? size : depths[(size + values) % COUNT_OF(depths)];
}

// Whole tiles, so that the reference is at its best. Each shape fills one wave of blocks.
static shape timed_product(lab_call *call)
{
    static const shape in_tiles[] = {{15, 17}, {17, 15}, {14, 18}, {18, 14}};
    const shape tiles = in_tiles[call_random(call, 0, COUNT_OF(in_tiles))];
    const shape product = {tiles.rows * LARGEST_TILE, tiles.columns * LARGEST_TILE};
    call->n = product.rows * product.columns;
    return product;
}

static void product_arguments(lab_call *call)
{
    const size_t size = call->n;
    // At the largest size, one pattern asks for the greatest depth. Its product is small.
    const bool is_deep =
        call->purpose == FOR_GRADER && size >= FULL_SIZE && call->values == EXTREME;
    if (is_deep) call->n = DEEP_SIZE;
    const shape product = call->purpose == FOR_TIMING ? timed_product(call) : call_shape(call);
    const size_t m = product.rows, n = product.columns;
    size_t k = is_deep ? LONGEST_SIDE : graded_depth(size, call->values, product);
    if (call->purpose == FOR_HARNESS) k = MIN(m, HARNESS_DEPTH);
    if (call->purpose == FOR_TIMING) k = TIMED_DEPTH;
    if (call->purpose == FOR_BENCHMARK) k = size > INT_MAX ? HUGE_DEPTH : m;
    add_input(call, "a", FLOATS, m * k, summable(k, 2));
    add_input(call, "b", FLOATS, k * n, summable(k, 2));
    add_output(call, "c", FLOATS, m * n)->columns = n;
    add_size(call, "m", m);
    add_size(call, "n", n);
    add_size(call, "k", k);
    call->multiply_adds = m * n * k;
}

static void product_answer(lab_call *call)
{
    const size_t m = scalar_named(call, "m"), n = scalar_named(call, "n"),
                 k = scalar_named(call, "k");
    const float *a = input_named(call, "a"), *b = input_named(call, "b");
    float *c = expected_named(call, "c");
    IN_PARALLEL
    for (size_t i = 0; i < m; i++)
        for (size_t p = 0; p < k; p++)
            for (size_t j = 0; j < n; j++) c[i * n + j] += a[i * k + p] * b[p * n + j];
}

#define PRODUCT product_arguments, product_answer, .largest_size = 1 << 18, .full_size = FULL_SIZE

// A shared tile of side T fetches 8 / T bytes for each multiply-add, and no tile 4 or more. Tiles
// of 128 by 256 are still under the busiest block's share.
// clang-format off
#define REUSE {FETCHES_PER_PRODUCT, 1.05}, {BUSIEST_BLOCK, 0.6}, {TINY_BLOCKS, 2}
// clang-format on

EXERCISE(matmul_naive, PRODUCT, .counted_size = 1 << 14,
         .budgets = {{FETCHES_PER_PRODUCT, SHOWN_ONLY}, {LOADS_PER_PRODUCT, SHOWN_ONLY}})

EXERCISE(matmul_tiled, PRODUCT, .budgets = {REUSE, {LOADS_PER_PRODUCT, SHOWN_ONLY}})

EXERCISE(matmul_fast, PRODUCT, .time_budget = 2,
         .budgets = {{FETCHES_PER_PRODUCT, SHOWN_ONLY}, {LOADS_PER_PRODUCT, SHOWN_ONLY}})
