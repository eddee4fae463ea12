// One thread adds up the whole tile.
// expect: sum_tree: fail efficient
// says: idle lanes
#include "lab.h"

enum { BLOCK = 256 };

__global__ void tree_kernel(const double *x, size_t n, double *out)
{
    extern __shared__ double tile[];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * blockDim.x + t;
    tile[t] = i < n ? x[i] : 0;
    __syncthreads();
    if (t == 0)
        for (unsigned j = 1; j < blockDim.x; j++) tile[0] += tile[j];
    if (t == 0) atomicAdd(out, tile[0]);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK, BLOCK * sizeof(double)>>>(x, n, out);
}
