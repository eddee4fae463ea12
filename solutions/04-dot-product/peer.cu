// Times lab 4 against cuBLAS.

#include "bench/library_cublas.cuh"

#include "bench/device_data.cuh"
#include "lab.h"

static size_t n;
static float *a, *b, *out; // dot() uses the same memory as ints.
static long long exact;

static void allocate(bench_case chosen)
{
    n = chosen.n;
    a = device_array<float>(n);
    b = device_array<float>(n);
    out = device_array<float>(1);
    // Like dot_fast, it leaves its result on the device and does not wait.
    check_cublas(cublasSetPointerMode(cublas(), CUBLAS_POINTER_MODE_DEVICE));
}

static void release(void)
{
    CUDA_CHECK(cudaFree(a));
    CUDA_CHECK(cudaFree(b));
    CUDA_CHECK(cudaFree(out));
}

static void library_dot(void)
{
    check_cublas(cublasSdot(cublas(), (int)n, a, 1, b, 1, out));
}

/** Products pass 32 bits, and their signs keep the total far inside 64. */
static __device__ int int_element(uint64_t seed, int array, size_t i)
{
    return (int)random_element(seed, array, i) >> 12;
}

static void fill_ints(uint64_t seed)
{
    generate((int *)a, n, [=] __device__(size_t i) { return int_element(seed, 0, i); });
    generate((int *)b, n, [=] __device__(size_t i) { return int_element(seed, 1, i); });
}

static bool is_right_in_ints(uint64_t seed)
{
    return exact == sum_over(n, [=] __device__(size_t i) {
               return (long long)int_element(seed, 0, i) * int_element(seed, 1, i);
           });
}

static void fill(uint64_t seed)
{
    generate_small(a, n, seed, 0);
    generate_small(b, n, seed, 1);
    spoil(out, 1);
}

static bool is_right(uint64_t seed)
{
    return (double)fetch(out) == sum_over(n, [=] __device__(size_t i) {
               return small_element(seed, 0, i) * small_element(seed, 1, i);
           });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 4,
        .title = "the dot product",
        .bytes_moved = 2 * sizeof(float),
        .bytes_held = 2 * sizeof(float),
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"dot", ROLE_NAIVE, fill_ints, [] { exact = dot((int *)a, (int *)b, n); },
             is_right_in_ints},
            {"dot_fast", ROLE_FAST, fill, [] { dot_fast(a, b, n, out); }, is_right},
            {"cublasSdot", ROLE_LIBRARY, fill, library_dot, is_right},
        }};
    return bench_main(&lab, argc, argv);
}
