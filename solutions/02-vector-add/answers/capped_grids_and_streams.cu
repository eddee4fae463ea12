// Capped grids that stride, pinned memory in two streams, and pairs with a kernel for the tail.
// expect: vector_add vector_add_host vector_add_fast: pass
#include <cooperative_groups.h>
#include <string.h>

#include "lab.h"

__global__ void add_striding(const float *__restrict__ a, const float *__restrict__ b,
                             float *__restrict__ c, size_t n)
{
    const auto grid = cooperative_groups::this_grid();
    for (size_t i = grid.thread_rank(); i < n; i += grid.size()) c[i] = a[i] + b[i];
}

void vector_add(const float *a, const float *b, float *c, size_t n)
{
    add_striding<<<16, 1024>>>(a, b, c, n);
}

void vector_add_host(const float *a, const float *b, float *c, size_t n)
{
    if (n == 0) return;
    float *pinned, *device;
    cudaMallocHost(&pinned, 3 * n * sizeof(float));
    cudaMalloc(&device, 3 * n * sizeof(float));
    memcpy(pinned, a, n * sizeof(float));
    memcpy(pinned + n, b, n * sizeof(float));
    cudaStream_t streams[2];
    for (int half = 0; half < 2; half++) {
        const size_t at = half ? n / 2 : 0, count = half ? n - n / 2 : n / 2;
        const size_t bytes = count * sizeof(float);
        cudaStream_t &stream = streams[half];
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cudaMemcpyAsync(device + at, pinned + at, bytes, cudaMemcpyHostToDevice, stream);
        cudaMemcpyAsync(device + n + at, pinned + n + at, bytes, cudaMemcpyHostToDevice, stream);
        add_striding<<<32, 64, 0, stream>>>(device + at, device + n + at, device + 2 * n + at,
                                            count);
        cudaMemcpyAsync(pinned + 2 * n + at, device + 2 * n + at, bytes, cudaMemcpyDeviceToHost,
                        stream);
    }
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }
    memcpy(c, pinned + 2 * n, n * sizeof(float));
    cudaFree(device);
    cudaFreeHost(pinned);
}

template <int UNROLL>
__global__ void add_pairs(const float2 *a, const float2 *b, float2 *c, size_t n)
{
#pragma unroll
    for (int step = 0; step < UNROLL; step++) {
        const size_t i = ((size_t)blockIdx.x * UNROLL + step) * blockDim.x + threadIdx.x;
        if (i >= n) return;
        const float2 p = __ldg(&a[i]), q = __ldg(&b[i]);
        c[i] = make_float2(p.x + q.x, p.y + q.y);
    }
}

void vector_add_fast(const float *a, const float *b, float *c, size_t n)
{
    add_pairs<8><<<n / 2 / (8 * 1024) + 1, 1024>>>((const float2 *)a, (const float2 *)b,
                                                   (float2 *)c, n / 2);
    if (n % 2) add_striding<<<1, 1>>>(a + n - 1, b + n - 1, c + n - 1, 1);
}
