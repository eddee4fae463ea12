// Threads past the end of the input leave their slots of the tile unset.
// expect: sum_tree: fail correct
// says: uninitialized
#include "lab.h"

enum { BLOCK = 256 };

__global__ void tree_kernel(const double *x, size_t n, double *out)
{
    extern __shared__ double tile[];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * blockDim.x + t;
    if (i < n) tile[t] = x[i];
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) tile[t] += tile[t + half]; // <- here
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, tile[0]);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK, BLOCK * sizeof(double)>>>(x, n, out);
}
