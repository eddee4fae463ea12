// Times lab 1's round trip beside a launch alone.

#include "bench/device_data.cuh"
#include "lab.h"

static int a, b, sum;

static __global__ void nothing(void)
{
}

static void fill(uint64_t seed)
{
    a = (int)(random_at(seed, 0) % 1000);
    b = (int)(random_at(seed, 1) % 1000);
    sum = -1;
}

static bool is_right(uint64_t)
{
    return sum == a + b;
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 1,
        .title = "a first kernel",
        .allocate = [](bench_case) {},
        .release = [] {},
        .contestants = {{"simple_sum", ROLE_NAIVE, fill, [] { sum = simple_sum(a, b); }, is_right},
                        {"an empty kernel", ROLE_ASIDE, fill, [] { nothing<<<1, 1>>>(); }}},
        .cases = {{1}},
    };
    return bench_main(&lab, argc, argv);
}
