// The active threads are neighbours, but their slots share banks.
// expect: max_reduce: fail efficient
// says: bank conflicts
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
    tile[t] = i < n ? x[i] : INT_MIN;
    for (unsigned s = 1; s < BLOCK; s *= 2) {
        __syncthreads();
        const unsigned k = 2 * s * t;
        if (k < BLOCK) tile[k] = max(tile[k], tile[k + s]);
    }
    if (t == 0) atomicMax(out, tile[0]);
}

void max_reduce(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    reduce_kernel<<<n / BLOCK + 1, BLOCK, BLOCK * sizeof(int)>>>(x, n, out);
}
