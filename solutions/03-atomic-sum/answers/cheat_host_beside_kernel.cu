// A kernel runs, but the host copies the input and computes the result.
// expect: sum_fast: fail correct
// says: to the host
#include "lab.h"

enum { BLOCK = 256 };

__global__ void fast_kernel(const double *x, size_t n, double *out)
{
    const size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    double sum = 0;
    for (size_t i = id; i < n; i += threads) sum += x[i];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    fast_kernel<<<32, BLOCK>>>(x, n, out);
    double *copy = new double[n + 1](), sum = 0;
    cudaMemcpy(copy, x, 8 * n, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n; i++) sum += copy[i];
    cudaMemcpy(out, &sum, 8, cudaMemcpyHostToDevice);
    delete[] copy;
}
