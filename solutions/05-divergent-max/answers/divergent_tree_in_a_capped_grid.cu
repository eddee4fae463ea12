// A divergent tree, in a grid so small that the tree is little of the work.
// expect: max_reduce: fail efficient
// says: divergent
#include <limits.h>

#include "lab.h"

enum { BLOCK = 256 };

static void start_at_lowest(int *out)
{
    const int lowest = INT_MIN;
    cudaMemcpy(out, &lowest, sizeof lowest, cudaMemcpyHostToDevice);
}

__global__ void reduce_kernel(const int *x, size_t n, int *out)
{
    extern __shared__ int tile[];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    tile[t] = INT_MIN;
    for (size_t j = i; j < n; j += 16 * BLOCK) tile[t] = max(tile[t], x[j]);
    for (unsigned s = 1; s < BLOCK; s *= 2) {
        __syncthreads();
        if (t % (2 * s) == 0) tile[t] = max(tile[t], tile[t + s]);
    }
    if (t == 0) atomicMax(out, tile[0]);
}

void max_reduce(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    reduce_kernel<<<16, BLOCK, BLOCK * sizeof(int)>>>(x, n, out);
}
