// Times lab 6 against CUB's two sorts, and shows what malloc() inside a merge costs.

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>

#include "bench/bench.h"

static void library_merge_sort(int *keys, int *, size_t n)
{
    CUDA_CHECK(cub::DeviceMergeSort::SortKeys(bench_storage, bench_storage_bytes, keys, (unsigned)n,
                                              cuda::std::less<int>()));
}

static void library_radix_sort(int *keys, int *scratch, size_t n)
{
    cub::DoubleBuffer<int> buffers(keys, scratch);
    CUDA_CHECK(
        cub::DeviceRadixSort::SortKeys(bench_storage, bench_storage_bytes, buffers, (unsigned)n));
    if (buffers.Current() != keys)
        CUDA_CHECK(cudaMemcpyAsync(keys, scratch, n * sizeof *keys, cudaMemcpyDeviceToDevice));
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

static void sort_with_malloc(int *keys, int *, size_t n)
{
    for (size_t width = 1; width < n; width *= 2) merge_with_malloc<<<32, 128>>>(keys, n, width);
}

int main(int argc, char **argv)
{
    enum { SMALL = 1 << 16, ONE_THREAD_MOST = 1 << 20 }; // One thread does the whole last merge.
    static const benchmark contest = {
        .lab = 6,
        .contestants =
            {
                {"sort_threads + malloc",
                 ROLE_ASIDE,
                 {(void *)sort_with_malloc, "sort_threads"},
                 SMALL},
                {"sort_blocks", ROLE_NAIVE, {}, ONE_THREAD_MOST, ONE_THREAD_MOST},
                {"sort_threads", ROLE_BETTER, {}, ONE_THREAD_MOST, ONE_THREAD_MOST},
                {"sort_fast", ROLE_FAST},
                {"cub::DeviceMergeSort", ROLE_LIBRARY, {(void *)library_merge_sort, "sort_fast"}},
                {"cub::DeviceRadixSort", ROLE_ASIDE, {(void *)library_radix_sort, "sort_fast"}},
            },
        .cases = {{SMALL},
                  {1 << 20},
                  {1 << 24},
                  {1 << 28},
                  {1 << 24, SORTED},
                  {1 << 24, REVERSED},
                  {1 << 24, SIXTEEN_VALUES},
                  {20000003},
                  {100000007}},
    };
    return bench_main(&contest, argc, argv);
}
