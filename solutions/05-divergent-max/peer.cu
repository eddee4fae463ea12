// Times lab 5 against CUB.

#include <cub/device/device_reduce.cuh>

#include "bench/bench.h"

static void library_max(const int *x, size_t n, int *out)
{
    CUDA_CHECK(cub::DeviceReduce::Max(bench_storage, bench_storage_bytes, x, out, (unsigned)n));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 5,
        .contestants =
            {
                {"max_divergent", ROLE_NAIVE},
                {"max_reduce", ROLE_BETTER},
                {"max_fast", ROLE_FAST},
                {"cub::DeviceReduce", ROLE_LIBRARY, {(void *)library_max, "max_fast"}},
            },
    };
    return bench_main(&contest, argc, argv);
}
