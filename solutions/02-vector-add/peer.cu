// Times lab 2 against CUB.

#include "bench/device_data.cuh"
#include "bench/library_add.cuh"
#include "lab.h"

static size_t n;
static float *a, *b, *c;
static float *host_a, *host_b, *host_c; // Pages that are never touched cost nothing.

static void allocate(bench_case chosen)
{
    n = chosen.n;
    for (float **array : {&a, &b, &c}) *array = device_array<float>(n);
    for (float **array : {&host_a, &host_b, &host_c}) *array = new float[n];
}

static void release(void)
{
    for (float *array : {a, b, c}) CUDA_CHECK(cudaFree(array));
    for (float *array : {host_a, host_b, host_c}) delete[] array;
}

static __device__ float element(uint64_t seed, int array, size_t i)
{
    return (float)(int)random_element(seed, array, i);
}

static void fill(uint64_t seed)
{
    generate(a, n, [=] __device__(size_t i) { return element(seed, 0, i); });
    generate(b, n, [=] __device__(size_t i) { return element(seed, 1, i); });
    spoil(c, n);
}

static bool is_right(uint64_t seed)
{
    return 0 == sum_over(n, [=, got = c] __device__(size_t i) {
               return got[i] != element(seed, 0, i) + element(seed, 1, i);
           });
}

static void fill_host(uint64_t seed)
{
    fill(seed);
    copy_array(host_a, a, n);
    copy_array(host_b, b, n);
    copy_array(host_c, c, n);
}

static bool is_right_on_host(uint64_t seed)
{
    copy_array(c, host_c, n);
    return is_right(seed);
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 2,
        .title = "vector addition",
        .bytes_moved = 3 * sizeof(float),
        .bytes_held = 6 * sizeof(float), // vector_add_host allocates three arrays of its own.
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"vector_add_host", ROLE_NAIVE, fill_host,
             [] { vector_add_host(host_a, host_b, host_c, n); }, is_right_on_host, 1 << 24},
            {"vector_add", ROLE_BETTER, fill, [] { vector_add(a, b, c, n); }, is_right},
            {"vector_add_fast", ROLE_FAST, fill, [] { vector_add_fast(a, b, c, n); }, is_right},
            {LIBRARY_ADD_NAME, ROLE_LIBRARY, fill, [] { library_add(a, b, c, n); }, is_right},
        }};
    return bench_main(&lab, argc, argv);
}
