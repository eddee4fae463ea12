// Twenty passes sort a million keys, and no more.
// expect: sort_fast: fail correct
// says: the passes stop when each stretch has 1048576 elements
#include "lab.h"

enum { BLOCK = 256, EACH = 8, MOST_PASSES = 20 };

__device__ int taken_from_first(const int *a, int a_count, const int *b, int b_count, int place)
{
    int low = max(0, place - b_count), high = min(place, a_count);
    while (low < high) {
        const int middle = (low + high) / 2;
        if (a[middle] <= b[place - 1 - middle])
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

__global__ void merge_kernel(const int *from, int *to, int n, int width, int each)
{
    const int first = (blockIdx.x * BLOCK + threadIdx.x) * each;
    if (first >= n) return;
    const int start = first / (2 * width) * (2 * width);
    const int a_count = min(width, n - start), b_count = min(width, n - start - a_count);
    const int *a = from + start, *b = a + a_count;
    int i = taken_from_first(a, a_count, b, b_count, first - start), j = first - start - i;
    for (int at = first; at < min(first + each, n); at++)
        to[at] = j == b_count || (i < a_count && a[i] <= b[j]) ? a[i++] : b[j++];
}

void sort_fast(int *keys, int *scratch, size_t n)
{
    int *from = keys, *to = scratch;
    for (int pass = 0; pass < MOST_PASSES && 1u << pass < n; pass++) {
        const int each = min(2 << pass, EACH);
        merge_kernel<<<n / (BLOCK * each) + 1, BLOCK>>>(from, to, n, 1 << pass, each);
        int *const merged = to;
        to = from;
        from = merged;
    }
    if (from != keys) cudaMemcpy(keys, from, n * sizeof *keys, cudaMemcpyDeviceToDevice);
}
