// Times lab 9 against CUB.

#include <cub/device/device_histogram.cuh>
#include <string.h>

#include "bench/device_data.cuh"
#include "lab.h"

static size_t n, storage_bytes;
static unsigned skew; // Of 256 elements, how many are 0 whatever else they would be.
static unsigned char *x;
static unsigned *bins;
static char *storage;

/** With no storage, this only sets storage_bytes. */
static void library_histogram(void)
{
    CUDA_CHECK(cub::DeviceHistogram::HistogramEven(storage, storage_bytes, x, bins,
                                                   HISTOGRAM_BINS + 1, 0, HISTOGRAM_BINS, (int)n));
}

static void allocate(bench_case chosen)
{
    n = chosen.n;
    skew = !chosen.input ? 0 : strcmp(chosen.input, "all equal") == 0 ? 256 : 230;
    x = device_array<unsigned char>(n);
    bins = device_array<unsigned>(HISTOGRAM_BINS);
    storage = nullptr;
    if (n <= INT_MAX) library_histogram();
    storage = device_array<char>(storage_bytes);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(x));
    CUDA_CHECK(cudaFree(bins));
    CUDA_CHECK(cudaFree(storage));
}

static __device__ unsigned char element(uint64_t seed, size_t i, unsigned zeros)
{
    const uint64_t bits = random_element(seed, 0, i);
    return bits % 256 < zeros ? 0 : bits >> 8;
}

static void fill(uint64_t seed)
{
    generate(x, n, [=, zeros = skew] __device__(size_t i) { return element(seed, i, zeros); });
    spoil(bins, HISTOGRAM_BINS);
}

/** Gives each value a random 64-bit weight. Wrong counts would change the total weight. */
static bool is_right(uint64_t seed)
{
    return sum_over(n, [=, zeros = skew] __device__(size_t i) {
               return random_element(seed, 1, element(seed, i, zeros));
           }) == sum_over(HISTOGRAM_BINS, [=, got = bins] __device__(size_t v) {
               return got[v] * random_element(seed, 1, v);
           });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 9,
        .title = "the histogram",
        .bytes_moved = 1,
        .bytes_held = 1,
        .allocate = allocate,
        .release = release,
        .contestants =
            {
                {"histogram_atomic", ROLE_NAIVE, fill, [] { histogram_atomic(x, n, bins); },
                 is_right},
                {"histogram_shared", ROLE_BETTER, fill, [] { histogram_shared(x, n, bins); },
                 is_right},
                {"histogram_fast", ROLE_FAST, fill, [] { histogram_fast(x, n, bins); }, is_right},
                {"cub::DeviceHistogram", ROLE_LIBRARY, fill, library_histogram, is_right},
            },
        .cases = {{1 << 20}, {1 << 24}, {1 << 28}, {1 << 28, "90% equal"}, {1 << 28, "all equal"}}};
    return bench_main(&lab, argc, argv);
}
