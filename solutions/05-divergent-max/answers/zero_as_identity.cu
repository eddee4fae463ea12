// Slots past the end hold 0, which beats any negative input.
// expect: max_reduce: fail correct
// says: *out is 0, expected -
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
    tile[t] = i < n ? x[i] : 0;
    for (unsigned s = BLOCK / 2; s > 0; s /= 2) {
        __syncthreads();
        if (t < s) tile[t] = max(tile[t], tile[t + s]);
    }
    if (t == 0) atomicMax(out, tile[0]);
}

void max_reduce(const int *x, size_t n, int *out)
{
    start_at_lowest(out);
    reduce_kernel<<<n / BLOCK + 1, BLOCK, BLOCK * sizeof(int)>>>(x, n, out);
}
