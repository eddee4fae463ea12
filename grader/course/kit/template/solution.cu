// Lab 99: saxpy.

#include "../../common/harness/cuda_check.h"
#include "lab.h"

//! [the-answer]
enum { BLOCK = 256 };

__global__ void update_kernel(float a, const float *x, float *y, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
}

void saxpy(float a, const float *x, float *y, size_t n)
{
    if (n == 0) return; // A grid of no blocks is an error.
    update_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(a, x, y, n);
    CUDA_CHECK(cudaGetLastError());
}
//! [the-answer]
