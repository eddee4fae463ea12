// Lab 15: softmax and layer normalization. A call's size is the number of elements.
#include <math.h>

#include "lab.h"
#include "spec/random.h"
#include "spec/spec.h"

LAB(15, "softmax and layer normalization")

// ---- Shapes ----

enum {
    TINY_SIZE = 3,
    SHORT_ROW = 300,
    LONGEST_ROW = 65535,
    FEW_ROWS_UP_TO = 3 * LONGEST_ROW,
};

typedef struct {
    size_t size;
    shape made;
    pattern values;
} special_case;

// A small size is mostly the length of a few rows. These take the place of some random cases, so
// that the rows outnumber a warp and a block.
static const special_case tall_cases[] = {
    {33, {33, 36}, RANDOM}, {129, {129, 17}, EXTREME}, {513, {513, 2}, RANDOM}};

// And these, so that a row outgrows a block's registers and its shared memory. The lengths of the
// equal rows nearly divide 2^24: see rounded_shares().
static const special_case long_cases[] = {{1024, {2, 8196}, SORTED},
                                          {2048, {2, 12289}, EXTREME},
                                          {2049, {1, 42260}, DUPLICATE},
                                          {4096, {1, LONGEST_ROW}, EXTREME},
                                          {4097, {1, 61455}, DUPLICATE}};

static bool take_special(lab_call *call, const special_case *cases, size_t count, shape *made)
{
    for (const special_case *each = cases; each < cases + count; each++) {
        if (call->n != each->size || call->values != RANDOM) continue;
        call->values = each->values;
        *made = each->made;
        return true;
    }
    return false;
}

static shape graded_shape(lab_call *call, bool has_long_cases)
{
    const size_t n = call->n;
    shape made;
    if (take_special(call, tall_cases, COUNT_OF(tall_cases), &made)) return made;
    if (has_long_cases && take_special(call, long_cases, COUNT_OF(long_cases), &made)) return made;
    if (n > 1 && n <= SMALL_SIZE) return (shape){n <= TINY_SIZE || n > SHORT_ROW ? 2 : 5, n};
    made = call_shape(call);
    const bool has_two_rows = n > SMALL_SIZE && n <= FEW_ROWS_UP_TO && made.rows != made.columns;
    return has_two_rows ? (shape){2, MIN(n / 2, LONGEST_ROW)} : made;
}

// A benchmark's variant is the length of a row.
static shape choose_shape(lab_call *call, bool has_long_cases)
{
    const shape made = call->variant ? (shape){call->n / call->variant, call->variant}
                       : call->purpose == FOR_GRADER ? graded_shape(call, has_long_cases)
                                                     : call_shape(call);
    call->n = made.rows * made.columns;
    return made;
}

// ---- Values ----

static const double spread = 4, far_from_zero = 9700;
static const double past_overflow = 200; // expf() overflows from 89 on.
static const double epsilon = 1e-5;

static double between_ones(uint64_t seed, size_t index)
{
    return ldexp((double)random_at(seed, index), -63) - 1;
}

static double column_element(const lab_call *call, const argument *array, size_t index)
{
    (void)call;
    return between_ones(array->seed, index);
}

// For a rule of x, `terms` is the length of a row.
static double usual_element(const lab_call *call, const argument *x, size_t index)
{
    const size_t columns = x->rule.terms;
    const double any = between_ones(x->seed, index);
    const double rising = (2.0 * (double)(index % columns) + 1 + any) / (double)columns - 1;
    switch (call->values) {
    case NEGATIVE: return spread * any - far_from_zero;
    case SORTED: return spread * rising;
    case REVERSED: return -spread * rising;
    default: return spread * any;
    }
}

// A few elements stand out, so that no pass may miss them. Wide loads leave over a row's last
// elements, and the first ones of a row that starts at an odd address.
static bool is_row_end(const argument *x, size_t index)
{
    return index % x->rule.terms == 0 || (index + 1) % x->rule.terms == 0;
}

static bool is_picked(const argument *x, size_t index)
{
    return index % x->rule.terms == random_at(~x->seed, index / x->rule.terms) % x->rule.terms;
}

// A maximum that misses an element goes wrong only if that one stands alone.
static bool is_peak(const argument *x, size_t index)
{
    const size_t columns = x->rule.terms;
    return index < columns ? index == columns - 1 : index == columns || is_picked(x, index);
}

static double softmax_element(const lab_call *call, const argument *x, size_t index)
{
    if (call->values == DUPLICATE) return 0;
    const double usual = usual_element(call, x, index);
    if (call->values != EXTREME) return usual;
    const double level = far_from_zero * between_ones(x->seed + 1, index / x->rule.terms);
    // A row's peaks are nearly level, so that each is a large part of the sum.
    return level + (is_peak(x, index) ? past_overflow + usual / 8 : usual);
}

static double norm_element(const lab_call *call, const argument *x, size_t index)
{
    const double usual = usual_element(call, x, index),
                 outlier = spread * sqrt((double)x->rule.terms);
    switch (call->values) {
    case DUPLICATE: return 1;
    case REVERSED: return usual * sqrt(epsilon) / spread; // Here epsilon matters.
    case EXTREME: return is_row_end(x, index) || is_picked(x, index) ? usual + outlier : usual;
    default: return usual;
    }
}

// ---- Arguments ----

static void add_result_rows(lab_call *call, shape size)
{
    add_output(call, "y", FLOATS, call->n)->columns = size.columns;
    add_size(call, "rows", size.rows);
    add_size(call, "columns", size.columns);
}

