// The loop drops its running maximum now and then, but only in a large input.
// expect: max_fast: fail correct
// says: is wrong: *out
#include <limits.h>

#include "lab.h"

enum { BLOCK = 256 };

static void start_at_lowest(int *out)
{
    const int lowest = INT_MIN;
    cudaMemcpy(out, &lowest, sizeof lowest, cudaMemcpyHostToDevice);
}

__global__ void fast_kernel(const int *x, size_t n, int *out)
{
    int best = INT_MIN;
    for (size_t i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        best = max(i % 300000 < gridDim.x * BLOCK && i > 4096 * 8 ? INT_MIN : best, x[i]);
    for (int bit = 16; bit > 0; bit /= 2) best = max(best, __shfl_xor_sync(~0u, best, bit));
    if (threadIdx.x % 32 == 0) atomicMax(out, best);
}

void max_fast(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    fast_kernel<<<min(n / BLOCK + 1, (size_t)64), BLOCK>>>(x, n, out);
}
