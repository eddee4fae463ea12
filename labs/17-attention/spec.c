// Lab 17: attention. A call's size is the number of elements of each array.
#include <math.h>
#include <string.h>

#include "lab.h"
#include "spec/random.h"
#include "spec/spec.h"

LAB(17, "attention")

enum {
    WIDTH = 64,
    LONGEST = 4096,
    FULL_SIZE = 1 << 21,
    USUAL_LENGTH = 1024,
    SHORT_LENGTH = 64,   // The harness's, while that makes few heads.
    TIMED_LENGTH = 1536, // At the graded size, this fills one wave of blocks.
    // Up to this, a size gives the length. Its first case has one head, and the others have two.
    FEW_ROWS = 65,
    // In a call with more rows, the queries of a head repeat. The CPU then needs no minutes.
    MANY_ROWS = 2048,
    DISTINCT_QUERIES = 61,
    // A case of more than this has one head, whose scores are far more than it may store. The
    // largest case is a little longer, so it goes round a ring of four tiles of 128.
    ONE_HEAD_ROWS = 500,
    // One case has this length, which leaves nothing over for any usual tile.
    WHOLE_TILES = 128,
    SPARE_BYTES = 64 << 10,
    // Two columns steer the scores. One adds -128 or 128 to all of a query's scores. The other
    // makes them rise or fall by 128 from the first key to the last.
    LEVEL_COLUMN = 21,
    SLOPE_COLUMN = 42,
    STEER = 32,
};

// Each row costs far more than in other labs, so few small sizes are tried.
static size_t whole_rows(size_t n)
{
    static const size_t few[] = {0, 1, 2, 5, 17, 33, FEW_ROWS};
    const size_t rows = ROUND_UP(n, WIDTH) / WIDTH;
    for (size_t i = 0; i < COUNT_OF(few); i++)
        if (rows <= few[i]) return few[i] * WIDTH;
    return rows * WIDTH;
}

// Here the rows of a shape are heads, and its columns are their length.
static shape heads_of(size_t rows, size_t length)
{
    const size_t heads = MAX(ROUND_UP(rows, length) / length, 1);
    return (shape){heads, ROUND_UP(rows, heads) / heads};
}

static shape graded_shape(size_t rows, pattern values)
{
    if (rows == 1 && values != RANDOM) return (shape){0, 3};
    if (rows == FEW_ROWS && values == RANDOM) return (shape){1, WHOLE_TILES};
    if (rows <= FEW_ROWS) return (shape){values == RANDOM ? 1 : 2, rows};
    if (rows <= ONE_HEAD_ROWS) return (shape){2, rows / 2};
    if (values == SORTED) return (shape){MAX(rows / LONGEST, 1), MIN(rows, LONGEST)};
    if (values == REVERSED) return (shape){rows, 1};
    return heads_of(rows, USUAL_LENGTH);
}

static shape shape_of(const lab_call *call)
{
    const size_t rows = call->n / WIDTH;
    switch (call->purpose) {
    case FOR_GRADER: return graded_shape(rows, call->values);
    case FOR_TIMING: return heads_of(rows, TIMED_LENGTH);
    case FOR_BENCHMARK: return heads_of(rows, LONGEST);
    default: return heads_of(rows, MIN(MAX(rows / 4, SHORT_LENGTH), USUAL_LENGTH));
    }
}

static size_t distinct_queries(const lab_call *call, size_t length)
{
    return call->n > MANY_ROWS * WIDTH ? MIN(length, DISTINCT_QUERIES) : length;
}

// One of the multiples of @p step up to @p most, with either sign. It is never 0.
static double on_grid(uint64_t bits, double step, double most)
{
    return (bits >> 63 ? -step : step) * (double)(1 + bits % (uint64_t)(most / step));
}

// A card draws more power for numbers that use all their bits, so the benchmark has such ones.
// Their variance is 1, as in the figures that others publish.
static double unrounded(uint64_t bits)
{
    return sqrt(3) * ldexp((double)(int64_t)bits, -63);
}

// The grader's long cases are too costly to repeat, so each of their queries has its own pattern.
static bool mixes_patterns(const lab_call *call)
{
    return call->purpose == FOR_GRADER && call->n > 2 * FEW_ROWS * WIDTH;
}

static bool steers(const lab_call *call, size_t column)
{
    return (column == LEVEL_COLUMN || column == SLOPE_COLUMN) &&
           (call->values != RANDOM || mixes_patterns(call));
}

// A rule's `terms` is the length. No order of addition rounds a dot product of q and k.
static double query_element(const lab_call *call, const argument *q, size_t index)
{
    const size_t length = q->rule.terms, row = index / WIDTH, column = index % WIDTH;
    const size_t like = row - row % length + row % length % distinct_queries(call, length);
    const uint64_t bits = random_at(q->seed, like * WIDTH + column);
    if (call->purpose == FOR_BENCHMARK) return unrounded(bits);
    if (!steers(call, column)) return on_grid(bits, 0.25, 4);
    const pattern values = mixes_patterns(call) ? like % GRADED_PATTERNS : call->values;
    if (column == LEVEL_COLUMN) return values == EXTREME ? STEER : values == NEGATIVE ? -STEER : 0;
    return values == SORTED ? STEER : values == REVERSED ? -STEER : 0;
}

static double key_element(const lab_call *call, const argument *k, size_t index)
{
    const size_t length = k->rule.terms, column = index % WIDTH;
    const uint64_t bits = random_at(k->seed, call->values == DUPLICATE ? column : index);
    if (call->purpose == FOR_BENCHMARK) return unrounded(bits);
    if (!steers(call, column)) return on_grid(bits, 0.125, 2);
    const double share = (double)(index / WIDTH % length) / (double)length;
    return column == LEVEL_COLUMN ? STEER : floor(8 * STEER * (share - 0.5)) / 8;
}

