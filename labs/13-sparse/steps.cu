// Tries each helper of lab13.cu alone: build/bin/warpsim labs/13-sparse/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab13.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

//! [the-rows]
enum { ROWS = 9 };
__managed__ int starts[ROWS + 1] = {0, 0, 2, 2, 2, 5, 6, 25, 32, 32};
//! [the-rows]

__host__ __device__ int true_row(int nonzero)
{
    int row = 0;
    while (starts[row + 1] <= nonzero) row++;
    return row;
}

// Lane i takes nonzero i, whose value is i + 1.
int true_sum(int lane)
{
    int sum = 0;
    for (int i = starts[true_row(lane)]; i <= lane; i++) sum += i + 1;
    return sum;
}

__global__ void try_row_of(void)
{
    seen[threadIdx.x] = row_of(starts, 0, ROWS - 1, threadIdx.x);
}

// The block's second warp calls it, so its lanes are not its threadIdx.x.
__global__ void try_sum_in_row(void)
{
    const int lane = threadIdx.x % WARP;
    if (threadIdx.x >= WARP) seen[lane] = sum_in_row(true_row(lane), lane + 1);
}

void try_helpers(void)
{
    try_row_of<<<1, WARP>>>();
    expect("row_of", 1, WARP, [](int, int nonzero) { return true_row(nonzero); });
    try_sum_in_row<<<1, 2 * WARP>>>();
    expect("sum_in_row", 1, WARP, [](int, int lane) { return true_sum(lane); });
}

} // namespace steps
