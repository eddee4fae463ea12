/**
 * @file 99-saxpy/harness.c
 * @brief Makes an input, calls the student's function, and checks what it leaves.
 */
#include "harness/arrays.h"
#include "harness/compare.h"
#include "lab.h"
#include "support/memory.h"

static outcome try_update(settings chosen)
{
    const float a = 2;
    const size_t n = chosen.n, bytes = n * sizeof(float);
    uint64_t random = chosen.seed;
    float *x = summable_floats(&random, n), *y = summable_floats(&random, n);
    float *expected = NEW_ARRAY(float, n);
    for (size_t i = 0; i < n; i++) expected[i] = a * x[i] + y[i];

    float *device_x = device_copy(x, bytes), *device_y = device_garbage(bytes);
    meter timed = {.bytes = 3 * bytes};
    do {
        upload(device_y, y, bytes);
        meter_start(&timed);
        saxpy(a, device_x, device_y, n);
    } while (meter_stop(&timed));
    const outcome result = compare_floats(&timed, "y", device_y, (wanted){expected, n, y});

    device_free(device_x);
    device_free(device_y);
    free(x);
    free(y);
    free(expected);
    return result;
}

int main(int argc, char **argv)
{
    static const lab_description lab = {
        .number = 99,
        .title = "saxpy",
        .simulator_n = 20003,
        .gpu_n = (1 << 24) - 1,
        .bytes_per_element = 2 * sizeof(float),
        .print_counts = print_requests,
        .exercises = {{"saxpy", try_update}},
    };
    return harness_main(&lab, argc, argv);
}
