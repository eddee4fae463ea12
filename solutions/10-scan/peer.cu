// Times lab 10 against CUB.

#include <cub/device/device_scan.cuh>

#include "bench/device_data.cuh"
#include "lab.h"

static size_t n, storage_bytes;
static int *x, *y;
static char *storage;

/** With no storage, this only sets storage_bytes. */
static void library_scan(void)
{
    CUDA_CHECK(cub::DeviceScan::InclusiveSum(storage, storage_bytes, x, y, (unsigned)n));
}

static void allocate(bench_case chosen)
{
    n = chosen.n;
    x = device_array<int>(n);
    y = device_array<int>(n);
    storage = nullptr;
    library_scan();
    storage = device_array<char>(storage_bytes);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(x));
    CUDA_CHECK(cudaFree(y));
    CUDA_CHECK(cudaFree(storage));
}

static void fill(uint64_t seed)
{
    generate_small(x, n, seed, 0);
    spoil(y, n);
}

static bool is_right(uint64_t seed)
{
    return 0 == sum_over(n, [=, got = y] __device__(size_t i) {
               return got[i] != (i ? got[i - 1] : 0) + small_element(seed, 0, i);
           });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 10,
        .title = "the scan",
        .bytes_moved = 2 * sizeof(int),
        .bytes_held = 3 * sizeof(int),
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"scan_steps", ROLE_NAIVE, fill, [] { scan_steps(x, y, n); }, is_right},
            {"scan_blocks", ROLE_BETTER, fill, [] { scan_blocks(x, y, n); }, is_right},
            {"scan_fast", ROLE_FAST, fill, [] { scan_fast(x, y, n); }, is_right},
            {"cub::DeviceScan", ROLE_LIBRARY, fill, library_scan, is_right},
        }};
    return bench_main(&lab, argc, argv);
}
