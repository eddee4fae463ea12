// Lab 12: convolution. A call's size is the number of pixels.
#include "spec/spec.h"
#include "lab.h"

LAB(12, "convolution")

enum {
    MAX_RADIUS = 7,
    TINY_SIZE = 4,    // Under this, the mask is small enough to follow by hand.
    LARGE_RADIUS = 2, // For large images. The simulator has no time for more.
    HARNESS_RADIUS = 3,
    PATTERN_STEP = 5,
};

// In this order, each radius meets a tall image and a wide one at any seed. A test checks that.
static int graded_radius(size_t size, pattern values, shape image)
{
    static const int radii[] = {1, 7, 1, 3, 5, 0, 2, 6, 5, 0, 2, 5, 0, 4, 6, 3, 7, 1};
    if (size > SMALL_SIZE) return image.rows == image.columns ? MAX_RADIUS : LARGE_RADIUS;
    return size < TINY_SIZE ? 1 : radii[(size + PATTERN_STEP * (size_t)values) % COUNT_OF(radii)];
}

static void convolution_arguments(lab_call *call)
{
    const size_t size = call->n;
    const shape image = call_shape(call);
    int radius = graded_radius(size, call->values, image);
    if (call->purpose == FOR_HARNESS) radius = HARNESS_RADIUS;
    if (call->purpose == FOR_TIMING) radius = MAX_RADIUS;
    if (call->purpose == FOR_BENCHMARK) radius = MAX(call->variant, 1);
    const size_t side = 2 * radius + 1, weights = side * side;
    add_input(call, "image", FLOATS, call->n, summable(weights, 2));
    add_input(call, "mask", FLOATS, weights, summable(weights, 2));
    add_output(call, "out", FLOATS, call->n)->columns = image.columns;
    add_size(call, "rows", image.rows);
    add_size(call, "columns", image.columns);
    add_scalar(call, "radius", INTS, radius);
    call->multiply_adds = call->n * weights;
}

// Adds a row of the image, moved left by `shift` places, to a row of the output.
static void add_shifted_row(float *restrict out, const float *row, long columns, long shift,
                            float weight)
{
    const long end = MIN(columns, columns - shift);
    for (long c = MAX(-shift, 0); c < end; c++) out[c] += weight * row[c + shift];
}

static void convolution_answer(lab_call *call)
{
    const long rows = scalar_named(call, "rows"), columns = scalar_named(call, "columns");
    const long radius = scalar_named(call, "radius"), side = 2 * radius + 1;
    const float *image = input_named(call, "image"), *mask = input_named(call, "mask");
    float *out = expected_named(call, "out");
    IN_PARALLEL
    for (long r = 0; r < rows; r++)
        for (long at = 0; at < side * side; at++) {
            const long from = r - radius + at / side;
            if (from < 0 || from >= rows) continue;
            add_shifted_row(&out[r * columns], &image[from * columns], columns, at % side - radius,
                            mask[at]);
        }
}

#define CONVOLUTION \
    convolution_arguments, convolution_answer, .largest_size = 1 << 16, .full_size = 1 << 24

// At radius 7, a tile of 8 by 8 fetches about 0.2 bytes for each multiply-add. A mask in global
// memory adds 1, and no tile 4 or more. Tiles of 128 by 64 are under the busiest block's share.
// clang-format off
#define REUSE {FETCHES_PER_PRODUCT, 0.6}, {BUSIEST_BLOCK, 0.6}, {TINY_BLOCKS, 2}
// clang-format on

EXERCISE(convolve_direct, CONVOLUTION, .counted_size = 72 * 72,
         .budgets = {{FETCHES_PER_PRODUCT, SHOWN_ONLY}, {LOADS_PER_PRODUCT, SHOWN_ONLY}})

EXERCISE(convolve_tiled, CONVOLUTION, .counted_size = 1 << 14,
         .budgets = {REUSE, {LOADS_PER_PRODUCT, SHOWN_ONLY}})

EXERCISE(convolve_fast, CONVOLUTION, .counted_size = 1 << 14, .time_budget = 2,
         .budgets = {{FETCHES_PER_PRODUCT, SHOWN_ONLY}, {LOADS_PER_PRODUCT, SHOWN_ONLY}})
