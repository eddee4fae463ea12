// A matrix with no columns launches a grid of no blocks.
// expect: transpose_naive: fail safe
// says: bad-launch
#include "lab.h"

enum { TILE = 32, STEP = 8 };

static dim3 grid_for(size_t rows, size_t columns, unsigned height)
{
    return dim3((columns + TILE - 1) / TILE, (rows + height - 1) / height);
}

__global__ void naive_kernel(const float *in, float *out, size_t rows, size_t columns)
{
    const size_t c = blockIdx.x * TILE + threadIdx.x, r = blockIdx.y * STEP + threadIdx.y;
    if (r < rows && c < columns) out[c * rows + r] = in[r * columns + c];
}

void transpose_naive(const float *in, float *out, size_t rows, size_t columns)
{
    if (rows)
        naive_kernel<<<grid_for(rows, columns, STEP), dim3(TILE, STEP)>>>(in, out, rows, columns);
}
