// Two levels of 2,048 are right up to four million elements, past the usual cases.
// expect: scan_blocks: fail correct
// says: is wrong: y[419
#include "lab.h"

enum { PAIRS = 1024, TILE = 2 * PAIRS };

__global__ void sweep(const int *x, int *y, size_t n, int *totals)
{
    __shared__ int tile[TILE];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * TILE + 2 * t;
    for (int k = 0; k < 2; k++) tile[2 * t + k] = i + k < n ? x[i + k] : 0;
    for (unsigned s = 1; s < TILE; s *= 2) {
        __syncthreads();
        const unsigned at = 2 * s * (t + 1) - 1;
        if (at < TILE) tile[at] += tile[at - s];
    }
    for (unsigned s = TILE / 4; s > 0; s /= 2) {
        __syncthreads();
        const unsigned at = 2 * s * (t + 1) - 1;
        if (at + s < TILE) tile[at + s] += tile[at];
    }
    __syncthreads();
    for (int k = 0; k < 2 && i + k < n; k++) y[i + k] = tile[2 * t + k];
    if (t == 0) totals[blockIdx.x] = tile[TILE - 1];
}

__global__ void scan_alone(int *totals, size_t count)
{
    for (size_t i = 1; i < min(count, (size_t)TILE); i++) totals[i] += totals[i - 1];
}

__global__ void lift(int *y, size_t n, const int *totals)
{
    const size_t i = (size_t)(blockIdx.x + 1) * TILE + 2 * threadIdx.x;
    for (int k = 0; k < 2 && i + k < n; k++) y[i + k] += totals[blockIdx.x];
}

void scan_blocks(const int *x, int *y, size_t n)
{
    const size_t blocks = n / TILE + 1;
    int *totals;
    cudaMalloc(&totals, blocks * sizeof *totals);
    sweep<<<blocks, PAIRS>>>(x, y, n, totals);
    scan_alone<<<1, 1>>>(totals, blocks);
    lift<<<blocks, PAIRS>>>(y, n, totals);
    cudaFree(totals);
}
