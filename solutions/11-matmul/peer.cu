// Times lab 11 against cuBLAS. A case's size is the number of elements of c.

#include "bench/bench.h"
#include "bench/library_cublas.cuh"

/** cuBLAS sees each matrix as its transpose, so the factors change places. */
static void library_product(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    const float one = 1, zero = 0;
    check_cublas(
        cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 11,
        .contestants =
            {
                {"matmul_naive", ROLE_NAIVE},
                {"matmul_tiled", ROLE_BETTER},
                {"matmul_fast", ROLE_FAST},
                {"cublasSgemm", ROLE_LIBRARY, {(void *)library_product, "matmul_fast"}},
            },
        .cases = {{1 << 20}, {1 << 22}, {1 << 24}, {17000003}},
    };
    return bench_main(&contest, argc, argv);
}