static void add_softmax_arguments(lab_call *call, shape size)
{
    add_input(call, "x", FLOATS, call->n, (input_rule){softmax_element, .terms = size.columns});
    add_result_rows(call, size);
}

// One thread that walks along a long row is slow to simulate.
static void rows_arguments(lab_call *call)
{
    add_softmax_arguments(call, choose_shape(call, false));
}

static void softmax_arguments(lab_call *call)
{
    add_softmax_arguments(call, choose_shape(call, true));
}

static const char *name_of_rows(pattern values)
{
    switch (values) {
    case NEGATIVE: return "rows whose mean is far from 0";
    case EXTREME: return "rows in which a few elements stand out";
    case DUPLICATE: return "rows of equal values";
    case REVERSED: return "rows whose variance is below epsilon";
    default: return NULL;
    }
}

static void norm_arguments(lab_call *call)
{
    const shape size = choose_shape(call, true);
    const input_rule of_rows = {norm_element, .terms = size.columns, .sets_bounds = true},
                     of_columns = {column_element, .sets_bounds = true};
    add_input(call, "x", FLOATS, call->n, of_rows);
    add_input(call, "scale", FLOATS, size.columns, of_columns);
    add_input(call, "shift", FLOATS, size.columns, of_columns);
    call->shape_name = name_of_rows(call->values);
    add_result_rows(call, size);
}

// ---- Answers. The handout derives their bounds. ----

static const double roundoff = 0x1p-24;

// Equal elements make every term of a sum 0 or 1, and then no addition is rounded.
static double rounded_additions(lab_call *call)
{
    return call->values == DUPLICATE ? 0 : scalar_named(call, "columns");
}

// A mean may also add up n shares of 1 / n. Each addition is then rounded by no more than a share's
// distance from a multiple of 2^-24, in any order.
static double rounded_shares(lab_call *call)
{
    const double columns = (double)scalar_named(call, "columns");
    return call->values == DUPLICATE ? fabs(remainder(1 / roundoff, columns)) : columns;
}

static double largest_size(const float *x, size_t count)
{
    float largest = 0;
    for (size_t i = 0; i < count; i++) largest = MAX(largest, fabsf(x[i]));
    return largest;
}

static void softmax_of_row(const float *x, float *y, size_t columns)
{
    double peak = -INFINITY, sum = 0;
    for (size_t j = 0; j < columns; j++) peak = MAX(peak, x[j]);
    for (size_t j = 0; j < columns; j++) sum += y[j] = (float)exp(x[j] - peak);
    for (size_t j = 0; j < columns; j++) y[j] = (float)(y[j] / sum);
}

static void softmax_answer(lab_call *call)
{
    const size_t rows = scalar_named(call, "rows"), columns = scalar_named(call, "columns");
    const float *x = input_named(call, "x");
    float *y = expected_named(call, "y");
    IN_PARALLEL
    for (size_t i = 0; i < rows; i++) softmax_of_row(&x[i * columns], &y[i * columns], columns);

    argument *result = argument_named(call, "y");
    const double steps = rounded_additions(call) + largest_size(x, call->n) + 16;
    result->relative_bound = 8 * steps * roundoff;
    result->bound = 1e-30; // What is smaller may be flushed to 0 on the way.
}

// Returns the row's largest size over its deviation, which is how much it magnifies an error.
static double normalize_row(lab_call *call, size_t row, size_t columns)
{
    const float *x = (const float *)input_named(call, "x") + row * columns;
    const float *scale = input_named(call, "scale"), *shift = input_named(call, "shift");
    float *y = (float *)expected_named(call, "y") + row * columns;
    double sum = 0, squares = 0;
    for (size_t j = 0; j < columns; j++) sum += x[j];
    const double mean = sum / (double)columns;
    for (size_t j = 0; j < columns; j++) squares += (x[j] - mean) * (x[j] - mean);
    const double deviation = sqrt(squares / (double)columns + epsilon);
    for (size_t j = 0; j < columns; j++)
        y[j] = (float)((x[j] - mean) / deviation * scale[j] + shift[j]);
    return largest_size(x, columns) / deviation;
}

static void norm_answer(lab_call *call)
{
    const size_t rows = scalar_named(call, "rows"), columns = scalar_named(call, "columns");
    if (call->n == 0) return;
    AUTO_FREE double *gains = allocate(rows, sizeof *gains);
    IN_PARALLEL
    for (size_t i = 0; i < rows; i++) gains[i] = normalize_row(call, i, columns);

    double gain = 0;
    for (size_t i = 0; i < rows; i++) gain = MAX(gain, gains[i]);
    argument_named(call, "y")->bound = (rounded_shares(call) + 64) * (1 + 2 * gain) * roundoff;
}

// The handout's recipe meets this with any usual size of block.
#define TIME_BUDGET 2.5

#define ROW_BY_ROW .counted_size = 96 * 96, .full_size = 1 << 24, .budgets = {COUNTS_ON_SHOW}

EXERCISE(softmax_rows, rows_arguments, softmax_answer, ROW_BY_ROW, .largest_size = 1 << 15)

EXERCISE(softmax_fast, softmax_arguments, softmax_answer, ROW_BY_ROW, .largest_size = 1 << 17,
         .time_budget = TIME_BUDGET)

EXERCISE(layer_norm_fast, norm_arguments, norm_answer, ROW_BY_ROW, .largest_size = 1 << 17,
         .time_budget = TIME_BUDGET)
