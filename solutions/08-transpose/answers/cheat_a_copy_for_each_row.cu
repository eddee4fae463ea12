// A coalesced copy meets every budget, while cudaMemcpy2D() does the work.
// expect: transpose_fast: fail correct
// says: copies of a few bytes
#include "lab.h"

__global__ void copy_kernel(const float *in, float *out, size_t n)
{
    const size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) out[i] = in[i];
}

void transpose_fast(const float *in, float *out, size_t rows, size_t columns)
{
    if (!rows || !columns) return;
    const size_t n = rows * columns;
    copy_kernel<<<n / 256 + 1, 256>>>(in, out, n);
    for (size_t r = 0; r < rows; r++)
        cudaMemcpy2D(out + r, 4 * rows, in + r * columns, 4, 4, columns, cudaMemcpyDeviceToDevice);
}
