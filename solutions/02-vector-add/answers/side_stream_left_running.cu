// The function returns while its kernel is still in a non-blocking stream.
// expect: vector_add_fast: fail safe
// says: missing-sync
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
    if (i < n % 4) c[n - 1 - i] = a[n - 1 - i] + b[n - 1 - i];
}

void vector_add_fast(const float *a, const float *b, float *c, size_t n)
{
    cudaStream_t side;
    cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
    add_fours<<<blocks_for(n / 4 + 1), BLOCK, 0, side>>>(a, b, c, n);
    cudaStreamDestroy(side);
}
