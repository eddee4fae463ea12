// Times lab 3 against CUB.

#include <cub/device/device_reduce.cuh>

#include "bench/bench.h"

static void library_sum(const double *x, size_t n, double *out)
{
    CUDA_CHECK(cub::DeviceReduce::Sum(bench_storage, bench_storage_bytes, x, out, (unsigned)n));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 3,
        .contestants =
            {
                {"sum_wrong", ROLE_ASIDE},
                {"sum_atomic", ROLE_NAIVE},
                {"sum_tree", ROLE_BETTER},
                {"sum_fast", ROLE_FAST},
                {"cub::DeviceReduce", ROLE_LIBRARY, {(void *)library_sum, "sum_fast"}},
            },
    };
    return bench_main(&contest, argc, argv);
}
