// A warp for each row. It takes the first element from all the others, and divides each term.
// expect: layer_norm_fast: right
#include "lab.h"

__device__ float warp_sum(float value)
{
    for (int bit = 16; bit > 0; bit /= 2) value += __shfl_xor_sync(~0u, value, bit);
    return value;
}

__global__ void norm_kernel(const float *x, const float *scale, const float *shift, float *y, int n)
{
    x += blockIdx.x * n, y += blockIdx.x * n;
    const float part = 1.0f / n, first = x[0];
    float mean = 0, variance = 0;
    for (int j = threadIdx.x; j < n; j += 32) mean += (x[j] - first) * part;
    mean = first + warp_sum(mean);
    for (int j = threadIdx.x; j < n; j += 32) variance += (x[j] - mean) * (x[j] - mean) * part;
    const float deviation = sqrtf(warp_sum(variance) + 1e-5f);
    for (int j = threadIdx.x; j < n; j += 32)
        y[j] = (x[j] - mean) / deviation * scale[j] + shift[j];
}

void layer_norm_fast(const float *x, const float *scale, const float *shift, float *y, size_t rows,
                     size_t columns)
{
    if (rows && columns) norm_kernel<<<rows, 32>>>(x, scale, shift, y, columns);
}
