// Times lab 5 against CUB.

#include <cub/device/device_reduce.cuh>

#include "bench/device_data.cuh"
#include "lab.h"

static size_t n, storage_bytes;
static int *x, *out;
static char *storage;

/** With no storage, this only sets storage_bytes. */
static void library_max(void)
{
    CUDA_CHECK(cub::DeviceReduce::Max(storage, storage_bytes, x, out, (unsigned)n));
}

static void allocate(bench_case chosen)
{
    n = chosen.n;
    x = device_array<int>(n);
    out = device_array<int>(1);
    storage = nullptr;
    library_max();
    storage = device_array<char>(storage_bytes);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(x));
    CUDA_CHECK(cudaFree(out));
    CUDA_CHECK(cudaFree(storage));
}

/** Elements below -1, and one -1: near the end, where indices overflow, or else anywhere. */
static void fill(uint64_t seed)
{
    const size_t winner = seed % 2 ? n - 1 - seed : random_at(seed, 0) % n;
    generate(x, n, [=] __device__(size_t i) {
        return i == winner ? -1 : -2 - (int)(random_element(seed, 0, i) >> 34);
    });
    spoil(out, 1);
}

static bool is_right(uint64_t)
{
    return fetch(out) == -1;
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 5,
        .title = "divergence",
        .bytes_moved = sizeof(int),
        .bytes_held = sizeof(int),
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"max_divergent", ROLE_NAIVE, fill, [] { max_divergent(x, n, out); }, is_right},
            {"max_reduce", ROLE_BETTER, fill, [] { max_reduce(x, n, out); }, is_right},
            {"max_fast", ROLE_FAST, fill, [] { max_fast(x, n, out); }, is_right},
            {"cub::DeviceReduce", ROLE_LIBRARY, fill, library_max, is_right},
        }};
    return bench_main(&lab, argc, argv);
}
