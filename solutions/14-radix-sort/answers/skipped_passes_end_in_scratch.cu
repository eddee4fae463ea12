// It stops after the highest digit that any key has, and does not copy an odd pass back.
// expect: radix_fast: fail correct
// says: small keys
#include "lab.h"

__device__ unsigned any_bits;

__global__ void gather_bits(const unsigned *keys, int n)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicOr(&any_bits, keys[i]);
}

// Each key counts those that go before it.
__global__ void place(const unsigned *from, unsigned *to, int n, int shift)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    const unsigned mine = from[i] >> shift & 255;
    int rank = 0;
    for (int j = 0; j < n; j++) rank += (from[j] >> shift & 255) < mine + (j < i);
    to[rank] = from[i];
}

void radix_fast(unsigned *keys, unsigned *scratch, size_t n)
{
    if (n < 2) return;
    unsigned bits = 0, *const arrays[] = {keys, scratch};
    cudaMemcpyToSymbol(any_bits, &bits, sizeof bits);
    gather_bits<<<(n + 255) / 256, 256>>>(keys, n);
    cudaMemcpyFromSymbol(&bits, any_bits, sizeof bits);
    for (int pass = 0; pass < 4 && bits >> 8 * pass; pass++)
        place<<<(n + 255) / 256, 256>>>(arrays[pass % 2], arrays[1 - pass % 2], n, 8 * pass);
}
