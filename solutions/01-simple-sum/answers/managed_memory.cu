// Parameters in, managed memory out.
// expect: simple_sum: pass
#include "lab.h"

template <typename T> __global__ void add(T a, T b, T *sum)
{
    if (threadIdx.x == 0) *sum = a + b;
}

int simple_sum(int a, int b)
{
    int *sum;
    cudaMallocManaged(&sum, sizeof *sum);
    add<<<1, 32>>>(a, b, sum);
    cudaDeviceSynchronize();
    const int result = *sum;
    cudaFree(sum);
    return result;
}
