// Threads past the end of the input leave their slots of the tile unset.
// expect: max_divergent: fail correct
// says: uninitialized
#include <limits.h>

#include "lab.h"

enum { BLOCK = 256 };

static void start_at_lowest(int *out)
{
    const int lowest = INT_MIN;
    cudaMemcpy(out, &lowest, sizeof lowest, cudaMemcpyHostToDevice);
}

__global__ void divergent_kernel(const int *x, size_t n, int *out)
{
    __shared__ int tile[BLOCK];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    if (i < n) tile[t] = x[i];
    for (unsigned s = 1; s < BLOCK; s *= 2) {
        __syncthreads();
        if (t % (2 * s) == 0 && t + s < BLOCK) tile[t] = max(tile[t], tile[t + s]);
    }
    if (t == 0) atomicMax(out, tile[0]);
}

void max_divergent(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    divergent_kernel<<<n / BLOCK + 1, BLOCK>>>(x, n, out);
}
