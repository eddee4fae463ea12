// Times lab 8 against cuBLAS.

#include "bench/library_cublas.cuh"

#include "bench/device_data.cuh"
#include "harness/shape.h"
#include "lab.h"

static size_t rows, columns;
static float *in, *out;

static void allocate(bench_case chosen)
{
    rows = shape_of(chosen.n).rows;
    columns = shape_of(chosen.n).columns;
    in = device_array<float>(rows * columns);
    out = device_array<float>(rows * columns);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(in));
    CUDA_CHECK(cudaFree(out));
}

/** cuBLAS counts column after column, so it sees each matrix as its transpose. */
static void library_transpose(void)
{
    const float one = 1, zero = 0;
    check_cublas(cublasSgeam(cublas(), CUBLAS_OP_T, CUBLAS_OP_N, rows, columns, &one, in, columns,
                             &zero, out, rows, out, rows));
}

static __device__ float element(uint64_t seed, size_t i)
{
    return (float)(random_element(seed, 0, i) >> 40);
}

static void fill(uint64_t seed)
{
    generate(in, rows * columns, [=] __device__(size_t i) { return element(seed, i); });
    spoil(out, rows * columns);
}

static bool is_right(uint64_t seed)
{
    return 0 == sum_over(rows * columns,
                         [=, got = out, height = rows, width = columns] __device__(size_t i) {
                             return got[i] != element(seed, i % height * width + i / height);
                         });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 8,
        .title = "the transpose",
        .bytes_moved = 2 * sizeof(float),
        .bytes_held = 2 * sizeof(float),
        .allocate = allocate,
        .release = release,
        .contestants =
            {
                {"transpose_naive", ROLE_NAIVE, fill,
                 [] { transpose_naive(in, out, rows, columns); }, is_right},
                {"transpose_tiled", ROLE_BETTER, fill,
                 [] { transpose_tiled(in, out, rows, columns); }, is_right},
                {"transpose_fast", ROLE_FAST, fill, [] { transpose_fast(in, out, rows, columns); },
                 is_right},
                {"cublasSgeam", ROLE_LIBRARY, fill, library_transpose, is_right},
            },
        .cases = {{1 << 20}, {1 << 24}, {1 << 28}, {100000007}}};
    return bench_main(&lab, argc, argv);
}
