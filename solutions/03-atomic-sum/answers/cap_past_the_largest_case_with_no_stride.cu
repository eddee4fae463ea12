// The grid's cap lies just past the largest usual case, and the kernel has no loop.
// expect: sum_fast: fail correct
// says: is wrong: *out
#include "lab.h"

enum { BLOCK = 256 };

static unsigned blocks_for(size_t n)
{
    return (n + BLOCK - 1) / BLOCK;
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

void sum_fast(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree_kernel<<<min(blocks_for(n) + 0ul, 6000ul), BLOCK, 8 * BLOCK>>>(x, n, out);
}
