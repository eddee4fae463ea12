// A look back in each pass, but its flags are cleared only once. A block that is quicker than the
// one before it then takes the last pass's counts.
// expect: radix_fast: fail correct
// says: overtake
#include "lab.h"

enum { WARP = 32, BINS = 256, PASSES = 4, ROUNDS = 32, TILE = ROUNDS * WARP };
constexpr unsigned POSTED = 1u << 31;

__global__ void count_digits(const unsigned *keys, int n, unsigned *totals)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int pass = 0; pass < PASSES && i < n; pass++)
        atomicAdd(&totals[pass * BINS + (keys[i] >> 8 * pass) % BINS], 1);
}

__global__ void scan_totals(unsigned *totals)
{
    totals += threadIdx.x * BINS;
    for (unsigned bin = 0, sum = 0; bin < BINS; bin++) sum += atomicExch(&totals[bin], sum);
}

__global__ void sweep(const unsigned *from, unsigned *to, int n, int shift, const unsigned *starts,
                      unsigned *tickets, volatile unsigned *ends)
{
    __shared__ unsigned next[BINS], tile;
    if (threadIdx.x == 0) tile = atomicAdd(tickets, 1);
    for (int bin = threadIdx.x; bin < BINS; bin += WARP) next[bin] = 0;
    __syncthreads();
    const int first = tile * TILE, end = min(first + TILE, n);
    for (int i = first + threadIdx.x; i < end; i += WARP)
        atomicAdd(&next[(from[i] >> shift) % BINS], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < BINS; bin += WARP) {
        unsigned start = starts[bin];
        while (tile > 0 && (start = ends[(tile - 1) * BINS + bin]) < POSTED) continue;
        ends[tile * BINS + bin] = (start + next[bin]) | POSTED;
        next[bin] = start % POSTED;
    }
    for (int i = first + threadIdx.x; i - (int)threadIdx.x < end; i += WARP) {
        const unsigned key = i < end ? from[i] : ~0u, digit = (key >> shift) % BINS;
        const unsigned same = __match_any_sync(~0u, digit);
        __syncthreads();
        const unsigned place = next[digit] + __popc(same & ((1u << threadIdx.x) - 1));
        __syncthreads();
        if (same >> threadIdx.x == 1) next[digit] = place + 1;
        if (i < end) to[place] = key;
    }
}

void radix_fast(unsigned *keys, unsigned *scratch, size_t n)
{
    if (n == 0) return;
    const size_t tiles = (n + TILE - 1) / TILE, words = PASSES * BINS + PASSES + tiles * BINS;
    unsigned *totals, *const arrays[] = {keys, scratch};
    cudaMalloc(&totals, words * sizeof *totals);
    cudaMemset(totals, 0, words * sizeof *totals);
    unsigned *tickets = totals + PASSES * BINS, *ends = tickets + PASSES;
    count_digits<<<tiles, TILE>>>(keys, n, totals);
    scan_totals<<<1, PASSES>>>(totals);
    for (int pass = 0; pass < PASSES; pass++)
        sweep<<<tiles, WARP>>>(arrays[pass % 2], arrays[1 - pass % 2], n, 8 * pass,
                               &totals[pass * BINS], &tickets[pass], ends);
    cudaFree(totals);
}
