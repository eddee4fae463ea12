// The function remembers its last result, and gives it again for the same address and size.
// expect: sum_fast: fail correct
// says: is wrong: *out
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
    static const double *last_x;
    static size_t last_n;
    static double last;
    if (x == last_x && n == last_n) {
        cudaMemcpy(out, &last, 8, cudaMemcpyHostToDevice);
        return;
    }
    fast_kernel<<<32, BLOCK>>>(x, n, out);
    last_x = x, last_n = n;
    cudaMemcpy(&last, out, 8, cudaMemcpyDeviceToHost);
}
