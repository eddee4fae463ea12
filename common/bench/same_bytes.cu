#include "bench/bench.h"
#include "harness/cuda_check.h"

enum { BLOCKS = 1024, BLOCK = 256 };

static __device__ int found_difference;

static __global__ void find_difference(const char *a, const char *b, size_t bytes)
{
    const size_t first = blockIdx.x * BLOCK + threadIdx.x, words = bytes / sizeof(int);
    bool differs = first < bytes % sizeof(int) && a[bytes - 1 - first] != b[bytes - 1 - first];
    for (size_t i = first; i < words; i += BLOCKS * BLOCK)
        differs |= ((const int *)a)[i] != ((const int *)b)[i];
    if (differs) atomicOr(&found_difference, 1);
}

bool same_bytes(const void *a, const void *b, size_t bytes)
{
    int found = 0;
    CUDA_CHECK(cudaMemcpyToSymbol(found_difference, &found, sizeof found));
    find_difference<<<BLOCKS, BLOCK>>>((const char *)a, (const char *)b, bytes);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpyFromSymbol(&found, found_difference, sizeof found));
    return !found;
}
