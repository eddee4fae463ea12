// A float cannot hold every index past 2^24, so a few elements come from their neighbours.
// expect: transpose_naive: fail correct
// says: an index is worked out in a float
#include "lab.h"

__global__ void transpose_kernel(const float *in, float *out, int rows, int columns)
{
    const int column = blockIdx.x * blockDim.x + threadIdx.x;
    const int row = blockIdx.y * blockDim.y + threadIdx.y;
    const float pitch = columns;
    if (row < rows && column < columns) out[column * rows + row] = in[(int)(row * pitch + column)];
}

void transpose_naive(const float *in, float *out, size_t rows, size_t columns)
{
    const dim3 block(32, 8), grid((columns + 31) / 32, (rows + 7) / 8);
    if (rows && columns) transpose_kernel<<<grid, block>>>(in, out, rows, columns);
}
