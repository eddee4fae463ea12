// The tree leaves partial sums, and a second kernel adds each with an atomic.
// expect: sum_tree: pass
#include "lab.h"

enum { BLOCK = 256 };

__global__ void atomic_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(out, x[i]);
}

__global__ void tree_kernel(const double *x, size_t n, double *out)
{
    extern __shared__ double tile[];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * blockDim.x + t;
    tile[t] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) tile[t] += tile[t + half];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = tile[0];
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    double *parts;
    cudaMalloc(&parts, 8 * (n / BLOCK + 1));
    tree_kernel<<<n / BLOCK + 1, BLOCK, 8 * BLOCK>>>(x, n, parts);
    atomic_kernel<<<n / BLOCK / BLOCK + 1, BLOCK>>>(parts, n / BLOCK + 1, out);
    cudaFree(parts);
}
