// Times lab 6 against CUB's two sorts, and shows what malloc() inside a merge costs.

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "bench/device_data.cuh"
#include "lab.h"

static const char SORTED[] = "sorted", REVERSED[] = "reversed", FEW[] = "16 distinct";

static size_t n, merge_bytes, radix_bytes;
static const char *input;
static int *keys, *scratch, *result;
static char *storage;
static long long fingerprint;

// With no storage, each of these two only sets its number of bytes.

static void library_merge_sort(void)
{
    CUDA_CHECK(cub::DeviceMergeSort::SortKeys(storage, merge_bytes, keys, (unsigned)n,
                                              cuda::std::less<int>()));
}

static void library_radix_sort(void)
{
    cub::DoubleBuffer<int> buffers(keys, scratch);
    CUDA_CHECK(cub::DeviceRadixSort::SortKeys(storage, radix_bytes, buffers, (unsigned)n));
    result = buffers.Current();
}

/** A textbook merge: it copies both runs to a new array, and merges them back. */
static __global__ void merge_with_malloc(int *all, size_t count, size_t width)
{
    const size_t first = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    for (size_t begin = 2 * width * first; begin + width < count; begin += 2 * width * threads) {
        const size_t size = min(2 * width, count - begin);
        int *copy = (int *)malloc(size * sizeof *copy);
        if (!copy) __trap();
        for (size_t i = 0; i < size; i++) copy[i] = all[begin + i];
        for (size_t left = 0, right = width, i = 0; i < size; i++) {
            const bool take_left = right == size || (left < width && copy[left] <= copy[right]);
            all[begin + i] = copy[take_left ? left++ : right++];
        }
        free(copy);
    }
}

static void sort_with_malloc(void)
{
    for (size_t width = 1; width < n; width *= 2) merge_with_malloc<<<32, 128>>>(keys, n, width);
}

static void allocate(bench_case chosen)
{
    n = chosen.n;
    input = chosen.input;
    keys = device_array<int>(n);
    scratch = device_array<int>(n);
    storage = nullptr;
    library_merge_sort();
    library_radix_sort();
    storage = device_array<char>(max(merge_bytes, radix_bytes));
}

static void release(void)
{
    CUDA_CHECK(cudaFree(keys));
    CUDA_CHECK(cudaFree(scratch));
    CUDA_CHECK(cudaFree(storage));
}

/** The same for any order of the same keys, and almost never for other keys. */
static long long fingerprint_of(const int *array)
{
    return sum_over(n, [=] __device__(size_t i) { return random_at(0, array[i]); });
}

static void fill(uint64_t seed)
{
    const int slope = input == SORTED ? 1 : input == REVERSED ? -1 : 0;
    const unsigned kept_bits = input == FEW ? 0xf0000000 : ~0u;
    generate(keys, n, [=] __device__(size_t i) {
        const unsigned bits = random_element(seed, 0, i);
        return slope ? slope * (int)(4 * i + bits % 4) : (int)(bits & kept_bits);
    });
    spoil(scratch, n);
    fingerprint = fingerprint_of(keys);
    result = keys;
}

static bool is_right(uint64_t)
{
    const long long descents =
        sum_over(n - 1, [got = result] __device__(size_t i) { return got[i] > got[i + 1]; });
    return descents == 0 && fingerprint_of(result) == fingerprint;
}

int main(int argc, char **argv)
{
    enum { SMALL = 1 << 16, ONE_THREAD_MOST = 1 << 20 }; // One thread does the whole last merge.
    static const bench_lab lab = {
        .number = 6,
        .title = "merge sort",
        .bytes_moved = 2 * sizeof(int),
        .bytes_held = 3 * sizeof(int) + 1,
        .allocate = allocate,
        .release = release,
        .contestants =
            {
                {"sort_threads + malloc", ROLE_ASIDE, fill, sort_with_malloc, is_right, SMALL,
                 SMALL},
                {"sort_blocks", ROLE_NAIVE, fill, [] { sort_blocks(keys, scratch, n); }, is_right,
                 ONE_THREAD_MOST, ONE_THREAD_MOST},
                {"sort_threads", ROLE_BETTER, fill, [] { sort_threads(keys, scratch, n); },
                 is_right, ONE_THREAD_MOST, ONE_THREAD_MOST},
                {"sort_fast", ROLE_FAST, fill, [] { sort_fast(keys, scratch, n); }, is_right},
                {"cub::DeviceMergeSort", ROLE_LIBRARY, fill, library_merge_sort, is_right},
                {"cub::DeviceRadixSort", ROLE_ASIDE, fill, library_radix_sort, is_right, 0,
                 1 << 28},
            },
        .cases = {{SMALL},
                  {1 << 20},
                  {1 << 24},
                  {1 << 28},
                  {1 << 24, SORTED},
                  {1 << 24, REVERSED},
                  {1 << 24, FEW},
                  {20000003},
                  {100000007}},
    };
    return bench_main(&lab, argc, argv);
}
