// Times lab 9 against CUB.

#include <cub/device/device_histogram.cuh>

#include "bench/bench.h"
#include "lab.h"

static void library_histogram(const unsigned char *x, size_t n, unsigned *bins)
{
    CUDA_CHECK(cub::DeviceHistogram::HistogramEven(bench_storage, bench_storage_bytes, x, bins,
                                                   HISTOGRAM_BINS + 1, 0, HISTOGRAM_BINS, (int)n));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 9,
        .contestants =
            {
                {"histogram_atomic", ROLE_NAIVE},
                {"histogram_shared", ROLE_BETTER},
                {"histogram_fast", ROLE_FAST},
                {"cub::DeviceHistogram",
                 ROLE_LIBRARY,
                 {(void *)library_histogram, "histogram_fast"}},
            },
        .cases = {{1 << 20}, {1 << 24}, {1 << 28}, {1 << 28, MOSTLY_EQUAL}, {1 << 28, ALL_EQUAL}},
    };
    return bench_main(&contest, argc, argv);
}
