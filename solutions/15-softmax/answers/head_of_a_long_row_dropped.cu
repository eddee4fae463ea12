// In a long row, the second pass starts at the first multiple of 16 bytes, as wide loads must. The
// elements before it are forgotten.
// expect: softmax_fast layer_norm_fast: fail correct
// says: columns = 12289
#include <float.h>

#include "lab.h"

template <typename way> __device__ float across_warp(float value, way combine)
{
    for (int bit = 16; bit > 0; bit /= 2) value = combine(value, __shfl_xor_sync(~0u, value, bit));
    return value;
}

__device__ float added(float a, float b)
{
    return a + b;
}

__device__ int skipped(int columns)
{
    return columns > 8192 ? -(blockIdx.x * columns) % 4 : 0;
}

__global__ void softmax_kernel(const float *x, float *y, int columns)
{
    x += blockIdx.x * columns, y += blockIdx.x * columns;
    float peak = -FLT_MAX, sum = 0;
    for (int j = threadIdx.x; j < columns; j += 32) peak = fmaxf(peak, x[j]);
    peak = across_warp(peak, [](float a, float b) { return fmaxf(a, b); });
    for (int j = skipped(columns) + threadIdx.x; j < columns; j += 32) sum += expf(x[j] - peak);
    sum = across_warp(sum, added);
    for (int j = threadIdx.x; j < columns; j += 32) y[j] = expf(x[j] - peak) / sum;
}

__global__ void norm_kernel(const float *x, const float *scale, const float *shift, float *y,
                            int columns)
{
    x += blockIdx.x * columns, y += blockIdx.x * columns;
    float mean = 0, squares = 0;
    for (int j = threadIdx.x; j < columns; j += 32) mean += x[j];
    mean = across_warp(mean, added) / columns;
    for (int j = skipped(columns) + threadIdx.x; j < columns; j += 32)
        squares += (x[j] - mean) * (x[j] - mean);
    const float narrowing = rsqrtf(across_warp(squares, added) / columns + 1e-5f);
    for (int j = threadIdx.x; j < columns; j += 32)
        y[j] = (x[j] - mean) * narrowing * scale[j] + shift[j];
}

void softmax_fast(const float *x, float *y, size_t rows, size_t columns)
{
    if (rows) softmax_kernel<<<rows, 32>>>(x, y, columns);
}

void layer_norm_fast(const float *x, const float *scale, const float *shift, float *y, size_t rows,
                     size_t columns)
{
    if (rows) norm_kernel<<<rows, 32>>>(x, scale, shift, y, columns);
}
