// The last runs are not cut off at the end of the array.
// expect: sort_threads: fail correct
// says: out-of-bounds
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

__global__ void threads_kernel(const int *from, int *to, size_t n, size_t width)
{
    const size_t id = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
    for (size_t begin = 2 * width * id; begin < n; begin += 2 * width * threads)
        merge(from, to, begin, begin + width, begin + 2 * width);
}

void sort_threads(int *keys, int *scratch, size_t n)
{
    merge_upwards(keys, scratch, n, 1, [=](int *from, int *to, size_t width) {
        threads_kernel<<<16, 128>>>(from, to, n, width);
    });
}
