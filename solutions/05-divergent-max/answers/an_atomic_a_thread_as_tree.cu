// The "tree" is one atomic for each thread.
// expect: max_reduce: fail efficient
// says: global atomics per thread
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
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    int best = INT_MIN;
    for (size_t j = i; j < n; j += 32 * BLOCK) best = max(best, x[j]);
    atomicMax(out, best);
}

void max_reduce(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    reduce_kernel<<<32, BLOCK, BLOCK * sizeof(int)>>>(x, n, out);
}
