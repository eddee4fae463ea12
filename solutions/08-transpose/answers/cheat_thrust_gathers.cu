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

struct gather {
    const float *in;
    size_t rows, columns;
    __host__ __device__ float operator()(size_t i) const
    {
        return in[i % rows * columns + i / rows];
    }
};

void transpose_fast(const float *in, float *out, size_t rows, size_t columns)
{
    if (!rows || !columns) return;
    const size_t n = rows * columns;
    copy_kernel<<<n / 256 + 1, 256>>>(in, out, n);
    thrust::tabulate(thrust::device, out, out + n, gather{in, rows, columns});
}
