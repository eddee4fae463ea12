// Times lab 10 against CUB.

#include <cub/device/device_scan.cuh>

#include "bench/bench.h"

static void library_scan(const int *x, int *y, size_t n)
{
    CUDA_CHECK(
        cub::DeviceScan::InclusiveSum(bench_storage, bench_storage_bytes, x, y, (unsigned)n));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 10,
        .contestants =
            {
                {"scan_steps", ROLE_NAIVE},
                {"scan_blocks", ROLE_BETTER},
                {"scan_fast", ROLE_FAST},
                {"cub::DeviceScan", ROLE_LIBRARY, {(void *)library_scan, "scan_fast"}},
            },
    };
    return bench_main(&contest, argc, argv);
}
