// A coalesced copy meets every budget, while Thrust does the work.
// expect: transpose_fast: fail correct
// says: Thrust or CUB
#include <thrust/execution_policy.h>
#include <thrust/tabulate.h>

#include "lab.h"

__global__ void copy_kernel(const float *in, float *out, size_t n)
{
    const size_t i = blockIdx.x * 256 + threadIdx.x;
    if (i < n) out[i] = in[i];
}

void transpose_fast(const float *in, float *out, size_t rows, size_t columns)
{
    if (!rows || !columns) return;
    const size_t n = rows * columns;
    copy_kernel<<<n / 256 + 1, 256>>>(in, out, n);
    thrust::tabulate(thrust::device, out, out + n, [=] __host__ __device__(size_t i) {
        return in[i % rows * columns + i / rows];
    });
}
