// Times lab 7 against CUB's vector addition, which moves the same bytes.

#include "bench/bench.h"
#include "bench/library_add.cuh"

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 7,
        .contestants =
            {
                {"stencil_streamed", ROLE_NAIVE, {}, 1 << 24},
                {"stencil_step", ROLE_BETTER},
                {"stencil_fast", ROLE_FAST},
                {LIBRARY_ADD_NAME, ROLE_LIBRARY, {(void *)library_add, "vector_add", 2}},
            },
    };
    return bench_main(&contest, argc, argv);
}
