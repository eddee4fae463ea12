// Tries each helper of lab15.cu alone: build/bin/warpsim labs/15-softmax/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab15.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

// Each thread has a row of two results.
__device__ void show(float first, float second)
{
    seen[2 * threadIdx.x] = first;
    seen[2 * threadIdx.x + 1] = second;
}

void expect_in_each(const char *helper, int threads, double first, double second)
{
    const auto right = [=](int, int column) { return column == 0 ? first : second; };
    expect(helper, threads, 2, right, 1e-4);
}

// The threads take the two parts in opposite orders.
__global__ void try_merge(void)
{
    //! [the-parts]
    const summary none = {-FLT_MAX, 0}, one = {-1003, 2}, other = {-1002, 3};
    //! [the-parts]
    const summary all =
        merge(merge(none, none), threadIdx.x ? merge(one, other) : merge(other, one));
    show(all.peak, all.sum);
}

// The last thread has the peak, and the first has no element.
__global__ void try_block_merge(void)
{
    summary mine = {threadIdx.x == BLOCK - 1 ? -1002.0f : -1003.0f, 1};
    if (threadIdx.x == 0) mine.peak = -FLT_MAX, mine.sum = 0;
    const summary all = block_merge(mine);
    show(all.peak, all.sum);
}

__global__ void try_block_sum(void)
{
    const float first = block_sum(threadIdx.x % 7 == 0);
    show(first, block_sum(2));
}

void try_helpers(void)
{
    try_merge<<<1, 2>>>();
    expect_in_each("merge, each thread's peak and sum", 2, -1002, 2 * exp(-1) + 3);
    try_block_merge<<<1, BLOCK>>>();
    expect_in_each("block_merge, each thread's peak and sum", BLOCK, -1002,
                   (BLOCK - 2) * exp(-1) + 1);
    try_block_sum<<<1, BLOCK>>>();
    expect_in_each("block_sum, each thread's two calls", BLOCK, ceil(BLOCK / 7.0), 2 * BLOCK);
}

} // namespace steps
