// Allocate, copy, launch, copy back, free.
#include "lab.h"

__global__ void add(const int *terms, int *sum)
{
    *sum = terms[0] + terms[1];
}

int simple_sum(int a, int b)
{
    const int terms[2] = {a, b};
    int *device_terms, *device_sum, sum = 0;
    cudaMalloc(&device_terms, sizeof terms);
    cudaMalloc(&device_sum, sizeof sum);
    cudaMemcpy(device_terms, terms, sizeof terms, cudaMemcpyHostToDevice);
    add<<<1, 1>>>(device_terms, device_sum);
    cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost);
    return sum;
}
