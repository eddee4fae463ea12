// The blocks have the largest size that a card allows.
// expect: sum_wrong sum_tree: pass
#include "lab.h"

enum { BLOCK = 1024 };

static unsigned blocks_for(size_t n)
{
    return (n + BLOCK - 1) / BLOCK;
}

__global__ void wrong_kernel(const double *x, size_t n, double *out)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) *out += x[i];
}

void sum_wrong(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) wrong_kernel<<<blocks_for(n), BLOCK>>>(x, n, out);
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
    if (t == 0) atomicAdd(out, tile[0]);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree_kernel<<<blocks_for(n), BLOCK, BLOCK * sizeof(double)>>>(x, n, out);
}
