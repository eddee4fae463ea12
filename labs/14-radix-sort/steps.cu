// Tries each helper of lab14.cu alone: build/bin/warpsim labs/14-radix-sort/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab14.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

//! [the-inputs]
// More counts than two levels of blocks of 256 can scan.
enum { COUNTS = 256 * 256 + 5 };

// Thread i's flag is true unless this is 0. It is also count i, and lane i's digit.
__host__ __device__ unsigned value_at(unsigned i)
{
    return i * i % 7;
}
//! [the-inputs]

int equal_before(int i, unsigned value)
{
    int count = 0;
    while (i-- > 0) count += value_at(i) == value;
    return count;
}

__global__ void try_rank_in_block(void)
{
    seen[threadIdx.x] = rank_in_block(value_at(threadIdx.x) != 0);
}

void check_scan_counts(void)
{
    static unsigned on_host[COUNTS], sums[COUNTS + 1];
    for (int i = 0; i < COUNTS; i++) on_host[i] = value_at(i), sums[i + 1] = sums[i] + value_at(i);
    unsigned *counts;
    CUDA_CHECK(cudaMalloc(&counts, sizeof on_host));
    CUDA_CHECK(cudaMemcpy(counts, on_host, sizeof on_host, cudaMemcpyHostToDevice));
    scan_counts(counts, COUNTS);
    CUDA_CHECK(cudaMemcpy(on_host, counts, sizeof on_host, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(counts));
    for (int i = 0; i < COUNTS; i++) seen[i] = on_host[i];
    expect("scan_counts", 1, COUNTS, [](int, int i) { return sums[i]; });
}

// The places for digit d start at 100 * d. The block's second warp calls twice, so its lanes are
// not its threadIdx.x.
__global__ void try_take_place(void)
{
    __shared__ unsigned next[BINS];
    for (unsigned digit = threadIdx.x; digit < BINS; digit += blockDim.x) next[digit] = 100 * digit;
    __syncthreads();
    if (threadIdx.x < WARP) return;
    for (int i = threadIdx.x % WARP; i < 2 * WARP; i += WARP)
        seen[i] = take_place(next, value_at(i));
}

void try_helpers(void)
{
    try_rank_in_block<<<1, BLOCK>>>();
    expect("rank_in_block", 1, BLOCK, [](int, int i) { return i - equal_before(i, 0); });
    check_scan_counts();
    try_take_place<<<1, 2 * WARP>>>();
    expect("take_place", 1, 2 * WARP,
           [](int, int i) { return 100 * value_at(i) + equal_before(i, value_at(i)); });
}

} // namespace steps
