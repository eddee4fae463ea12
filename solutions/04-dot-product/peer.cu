// Times lab 4 against cuBLAS.

#include "bench/bench.h"
#include "bench/library_cublas.cuh"

static void library_dot(const float *a, const float *b, size_t n, float *out)
{
    // Like dot_fast, it leaves its result on the device and does not wait.
    check_cublas(cublasSetPointerMode(cublas(), CUBLAS_POINTER_MODE_DEVICE));
    check_cublas(cublasSdot(cublas(), (int)n, a, 1, b, 1, out));
}

int main(int argc, char **argv)
{
    static const benchmark contest = {
        .lab = 4,
        .contestants =
            {
                {"dot", ROLE_NAIVE},
                {"dot_fast", ROLE_FAST},
                {"cublasSdot", ROLE_LIBRARY, {(void *)library_dot, "dot_fast"}},
            },
    };
    return bench_main(&contest, argc, argv);
}
