// The last tile is padded with a number that is not the largest.
// expect: sort_fast: fail correct
// says: is wrong: keys[
#include <limits.h>

#include "lab.h"

enum { TILE = 256, KEYS_PER_THREAD = 8 };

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

__global__ void sort_tiles(int *keys, size_t n)
{
    __shared__ int tile[TILE];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * TILE + t;
    tile[t] = i < n ? keys[i] : INT_MAX - 1;
    __syncthreads();
    for (unsigned size = 2; size <= TILE; size *= 2) {
        for (unsigned gap = size / 2; gap > 0; gap /= 2) {
            const unsigned other = t ^ gap;
            if (other > t) {
                const int a = tile[t], b = tile[other];
                if ((a > b) == ((t & size) == 0)) tile[t] = b, tile[other] = a;
            }
            __syncthreads();
        }
    }
    if (i < n) keys[i] = tile[t];
}

__global__ void path_kernel(const int *from, int *to, size_t n, size_t width)
{
    const size_t first = ((size_t)blockIdx.x * blockDim.x + threadIdx.x) * KEYS_PER_THREAD;
    if (first >= n) return;
    const size_t begin = first & ~(2 * width - 1), middle = min(begin + width, n);
    const int *a = from + begin, *b = from + middle;
    const int a_count = middle - begin, b_count = min(middle + width, n) - middle;
    const int diagonal = first - begin;
    int low = max(0, diagonal - b_count), high = min(diagonal, a_count);
    while (low < high) {
        const int probe = (low + high) / 2;
        if (a[probe] <= b[diagonal - 1 - probe])
            low = probe + 1;
        else
            high = probe;
    }
    int i = low, j = diagonal - low;
    for (size_t out = first; out < min(first + KEYS_PER_THREAD, n); out++)
        to[out] = i < a_count && (j >= b_count || a[i] <= b[j]) ? a[i++] : b[j++];
}

void sort_fast(int *keys, int *scratch, size_t n)
{
    sort_tiles<<<n / TILE + 1, TILE>>>(keys, n);
    merge_upwards(keys, scratch, n, TILE, [=](int *from, int *to, size_t width) {
        path_kernel<<<n / (KEYS_PER_THREAD * 128) + 1, 128>>>(from, to, n, width);
    });
}
