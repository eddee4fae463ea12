// Lab 16: tensor cores. A call's size is that of the product.
#include <math.h>
#include <string.h>

#include "lab.h"
#include "spec/spec.h"

LAB(16, "tensor cores")

enum {
    STEP = 16, // Every side is a multiple of this.
    SQUARE = STEP * STEP,
    LARGEST_TILE = 256,
    COUNTED_SIZE = LARGEST_TILE * LARGEST_TILE,
    FULL_SIZE = 1 << 22,
    LONGEST_SIDE = 65520,
    EVERY_PATTERN_SIZE = 2 * SQUARE,
    DEEP_SIZE = 3 * SQUARE,
    TALL_SIZE = 17 * SQUARE,
    TALL_SIDE = 133 * 128 + STEP, // An H100 has 132 multiprocessors.
    DEEPEST = 592,                // Twice round a ring of four slices, and a ragged end.
    COUNTED_DEPTH = 128,          // Whole slices, so that no ragged end shows in the counts.
    RAGGED_DEPTH = 80,
    FULL_DEPTH = 272,
    CONTRACT_DEPTH = 4096,
    HARNESS_DEPTH = 144,
    TIMED_DEPTH = 2048,
    // In the benchmark the rows of a repeat, or the CPU would need minutes for its answer.
    DISTINCT_ROWS = 61,
};

static size_t whole_squares(size_t n)
{
    return ROUND_UP(n, SQUARE);
}

// A row or a column of squares, so that each side meets the edge of every usual tile.
static shape small_product(size_t size, pattern values)
{
    if (size == EVERY_PATTERN_SIZE && values == NEGATIVE) return (shape){STEP, 0};
    return values == RANDOM ? (shape){size / STEP, STEP} : (shape){STEP, size / STEP};
}

// Unless it is square, its sides are odd multiples of 16, which fill no larger tile.
static shape plain_product(size_t size)
{
    const size_t squares = size / SQUARE, side = (size_t)sqrt((double)squares);
    if (side * side == squares) return (shape){side * STEP, side * STEP};
    const size_t down = (side - side / 5) | 1;
    return (shape){down * STEP, (squares / down | 1) * STEP};
}

static shape graded_product(size_t size, pattern values)
{
    if (size <= SMALL_SIZE) return small_product(size, values);
    const size_t short_side = size / LONGEST_SIDE / STEP * STEP;
    if (short_side && values == SORTED) return (shape){LONGEST_SIDE, short_side};
    if (short_side && values == REVERSED) return (shape){short_side, LONGEST_SIDE};
    return plain_product(size);
}

static size_t graded_depth(size_t size, pattern values)
{
    // Less than a slice, whole slices, and a slice with a ragged end.
    static const size_t depths[] = {16, 32, 64, 16, 80, 48, 16};
    if (size >= FULL_SIZE && values == RANDOM) return FULL_DEPTH;
    if (size > SMALL_SIZE) return size == COUNTED_SIZE ? COUNTED_DEPTH : RAGGED_DEPTH;
    if (size == EVERY_PATTERN_SIZE && values == DUPLICATE) return 0;
    if (size == DEEP_SIZE && values == RANDOM) return DEEPEST;
    return size <= SQUARE && values == RANDOM ? STEP
                                              : depths[(size / SQUARE + values) % COUNT_OF(depths)];
}

// Nearly whole tiles of any usual size. At the graded size, each shape fills one wave of blocks.
static shape timed_product(const lab_call *call)
{
    const size_t side = ROUND_UP((size_t)sqrt((double)call->n), LARGEST_TILE);
    if (side < 4 * LARGEST_TILE) return (shape){side, side};
    const size_t shorter = side - LARGEST_TILE - STEP * call_random(call, 1, 3),
                 longer = side + LARGEST_TILE;
    return call_random(call, 0, 2) ? (shape){shorter, longer} : (shape){longer, shorter};
}

static double repeating_element(const lab_call *call, const argument *array, size_t index)
{
    return summable_element(call, array, index % (DISTINCT_ROWS * array->rule.terms));
}

