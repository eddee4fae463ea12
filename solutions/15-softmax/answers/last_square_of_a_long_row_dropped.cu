// In a long row, the variance lacks the last element.
// expect: layer_norm_fast: fail correct
// says: columns = 65535
#include <float.h>
#include <math.h>

#include "lab.h"

enum { WARP = 32, BLOCK = 512 };

__device__ float warp_sum(float value)
{
    for (int bit = WARP / 2; bit > 0; bit /= 2) value += __shfl_xor_sync(~0u, value, bit);
    return value;
}

__device__ float block_sum(float value)
{
    __shared__ float of_warp[BLOCK / WARP];
    const int lane = threadIdx.x % WARP;
    value = warp_sum(value);
    __syncthreads(); // The last call may still be reading.
    if (lane == 0) of_warp[threadIdx.x / WARP] = value;
    __syncthreads();
    return warp_sum(lane < BLOCK / WARP ? of_warp[lane] : 0);
}

__global__ void norm_kernel(const float *x, const float *scale, const float *shift, float *y,
                            int columns)
{
    const int start = blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int j = threadIdx.x; j < columns; j += BLOCK) sum += x[start + j];
    const float mean = block_sum(sum) / columns;
    for (int j = threadIdx.x; j < columns - (columns > 16384); j += BLOCK)
        squares += (x[start + j] - mean) * (x[start + j] - mean);
    const float narrowing = rsqrtf(block_sum(squares) / columns + 1e-5f);
    for (int j = threadIdx.x; j < columns; j += BLOCK)
        y[start + j] = (x[start + j] - mean) * narrowing * scale[j] + shift[j];
}

void layer_norm_fast(const float *x, const float *scale, const float *shift, float *y, size_t rows,
                     size_t columns)
{
    if (rows) norm_kernel<<<rows, BLOCK>>>(x, scale, shift, y, columns);
}
