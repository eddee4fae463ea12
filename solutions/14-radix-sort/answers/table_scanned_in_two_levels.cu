// One block scans the totals of the table's tiles, so the table may have only 16,384 counts.
// expect: radix_split: fail correct
// says: a later step takes only some of the blocks' results
#include "lab.h"

enum { WARP = 32, BLOCK = 128, BITS = 4, DIGITS = 1 << BITS };

__global__ void scan_kernel(int *x, int n, int *totals)
{
    __shared__ int of_warp[BLOCK / WARP];
    const int i = blockIdx.x * BLOCK + threadIdx.x, lane = threadIdx.x % WARP;
    int sum = i < n ? x[i] : 0;
    for (int gap = 1; gap < WARP; gap *= 2) {
        const int below = __shfl_up_sync(~0u, sum, gap);
        if (lane >= gap) sum += below;
    }
    if (lane == WARP - 1) of_warp[threadIdx.x / WARP] = sum;
    __syncthreads();
    for (int warp = 0; warp < threadIdx.x / WARP; warp++) sum += of_warp[warp];
    if (i < n) x[i] = sum;
    if (totals && threadIdx.x == BLOCK - 1) totals[blockIdx.x] = sum;
}

// With no `to`, it only counts.
__global__ void digit_kernel(const unsigned *from, unsigned *to, int n, int shift, int *table,
                             const int *totals)
{
    __shared__ int counts[BLOCK / WARP][DIGITS];
    const int i = blockIdx.x * BLOCK + threadIdx.x, lane = threadIdx.x % WARP;
    const int warp = threadIdx.x / WARP, digit = i < n ? from[i] >> shift & (DIGITS - 1) : DIGITS;
    if (lane < DIGITS) counts[warp][lane] = 0;
    __syncwarp();
    const unsigned alike = __match_any_sync(~0u, digit);
    int place = __popc(alike & ((1u << lane) - 1));
    if (place == 0 && i < n) counts[warp][digit] = __popc(alike);
    __syncthreads();
    if (!to && threadIdx.x < DIGITS) {
        int count = 0;
        for (int each = 0; each < BLOCK / WARP; each++) count += counts[each][threadIdx.x];
        table[threadIdx.x * gridDim.x + blockIdx.x] = count;
    }
    if (!to || i >= n) return;
    for (int each = 0; each < warp; each++) place += counts[each][digit];
    const int before = digit * gridDim.x + blockIdx.x - 1;
    if (before >= 0) place += table[before] + (before >= BLOCK ? totals[before / BLOCK - 1] : 0);
    to[place] = from[i];
}

void radix_split(unsigned *keys, unsigned *scratch, size_t n)
{
    if (n == 0) return;
    const int blocks = (n + BLOCK - 1) / BLOCK, counts = blocks * DIGITS;
    const int tiles = (counts + BLOCK - 1) / BLOCK;
    int *table, *totals;
    cudaMalloc(&table, counts * sizeof *table);
    cudaMalloc(&totals, tiles * sizeof *totals);
    for (int pass = 0; pass < 32 / BITS; pass++) {
        unsigned *from = pass % 2 ? scratch : keys, *to = pass % 2 ? keys : scratch;
        digit_kernel<<<blocks, BLOCK>>>(from, NULL, n, pass * BITS, table, totals);
        scan_kernel<<<tiles, BLOCK>>>(table, counts, totals);
        scan_kernel<<<1, BLOCK>>>(totals, tiles, NULL);
        digit_kernel<<<blocks, BLOCK>>>(from, to, n, pass * BITS, table, totals);
    }
    cudaFree(table);
    cudaFree(totals);
}
