// The tile's qualifier is forgotten, so each thread has its own.
// expect: sum_tree: fail correct
// mentions: __shared__
#include "lab.h"

__global__ void tree(const double *x, size_t n, double *out)
{
    double tile[256];
    const unsigned t = threadIdx.x;
    size_t i = blockIdx.x * (size_t)256 + t;
    tile[t] = i < n ? x[i] : 0;
    __syncthreads();
    for (unsigned half = 128; half; half /= 2) {
        if (t < half) tile[t] += tile[t + half];
        __syncthreads();
    }
    if (t == 0) atomicAdd(out, tile[0]);
}

void sum_tree(const double *x, size_t n, double *out)
{
    cudaMemset(out, 0, sizeof *out);
    if (n) tree<<<(n + 255) / 256, 256>>>(x, n, out);
}
