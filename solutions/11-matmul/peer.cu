// Times lab 11 against cuBLAS. A case's size is the number of elements of c.

#include "bench/library_cublas.cuh"

#include "bench/device_data.cuh"
#include "harness/shape.h"
#include "lab.h"

static size_t m, n, k;
static float *a, *b, *c;

/** As deep as c is high, but shallow for the check at 2^31 elements. */
static size_t depth_for(size_t elements)
{
    return elements > INT_MAX ? 35 : shape_of(elements).rows;
}

static double operations(size_t elements)
{
    return 2.0 * shape_of(elements).rows * shape_of(elements).columns * depth_for(elements);
}

static void allocate(bench_case chosen)
{
    m = shape_of(chosen.n).rows;
    n = shape_of(chosen.n).columns;
    k = depth_for(chosen.n);
    a = device_array<float>(m * k);
    b = device_array<float>(k * n);
    c = device_array<float>(m * n);
}

static void release(void)
{
    CUDA_CHECK(cudaFree(a));
    CUDA_CHECK(cudaFree(b));
    CUDA_CHECK(cudaFree(c));
}

/** cuBLAS sees each matrix as its transpose, so the factors change places. */
static void library_product(void)
{
    const float one = 1, zero = 0;
    check_cublas(
        cublasSgemm(cublas(), CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b, n, a, k, &zero, c, n));
}

static void fill(uint64_t seed)
{
    generate_small(a, m * k, seed, 0);
    generate_small(b, k * n, seed, 1);
    spoil(c, m * n);
}

/** Freivalds' check: for random vectors u and v, u c v must equal (u a)(b v), modulo 2^64. */
static bool is_right(uint64_t seed)
{
    const size_t height = m, width = n, depth = k;
    const long long wanted = sum_over(depth, [=] __device__(size_t p) {
        uint64_t left = 0, right = 0;
        for (size_t i = 0; i < height; i++)
            left += random_element(seed, 2, i) * small_element(seed, 0, i * depth + p);
        for (size_t j = 0; j < width; j++)
            right += random_element(seed, 3, j) * small_element(seed, 1, p * width + j);
        return left * right;
    });
    return wanted == sum_over(m * n, [=, got = c] __device__(size_t at) {
               return random_element(seed, 2, at / width) * random_element(seed, 3, at % width) *
                      (long long)got[at];
           });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 11,
        .title = "matrix multiplication",
        .bytes_moved = 3 * sizeof(float),
        .bytes_held = 3 * sizeof(float),
        .operations = operations,
        .allocate = allocate,
        .release = release,
        .contestants =
            {
                {"matmul_naive", ROLE_NAIVE, fill, [] { matmul_naive(a, b, c, m, n, k); },
                 is_right},
                {"matmul_tiled", ROLE_BETTER, fill, [] { matmul_tiled(a, b, c, m, n, k); },
                 is_right},
                {"matmul_fast", ROLE_FAST, fill, [] { matmul_fast(a, b, c, m, n, k); }, is_right},
                {"cublasSgemm", ROLE_LIBRARY, fill, library_product, is_right},
            },
        .cases = {{1 << 20}, {1 << 22}, {1 << 24}, {17000003}}};
    return bench_main(&lab, argc, argv);
}