static double value_element(const lab_call *call, const argument *v, size_t index)
{
    (void)call;
    return on_grid(random_at(v->seed, index), 0x1p-10, 1);
}

static const char *pattern_of_scores(const lab_call *call)
{
    static const char *const names[GRADED_PATTERNS] = {
        [NEGATIVE] = "scores that are all very negative",
        [EXTREME] = "scores that are all very large",
        [DUPLICATE] = "equal keys",
        [SORTED] = "scores that rise from key to key",
        [REVERSED] = "scores that fall from key to key",
    };
    return call->values < GRADED_PATTERNS && !mixes_patterns(call) ? names[call->values] : NULL;
}

// The handout derives the bounds.
static void add_arguments(lab_call *call, element_type type)
{
    const shape made = shape_of(call);
    const size_t heads = made.rows, length = made.columns, count = heads * length * WIDTH;
    add_input(call, "q", type, count,
              (input_rule){query_element, .terms = length, .sets_bounds = true});
    add_input(call, "k", type, count,
              (input_rule){key_element, .terms = length, .sets_bounds = true});
    add_input(call, "v", type, count, (input_rule){value_element, .sets_bounds = true});
    argument *out = add_output(call, "out", type, count);
    out->columns = WIDTH;
    out->bound = (type == HALVES ? 0x1p-9 : 0x1p-11) + 0x1p-20 * (double)length;
    add_size(call, "heads", heads);
    add_size(call, "length", length);
    call->n = count;
    call->shape_name = pattern_of_scores(call);
    call->multiply_adds = 2 * count * length;
}

static void plain_arguments(lab_call *call)
{
    add_arguments(call, FLOATS);
}

static void add_fused_arguments(lab_call *call, element_type type)
{
    add_arguments(call, type);
    call->device_limit = 4 * call->n * element_size(type) + SPARE_BYTES;
}

static void fused_arguments(lab_call *call)
{
    add_fused_arguments(call, FLOATS);
}

static void fast_arguments(lab_call *call)
{
    add_fused_arguments(call, HALVES);
}

static double *head_of(const argument *array, size_t head, size_t length)
{
    double *values = allocate(length * WIDTH, sizeof *values);
    for (size_t i = 0; i < length * WIDTH; i++)
        values[i] = (double)element_value(array->type, array->before, head * length * WIDTH + i);
    return values;
}

static double score_of(const double *query, const double *key)
{
    double parts[4] = {0};
    for (size_t d = 0; d < WIDTH; d += 4)
        for (size_t i = 0; i < 4; i++) parts[i] += query[d + i] * key[d + i];
    return (parts[0] + parts[1] + parts[2] + parts[3]) / 8;
}

// A double has room for exp(200), so this needs no peak.
static void attend(const double *query, const double *k, const double *v, size_t length,
                   element_type type, void *row)
{
    double sums[WIDTH] = {0}, total = 0;
    for (size_t j = 0; j < length; j++) {
        const double weight = exp(score_of(query, &k[j * WIDTH]));
        total += weight;
        for (size_t d = 0; d < WIDTH; d++) sums[d] += weight * v[j * WIDTH + d];
    }
    for (size_t d = 0; d < WIDTH; d++) element_store(type, row, d, sums[d] / total);
}

static void attention_answer(lab_call *call)
{
    const size_t heads = scalar_named(call, "heads"), length = scalar_named(call, "length");
    const argument *out = argument_named(call, "out");
    const size_t distinct = distinct_queries(call, length), bytes = WIDTH * element_size(out->type);
    IN_PARALLEL
    for (size_t head = 0; head < heads; head++) {
        AUTO_FREE double *q = head_of(argument_named(call, "q"), head, length),
                         *k = head_of(argument_named(call, "k"), head, length),
                         *v = head_of(argument_named(call, "v"), head, length);
        char *rows = (char *)out->expected + head * length * bytes;
        for (size_t i = 0; i < distinct; i++)
            attend(&q[i * WIDTH], k, v, length, out->type, &rows[i * bytes]);
        for (size_t i = distinct; i < length; i++)
            memcpy(&rows[i * bytes], &rows[(i - distinct) * bytes], bytes);
    }
}

// A call's cost grows with the square of its size, so the usual allowance would not do.
#define ATTENTION                                                                          \
    attention_answer, .allowed_size = whole_rows, .target = "90a", .full_size = FULL_SIZE, \
                      .cost = 3000

// Two heads that need more than one block each, and then one head that is long.
#define FUSED_SIZES .counted_size = 2 * 136 * WIDTH, .largest_size = ONE_HEAD_ROWS * WIDTH

EXERCISE(attention_plain, plain_arguments, ATTENTION, .counted_size = 2 * 68 * WIDTH,
         .largest_size = 2 * 128 * WIDTH, .budgets = {{FETCHES_PER_PRODUCT, SHOWN_ONLY}})

// If T queries share each tile, it fetches 4 / T bytes for each multiply-add, and up to 0.13 for q.
EXERCISE(attention_fused, fused_arguments, ATTENTION, FUSED_SIZES,
         .budgets = {{FETCHES_PER_PRODUCT, 0.8}, {TINY_BLOCKS, 2}})

EXERCISE(attention_fast, fast_arguments, ATTENTION, FUSED_SIZES, .time_budget = 3,
         .budgets = {{OFF_TENSOR_CORES, SHOWN_ONLY}, {FETCHES_PER_PRODUCT, SHOWN_ONLY}})
