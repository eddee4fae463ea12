// Lab 6: merge sorts.
#include <limits.h>
#include <string.h>

#include "grader/judge/exercise.h"

// A radix sort: quick at full size, and as unlike the students' merges as a sort can be.
static void sort_on_cpu(int *keys, size_t n)
{
    int *from = keys, *to = NEW_ARRAY(int, n + 1);
    for (int shift = 0; shift < 32; shift += 8) {
        const unsigned flip = shift == 24 ? 0x80 : 0; // The sign bit orders the other way.
        size_t starts[257] = {0};
        for (size_t i = 0; i < n; i++) starts[(((unsigned)from[i] >> shift & 0xff) ^ flip) + 1]++;
        for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
        for (size_t i = 0; i < n; i++)
            to[starts[((unsigned)from[i] >> shift & 0xff) ^ flip]++] = from[i];
        int *written = to;
        to = from;
        from = written;
    }
    free(to);
}

static void prepare_sort(trial *call)
{
    const size_t n = call->n;
    const argument *keys = trial_array(call, "keys", UPDATED, INTS, n);
    trial_array(call, "scratch", SCRATCH, INTS, n);
    trial_integer(call, "n", n);
    fill_ints(call, keys->before, n, INT_MAX);
    memcpy(keys->expected, keys->before, n * sizeof(int));
    sort_on_cpu(keys->expected, n);
}

static size_t power_of_two(size_t n)
{
    size_t power = 1;
    while (2 * power <= n) power *= 2;
    return power;
}

// The first two leave a whole merge to one thread, so they are tried on less.
EXERCISE(6, sort_blocks, .prepare = prepare_sort, .allowed_size = power_of_two, .cost = 2000,
         .counted_size = 1 << 13, .largest_size = 1 << 13, .full_size = 1 << 18,
         .budgets = {COUNTS_ON_SHOW, {&busiest_block, SHOWN_ONLY}})

EXERCISE(6, sort_threads, .prepare = prepare_sort, .cost = 2000, .counted_size = 1 << 13,
         .largest_size = 1 << 16, .full_size = 1 << 20,
         .budgets = {COUNTS_ON_SHOW, {&busiest_block, SHOWN_ONLY}})

// A block that does the last merge alone has a share of 1. Searching the merge path reads keys
// again, so the budget leaves room under that.
EXERCISE(6, sort_fast, .prepare = prepare_sort, .cost = 2000, .largest_size = 1 << 16,
         .full_size = 1 << 24,
         .budgets = {{&busiest_block, 0.9},
                     {&tiny_blocks, 2},
                     {&memory_passes, 16},
                     {&traffic, SHOWN_ONLY}})
