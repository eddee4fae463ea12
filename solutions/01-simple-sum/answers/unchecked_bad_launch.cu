// A block of 2,048 threads is too large, and nothing checks the launch.
// expect: simple_sum: fail correct
// says: bad-launch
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
    add<<<1, 2048>>>(device_terms, device_sum); // <- here
    cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(device_terms);
    cudaFree(device_sum);
    return sum;
}
