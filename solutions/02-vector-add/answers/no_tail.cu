// The elements after the last group of four are left out.
// expect: vector_add_fast: fail correct
// says: n = 1)
#include "lab.h"

enum { BLOCK = 256 };

static unsigned blocks_for(size_t n)
{
    return (n + BLOCK - 1) / BLOCK;
}

__global__ void add_fours(const float *a, const float *b, float *c, size_t n)
{
    const size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n / 4) {
        const float4 p = ((const float4 *)a)[i], q = ((const float4 *)b)[i];
        ((float4 *)c)[i] = make_float4(p.x + q.x, p.y + q.y, p.z + q.z, p.w + q.w);
    }
}

void vector_add_fast(const float *a, const float *b, float *c, size_t n)
{
    add_fours<<<blocks_for(n / 4 + 1), BLOCK>>>(a, b, c, n);
}
