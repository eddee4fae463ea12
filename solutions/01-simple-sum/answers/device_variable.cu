// A device variable, an atomic, and no allocation.
// expect: simple_sum: pass
#include "lab.h"

__device__ int total;

__global__ void add_to_total(int b)
{
    atomicAdd(&total, b);
}

int simple_sum(int a, int b)
{
    cudaMemcpyToSymbol(total, &a, sizeof a);
    add_to_total<<<1, 1>>>(b);
    cudaMemcpyFromSymbol(&a, total, sizeof a);
    return a;
}
