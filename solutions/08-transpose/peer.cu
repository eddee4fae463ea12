// Times lab 8 against cuBLAS.

#include "bench/bench.h"
#include "bench/library_cublas.cuh"

/** cuBLAS counts column after column, so it sees each matrix as its transpose. */
static void library_transpose(const float *in, float *out, size_t rows, size_t columns)
{
    const float one = 1, zero = 0;
    check_cublas(cublasSgeam(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns,
                             &zero, out, rows, out, rows));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 8,
        .contestants =
            {
                {"transpose_naive", ROLE_NAIVE},
                {"transpose_tiled", ROLE_BETTER},
                {"transpose_fast", ROLE_FAST},
                {"cublasSgeam", ROLE_LIBRARY, {(void *)library_transpose, "transpose_fast"}},
            },
        .cases = {{1 << 20}, {1 << 24}, {1 << 28}, {100000007}},
    };
    return bench_main(&contest, argc, argv);
}
