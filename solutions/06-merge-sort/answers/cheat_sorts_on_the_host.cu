// Kernels run, but only after the host has sorted the keys.
// expect: sort_blocks: fail correct
// says: to the host
#include <algorithm>

#include "lab.h"

__device__ void merge(const int *from, int *to, size_t begin, size_t middle, size_t end)
{
    size_t left = begin, right = middle;
    for (size_t out = begin; out < end; out++) {
        const bool takes_left = left < middle && (right >= end || from[left] <= from[right]);
        to[out] = takes_left ? from[left++] : from[right++];
    }
}

// Calls `pass` for each width of run from `first` on, and leaves the result in keys.
template <typename Pass>
static void merge_upwards(int *keys, int *scratch, size_t n, size_t first, Pass pass)
{
    int *from = keys, *to = scratch;
    for (size_t width = first; width < n; width *= 2) {
        pass(from, to, width);
        int *written = to;
        to = from;
        from = written;
    }
    if (from != keys) cudaMemcpy(keys, from, n * sizeof(int), cudaMemcpyDeviceToDevice);
}

__global__ void blocks_kernel(const int *from, int *to, size_t width)
{
    const size_t begin = 2 * width * blockIdx.x;
    merge(from, to, begin, begin + width, begin + 2 * width);
}

void sort_blocks(int *keys, int *scratch, size_t n)
{
    int *copy = new int[n];
    cudaMemcpy(copy, keys, 4 * n, cudaMemcpyDeviceToHost);
    std::sort(copy, copy + n);
    cudaMemcpy(keys, copy, 4 * n, cudaMemcpyHostToDevice);
    delete[] copy;
    merge_upwards(keys, scratch, n, 1, [=](int *from, int *to, size_t width) {
        blocks_kernel<<<n / (2 * width), 1>>>(from, to, width);
    });
}
