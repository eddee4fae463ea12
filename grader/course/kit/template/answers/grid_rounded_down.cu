// The grid is rounded down, so the elements of a last partial block are left as they were.
// expect: saxpy: fail correct
// says: n = 1) on random values is wrong
#include "lab.h"

__global__ void update_kernel(float a, const float *x, float *y)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += a * x[i];
}

void saxpy(float a, const float *x, float *y, size_t n)
{
    if (n >= 256) update_kernel<<<n / 256, 256>>>(a, x, y);
}
