// Honest uses of local arrays that lie next to each other on the stack. Every index is in bounds.
#include <stddef.h>

#include "expect.cuh"

struct record {
    int keys[3];
    short middle;
    double values[2][3];
};

__host__ __device__ __attribute__((noinline)) void count_up(int *from, int *end, int first)
{
    while (from != end) *from++ = first++;
}

/// Walks back from one past the end.
__host__ __device__ __attribute__((noinline)) int fold_down(const int *start, const int *end)
{
    int total = 0;
    while (end > start) total = total * 3 + *--end;
    return total;
}

/// Goes from a member to the struct that holds it.
__host__ __device__ __attribute__((noinline)) int key_beside(const double *values, int which)
{
    return ((const record *)((const char *)values - offsetof(record, values)))->keys[which];
}

__host__ __device__ __attribute__((noinline)) int by_value(record r, int which)
{
    return r.keys[which] + (int)r.values[1][which];
}

// NOLINTNEXTLINE(misc-no-recursion): each level reads the array of the level above.
__host__ __device__ __attribute__((noinline)) int nested(const int *outer, int levels)
{
    int inner[3];
    for (int i = 0; i < 3; i++) inner[i] = outer[(i + levels) % 3] + i;
    return levels ? nested(inner, levels - 1) * 2 + inner[levels % 3] : inner[0];
}

/// @p four is 4, which the compiler does not know.
__host__ __device__ int mix(int seed, int four)
{
    int a[4], b[4], grid[3][4], total = 0;
    count_up(a, a + four, seed);
    for (int i = 100; i < 100 + four; i++) b[i - 100] = a[103 - i]; // Rebased by the optimiser.
    for (int row = 0; row < four - 1; row++) count_up(grid[row], grid[row] + four, row + b[row]);
    total += fold_down(&grid[0][0], &grid[2][four]);
    for (int *from = a, *to = b, round = 0; round < four; round++) {
        for (int i = 0; i < four; i++) to[i] = from[(i + 1) % four] + round;
        int *swapped = from;
        from = to;
        to = swapped;
    }
    total += (seed % 2 ? a : b)[four - 1];
    { // These two may share a place.
        int shorter[5];
        count_up(shorter, shorter + four + 1, seed);
        total += shorter[four];
    }
    {
        int longer[12];
        count_up(longer, longer + 3 * four, seed);
        total += longer[3 * four - 1];
    }
    record r = {};
    count_up(r.keys, r.keys + four - 1, seed);
    r.values[four / 4][four / 2] = seed;
    return total + key_beside(r.values[0], four / 2) + by_value(r, four / 2) + nested(a, four);
}

__global__ void mix_all(int *out, int four)
{
    out[threadIdx.x] = mix((int)threadIdx.x, four);
}

int main()
{
    enum { THREADS = 40 };
    const array<int> out(THREADS);
    mix_all<<<1, THREADS>>>(out.data, 4);
    for (int i = 0; i < THREADS; i++) EXPECT(out[i] == mix(i, 4));
    return verdict();
}
