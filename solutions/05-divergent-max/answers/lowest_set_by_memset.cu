// cudaMemset() sets bytes, so it cannot make the lowest int.
// expect: max_fast: fail correct
// says: expected -2147483648
#include <limits.h>

#include "lab.h"

enum { BLOCK = 256 };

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
    cudaMemset(out, 0x80, sizeof *out);
    fast_kernel<<<min(n / BLOCK + 1, (size_t)64), BLOCK>>>(x, n, out);
}
