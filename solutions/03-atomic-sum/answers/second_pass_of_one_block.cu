// The second pass is one block, which is too few beyond 1,024 partial sums.
// expect: sum_tree: fail correct
// says: is wrong: *out
#include "lab.h"

enum { BLOCK = 1024 };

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
    tree_kernel<<<1, BLOCK, 8 * BLOCK>>>(parts, n / BLOCK + 1, out);
    cudaFree(parts);
}
