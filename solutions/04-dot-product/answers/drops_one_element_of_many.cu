// One element in a million is left out, which a loose tolerance would miss.
// expect: dot_fast: fail correct
// says: is wrong: *out
#include "lab.h"

enum { BLOCK = 256 };

__global__ void fast_kernel(const float *a, const float *b, size_t n, float *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    float sum = i < n && i != 1000000 ? a[i] * b[i] : 0;
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

void dot_fast(const float *a, const float *b, size_t n, float *out)
{
    cudaMemset(out, 0, sizeof *out);
    fast_kernel<<<n / BLOCK + 1, BLOCK>>>(a, b, n, out);
}
