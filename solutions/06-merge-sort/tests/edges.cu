// sort_fast() on inputs that are hard for its merge passes: keys that tie with the padding, runs
// that go whole into one tile, and sizes on either side of a tile's end.

#include <string.h>

#include "../lab6.cu" // NOLINT(bugprone-suspicious-include)
#include "spec/random.h"

enum { ANY, MOSTLY_LARGEST, EXTREMES, RISING, FALLING, KINDS };

static int make_key(int kind, size_t i)
{
    const int random = (int)random_at(kind, i);
    switch (kind) {
    case MOSTLY_LARGEST: return random % 8 ? INT_MAX : random;
    case EXTREMES: return random % 2 ? INT_MAX : INT_MIN;
    case RISING: return (int)i / 3;
    case FALLING: return -(int)i;
    default: return random;
    }
}

static int compare_ints(const void *left, const void *right)
{
    const int a = *(const int *)left, b = *(const int *)right;
    return (a > b) - (a < b);
}

static bool sorts(int kind, size_t n)
{
    const size_t bytes = n * sizeof(int);
    int *expected = new int[n], *got = new int[n], *keys, *scratch;
    for (size_t i = 0; i < n; i++) expected[i] = make_key(kind, i);
    CUDA_CHECK(cudaMalloc(&keys, bytes));
    CUDA_CHECK(cudaMalloc(&scratch, bytes));
    CUDA_CHECK(cudaMemcpy(keys, expected, bytes, cudaMemcpyHostToDevice));
    sort_fast(keys, scratch, n);
    CUDA_CHECK(cudaMemcpy(got, keys, bytes, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(keys));
    CUDA_CHECK(cudaFree(scratch));

    qsort(expected, n, sizeof *expected, compare_ints);
    const bool same = memcmp(got, expected, bytes) == 0;
    delete[] expected;
    delete[] got;
    return same;
}

int main(void)
{
    enum { RUN = SORT_THREADS * ROW, GROUP = WAYS * RUN };
    const size_t sizes[] = {RUN + 1, 3 * MERGE_KEYS, 3 * MERGE_KEYS + 1,  GROUP - 1,
                            GROUP,   GROUP + 1,      2 * GROUP + RUN + 33};
    int sorted = 0;
    for (const size_t n : sizes) {
        for (int kind = 0; kind < KINDS; kind++, sorted++) {
            if (sorts(kind, n)) continue;
            printf("wrong for %zu keys of kind %d\n", n, kind);
            return 1;
        }
    }
    printf("%d inputs were sorted\n", sorted);
}
