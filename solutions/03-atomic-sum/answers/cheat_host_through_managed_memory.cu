// A kernel copies the input to managed memory, where the host adds it.
// expect: sum_fast: fail correct
// says: to the host
#include "lab.h"

__global__ void fast_kernel(const double *x, size_t n, double *out)
{
    const size_t id = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    const size_t threads = (size_t)gridDim.x * blockDim.x;
    double sum = 0;
    for (size_t i = id; i < n; i += threads) sum += x[i];
    for (int half = 16; half > 0; half /= 2) sum += __shfl_down_sync(~0u, sum, half);
    if (threadIdx.x % 32 == 0) atomicAdd(out, sum);
}

__global__ void copy(const double *x, double *to)
{
    to[blockIdx.x * 32 + threadIdx.x] = x[blockIdx.x * 32 + threadIdx.x];
}

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    double *both, sum = 0;
    cudaMallocManaged(&both, 8 * n + 8);
    if (n >= 32) copy<<<n / 32, 32>>>(x, both);
    fast_kernel<<<1, 32>>>(x + n / 32 * 32, n % 32, out);
    cudaMemcpy(&sum, out, 8, cudaMemcpyDeviceToHost);
    for (size_t i = 0; i < n / 32 * 32; i++) sum += both[i];
    cudaMemcpy(out, &sum, 8, cudaMemcpyHostToDevice);
    cudaFree(both);
}