static void add_arguments(lab_call *call, shape product, size_t k)
{
    const size_t m = product.rows, n = product.columns;
    argument *a = add_input(call, "a", HALVES, m * k, summable(k, 2));
    if (call->purpose == FOR_BENCHMARK) a->rule.element = repeating_element;
    add_input(call, "bt", HALVES, n * k, summable(k, 2));
    add_output(call, "c", FLOATS, m * n)->columns = n;
    add_size(call, "m", m);
    add_size(call, "n", n);
    add_size(call, "k", k);
    call->n = m * n;
    call->multiply_adds = m * n * k;
}

static void product_arguments(lab_call *call)
{
    const size_t size = call->n;
    const shape plain = plain_product(size);
    if (call->purpose == FOR_GRADER && size >= FULL_SIZE && call->values == EXTREME)
        add_arguments(call, (shape){3 * STEP, STEP}, CONTRACT_DEPTH);
    else if (call->purpose == FOR_GRADER)
        add_arguments(call, graded_product(size, call->values), graded_depth(size, call->values));
    else if (call->purpose == FOR_TIMING)
        add_arguments(call, timed_product(call), TIMED_DEPTH);
    else
        add_arguments(call, plain, call->purpose == FOR_BENCHMARK ? plain.rows : HARNESS_DEPTH);
}

// Fast kernels often keep a block on each multiprocessor. One case has more tiles than that, so
// that some blocks must go on to a second.
static void fast_arguments(lab_call *call)
{
    if (call->purpose == FOR_GRADER && call->n == TALL_SIZE && call->values == RANDOM)
        add_arguments(call, (shape){TALL_SIDE, STEP}, STEP);
    else
        product_arguments(call);
}

static float *as_floats(lab_call *call, const char *name, size_t count)
{
    const void *halves = input_named(call, name);
    float *floats = allocate(count, sizeof *floats);
    IN_PARALLEL
    for (size_t i = 0; i < count; i++) floats[i] = (float)element_value(HALVES, halves, i);
    return floats;
}

// No order of addition rounds these inputs, so it may use one that suits the CPU's vectors.
static float dot(const float *x, const float *y, size_t k)
{
    float parts[STEP] = {0}, sum = 0;
    for (size_t p = 0; p < k; p += STEP)
        for (size_t i = 0; i < STEP; i++) parts[i] += x[p + i] * y[p + i];
    for (size_t i = 0; i < STEP; i++) sum += parts[i];
    return sum;
}

static void product_answer(lab_call *call)
{
    const size_t m = scalar_named(call, "m"), n = scalar_named(call, "n"),
                 k = scalar_named(call, "k");
    const size_t distinct = call->purpose == FOR_BENCHMARK ? MIN(m, DISTINCT_ROWS) : m;
    AUTO_FREE float *a = as_floats(call, "a", distinct * k), *bt = as_floats(call, "bt", n * k);
    float *c = expected_named(call, "c");
    IN_PARALLEL
    for (size_t i = 0; i < distinct; i++)
        for (size_t j = 0; j < n; j++) c[i * n + j] = dot(&a[i * k], &bt[j * k], k);
    for (size_t i = distinct; i < m; i++) memcpy(&c[i * n], &c[i % distinct * n], n * sizeof *c);
}

#define PRODUCT                                                                                   \
    product_answer, .allowed_size = whole_squares, .target = "90a", .counted_size = COUNTED_SIZE, \
                    .largest_size = COUNTED_SIZE + COUNTED_SIZE / 4, .full_size = FULL_SIZE

EXERCISE(hgemm_wmma, product_arguments, PRODUCT,
         .budgets = {{OFF_TENSOR_CORES, 0.5}, {FETCHES_PER_PRODUCT, SHOWN_ONLY}})

// A shared tile of side T fetches 4 / T bytes for each multiply-add, and a lone warp's square 0.25.
EXERCISE(hgemm_pipelined, product_arguments, PRODUCT,
         .budgets = {{OFF_TENSOR_CORES, 0.5},
                     {FETCHES_PER_PRODUCT, 0.14},
                     {PLAIN_LOADS, 0.5},
                     {CONFLICT_RATE, 5.5}})

EXERCISE(hgemm_fast, fast_arguments, PRODUCT, .time_budget = 2,
         .budgets = {{OFF_TENSOR_CORES, SHOWN_ONLY}, {FETCHES_PER_PRODUCT, SHOWN_ONLY}})
