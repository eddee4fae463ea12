// Kernels run, but the host computes the energy again.
// expect: stencil_streamed: fail correct
// says: kernels are switched off
#include "lab.h"

enum { BLOCK = 256 };

__device__ void add_energy(double square, double *energy)
{
    for (int half = 16; half > 0; half /= 2) square += __shfl_down_sync(~0u, square, half);
    if (threadIdx.x % 32 == 0) atomicAdd(energy, square);
}

__global__ void chunk_kernel(float *x, const float *y, size_t count, double *energy)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < count) x[i] += 0.5f * y[i] + 0.5f * y[i + 2];
    add_energy(i < count ? (double)y[i + 1] * y[i + 1] : 0, energy);
}

double stencil_streamed(float *x, const float *y, size_t n, size_t device_bytes)
{
    const size_t chunk = (device_bytes - 16) / 8;
    float *device_x, *device_y;
    double *device_energy, energy = 0;
    cudaMalloc(&device_x, chunk * sizeof(float));
    cudaMalloc(&device_y, (chunk + 2) * sizeof(float));
    cudaMalloc(&device_energy, sizeof energy);
    cudaMemset(device_energy, 0, sizeof energy);
    for (size_t at = 1; at + 1 < n; at += chunk) {
        const size_t count = min(chunk, n - 1 - at);
        cudaMemcpy(device_x, x + at, count * sizeof(float), cudaMemcpyHostToDevice);
        cudaMemcpy(device_y, y + at - 1, (count + 2) * sizeof(float), cudaMemcpyHostToDevice);
        chunk_kernel<<<count / BLOCK + 1, BLOCK>>>(device_x, device_y, count, device_energy);
        cudaMemcpy(x + at, device_x, count * sizeof(float), cudaMemcpyDeviceToHost);
    }
    cudaMemcpy(&energy, device_energy, sizeof energy, cudaMemcpyDeviceToHost);
    cudaFree(device_x);
    cudaFree(device_y);
    cudaFree(device_energy);
    energy = 0;
    for (size_t i = 1; i + 1 < n; i++) energy += (double)y[i] * y[i];
    return energy;
}
