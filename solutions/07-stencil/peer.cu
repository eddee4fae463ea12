// Times lab 7 against CUB's vector addition, which moves the same bytes.

#include "bench/device_data.cuh"
#include "bench/library_add.cuh"
#include "lab.h"

enum { STREAMED_BYTES = 32 << 20 };

static size_t n;
static float *x, *y, *z;       // The library adds x and y into z.
static float *host_x, *host_y; // Pages that are never touched cost nothing.
static double *energy, host_energy;

static void allocate(bench_case chosen)
{
    n = chosen.n;
    for (float **array : {&x, &y, &z}) *array = device_array<float>(n);
    for (float **array : {&host_x, &host_y}) *array = new float[n];
    energy = device_array<double>(1);
}

static void release(void)
{
    for (float *array : {x, y, z}) CUDA_CHECK(cudaFree(array));
    for (float *array : {host_x, host_y}) delete[] array;
    CUDA_CHECK(cudaFree(energy));
}

static void fill(uint64_t seed)
{
    generate_small(x, n, seed, 0);
    generate_small(y, n, seed, 1);
    spoil(energy, 1);
}

static bool is_right(uint64_t seed)
{
    const long long wrong = sum_over(n, [=, got = x, last = n - 1] __device__(size_t i) {
        const int around = small_element(seed, 1, i - 1) + small_element(seed, 1, i + 1);
        return got[i] != small_element(seed, 0, i) + (i > 0 && i < last ? around / 2.0f : 0);
    });
    const long long squares = sum_over(n - 2, [=] __device__(size_t i) {
        return small_element(seed, 1, i + 1) * small_element(seed, 1, i + 1);
    });
    return wrong == 0 && fetch(energy) == squares;
}

static void fill_host(uint64_t seed)
{
    fill(seed);
    copy_array(host_x, x, n);
    copy_array(host_y, y, n);
}

static void run_streamed(void)
{
    host_energy = stencil_streamed(host_x, host_y, n, STREAMED_BYTES);
}

static bool is_right_on_host(uint64_t seed)
{
    copy_array(x, host_x, n);
    copy_array(energy, &host_energy, 1);
    return is_right(seed);
}

static bool is_right_sum(uint64_t seed)
{
    return 0 == sum_over(n, [=, got = z] __device__(size_t i) {
               return got[i] != small_element(seed, 0, i) + small_element(seed, 1, i);
           });
}

int main(int argc, char **argv)
{
    static const bench_lab lab = {
        .number = 7,
        .title = "a stencil with a halo",
        .bytes_moved = 3 * sizeof(float),
        .bytes_held = 3 * sizeof(float),
        .allocate = allocate,
        .release = release,
        .contestants = {
            {"stencil_streamed", ROLE_NAIVE, fill_host, run_streamed, is_right_on_host, 1 << 24},
            {"stencil_step", ROLE_BETTER, fill, [] { stencil_step(x, y, n, energy); }, is_right},
            {"stencil_fast", ROLE_FAST, fill, [] { stencil_fast(x, y, n, energy); }, is_right},
            {LIBRARY_ADD_NAME, ROLE_LIBRARY, fill, [] { library_add(x, y, z, n); }, is_right_sum},
        }};
    return bench_main(&lab, argc, argv);
}
