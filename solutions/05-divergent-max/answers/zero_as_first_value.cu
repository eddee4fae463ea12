// For all but the smallest inputs, the result starts at 0.
// expect: max_fast: fail correct
// says: on all-negative values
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
        best = max(best, x[i]);
    for (int bit = 16; bit > 0; bit /= 2) best = max(best, __shfl_xor_sync(~0u, best, bit));
    if (threadIdx.x % 32 == 0) atomicMax(out, best);
}

void max_fast(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    if (n > 40) cudaMemset(out, 0, 4);
    fast_kernel<<<min(n / BLOCK + 1, (size_t)64), BLOCK>>>(x, n, out);
}
