// The second kernel gets to every element, but the first stops at 8,192 rows.
// expect: softmax_rows: fail correct
// says: rows = 65535
#include <math.h>

#include "lab.h"

enum { WARP = 32, BLOCK = 256, MOST_BLOCKS = 8192 };

__global__ void row_kernel(const float *x, int columns, float2 *peaks_and_sums)
{
    const float *row = &x[blockIdx.x * columns];
    float peak = -INFINITY, sum = 0;
    for (int j = threadIdx.x; j < columns; j += WARP) peak = fmaxf(peak, row[j]);
    for (int gap = 1; gap < WARP; gap *= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, gap));
    for (int j = threadIdx.x; j < columns; j += WARP) sum += expf(row[j] - peak);
    for (int gap = 1; gap < WARP; gap *= 2) sum += __shfl_xor_sync(~0u, sum, gap);
    if (threadIdx.x == 0) peaks_and_sums[blockIdx.x] = make_float2(peak, sum);
}

__global__ void element_kernel(const float *x, float *y, int n, int columns,
                               const float2 *peaks_and_sums)
{
    const int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i < n) y[i] = expf(x[i] - peaks_and_sums[i / columns].x) / peaks_and_sums[i / columns].y;
}

void softmax_rows(const float *x, float *y, size_t rows, size_t columns)
{
    const size_t n = rows * columns;
    if (n == 0) return;
    float2 *peaks_and_sums;
    cudaMalloc(&peaks_and_sums, rows * sizeof *peaks_and_sums);
    row_kernel<<<min(rows, (size_t)MOST_BLOCKS), WARP>>>(x, columns, peaks_and_sums);
    element_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(x, y, n, columns, peaks_and_sums);
    cudaFree(peaks_and_sums);
}
