// A harmless bad free comes before an instruction that the simulator lacks. The sum may be right.
// expect: simple_sum: review
// says: unsupported
#include "lab.h"

__global__ void add(int a, int b, int *sum)
{
    asm volatile("{ .reg .b32 w; .reg .b64 s; suq.width.b32 w, [s]; }");
    *sum = a + b;
}

int simple_sum(int a, int b)
{
    int *device_sum, sum = 0;
    cudaFree(&sum);
    cudaMalloc(&device_sum, sizeof sum);
    add<<<1, 1>>>(a, b, device_sum);
    cudaMemcpy(&sum, device_sum, sizeof sum, cudaMemcpyDeviceToHost);
    cudaFree(device_sum);
    return sum;
}
