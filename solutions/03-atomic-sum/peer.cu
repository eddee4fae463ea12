// Times lab 3 against CUB.

#include <cub/device/device_reduce.cuh>

#include "bench/device_data.cuh"
#include "lab.h"

static size_t n, storage_bytes;
static double *x, *out;
static char *storage;

/** With no storage, this only sets storage_bytes. */
static void library_sum(void)
{
    CUDA_CHECK(cub::DeviceReduce::Sum(storage, storage_bytes, x, out, (unsigned)n));
}

static void allocate(bench_case chosen)
{
    n = chosen.n;
    x = device_array<double>(n);
    out = device_array<double>(1);
    storage = nullptr;
    library_sum();
    storage = device_array<char>(storage_bytes);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(x));
    CUDA_CHECK(cudaFree(out));
    CUDA_CHECK(cudaFree(storage));
}

/** Whole numbers of 21 bits: no sum of 2^32 of them is ever rounded. */
static __device__ long long element(uint64_t seed, size_t i)
{
    return (long long)(random_element(seed, 0, i) >> 44) + 1;
}

static void fill(uint64_t seed)
{
    generate(x, n, [=] __device__(size_t i) { return element(seed, i); });
    spoil(out, 1);
}

static bool is_right(uint64_t seed)
{
    return fetch(out) == sum_over(n, [=] __device__(size_t i) { return element(seed, i); });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 3,
        .title = "races and atomics",
        .bytes_moved = sizeof(double),
        .bytes_held = sizeof(double),
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"sum_wrong", ROLE_ASIDE, fill, [] { sum_wrong(x, n, out); }},
            {"sum_atomic", ROLE_NAIVE, fill, [] { sum_atomic(x, n, out); }, is_right},
            {"sum_tree", ROLE_BETTER, fill, [] { sum_tree(x, n, out); }, is_right},
            {"sum_fast", ROLE_FAST, fill, [] { sum_fast(x, n, out); }, is_right},
            {"cub::DeviceReduce", ROLE_LIBRARY, fill, library_sum, is_right},
        }};
    return bench_main(&lab, argc, argv);
}
