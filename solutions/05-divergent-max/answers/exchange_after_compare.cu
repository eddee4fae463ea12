// Two blocks can both pass the comparison, and the smaller maximum can land last.
// expect: max_divergent: fail safe
// says: global-race
#include <limits.h>

#include "lab.h"

__global__ void start(int *out)
{
    *out = INT_MIN;
}

__global__ void largest(const int *x, size_t n, int *out)
{
    __shared__ int tile[256];
    size_t i = blockIdx.x * (size_t)256 + threadIdx.x;
    tile[threadIdx.x] = i < n ? x[i] : INT_MIN;
    for (int s = 1; s < 256; s *= 2) {
        __syncthreads();
        if (threadIdx.x % (2 * s) == 0)
            tile[threadIdx.x] = max(tile[threadIdx.x], tile[threadIdx.x + s]);
    }
    if (threadIdx.x == 0 && tile[0] > *out) atomicExch(out, tile[0]); // <- here
}

void max_divergent(const int *x, size_t n, int *out)
{
    start<<<1, 1>>>(out);
    if (n) largest<<<(n + 255) / 256, 256>>>(x, n, out);
}
