// Times lab 2 against CUB.

#include "bench/bench.h"
#include "bench/library_add.cuh"

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 2,
        .contestants =
            {
                {"vector_add_host", ROLE_NAIVE, {}, 1 << 24},
                {"vector_add", ROLE_BETTER},
                {"vector_add_fast", ROLE_FAST},
                {LIBRARY_ADD_NAME, ROLE_LIBRARY, {(void *)library_add, "vector_add"}},
            },
    };
    return bench_main(&contest, argc, argv);
}
