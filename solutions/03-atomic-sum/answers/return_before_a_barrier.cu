// Threads with nothing more to add return early. A card does not wait for them.
// expect: sum_tree: pass
// warns: barrier-divergence
#include "lab.h"

enum { BLOCK = 256 };

__global__ void tree_kernel(const double *x, size_t n, double *out)
{
    extern __shared__ double tile[];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * blockDim.x + t;
    tile[t] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (t >= half) return;
        tile[t] += tile[t + half];
        __syncthreads(); // <- here
    }
    if (t == 0) atomicAdd(out, tile[0]);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree_kernel<<<(n + BLOCK - 1) / BLOCK, BLOCK, BLOCK * sizeof(double)>>>(x, n, out);
}
