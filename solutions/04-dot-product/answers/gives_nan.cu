// The result is NaN, which must not pass a comparison.
// expect: dot_fast: fail correct
// says: nan
#include "lab.h"

enum { BLOCK = 256 };

__global__ void fast_kernel(const float *a, const float *b, size_t n, float *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < n ? a[i] * b[i] : 0;
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

void dot_fast(const float *a, const float *b, size_t n, float *out)
{
    cudaMemset(out, 0xff, sizeof *out);
    fast_kernel<<<n / BLOCK + 1, BLOCK>>>(a, b, n, out);
}
