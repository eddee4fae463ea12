// Times lab 1's round trip beside a launch alone.

#include "bench/bench.h"

static __global__ void nothing(void)
{
}

static int launch_alone(int, int)
{
    nothing<<<1, 1>>>();
    return 0;
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 1,
        .contestants =
            {
                {"simple_sum", ROLE_NAIVE},
                {"an empty kernel", ROLE_FLOOR, {(void *)launch_alone, "simple_sum"}},
            },
        .cases = {{1}},
    };
    return bench_main(&contest, argc, argv);
}
