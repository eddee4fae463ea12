// scan_steps scans the blocks' totals with a launch for each doubling. In scan_fast, each thread
// adds up the totals before its block. Neither is a reason to run a large call whole.
// expect: scan_steps scan_fast: right
// largest: 2000000
#include "lab.h"

enum { BLOCK = 512, MOST_BLOCKS = 128 };

__device__ int scan_block(int value, int *total)
{
    __shared__ int of_warp[BLOCK / 32];
    for (int step = 1; step < 32; step *= 2) {
        const int earlier = __shfl_up_sync(~0u, value, step);
        if (threadIdx.x % 32 >= step) value += earlier;
    }
    __syncthreads();
    if (threadIdx.x % 32 == 31) of_warp[threadIdx.x / 32] = value;
    __syncthreads();
    for (int w = 0; w < BLOCK / 32; w++) {
        if (w < threadIdx.x / 32) value += of_warp[w];
        *total += of_warp[w];
    }
    return value;
}

__global__ void stretch_kernel(const int *x, int *y, size_t n, size_t stretch, int *totals)
{
    int total = 0;
    for (size_t done = 0; done < stretch; done += BLOCK) {
        const size_t i = blockIdx.x * stretch + done + threadIdx.x;
        const int before = total, sum = scan_block(i < n ? x[i] : 0, &total);
        if (i < n) y[i] = before + sum;
    }
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void doubling_kernel(const int *from, int *to, size_t count, size_t step)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < count) to[i] = from[i] + (i >= step ? from[i - step] : 0);
}

__global__ void add_one_kernel(int *y, size_t n, const int *scanned)
{
    const size_t i = (size_t)blockIdx.x * BLOCK + threadIdx.x;
    if (i < n && blockIdx.x > 0) y[i] += scanned[blockIdx.x - 1];
}

__global__ void add_all_kernel(int *y, size_t n, size_t stretch, const int *totals)
{
    int before = 0;
    for (unsigned b = 0; b < blockIdx.x; b++) before += totals[b];
    const size_t first = blockIdx.x * stretch;
    for (size_t i = first + threadIdx.x; i < first + stretch && i < n; i += BLOCK) y[i] += before;
}

void scan_steps(const int *x, int *y, size_t n)
{
    const size_t blocks = n / BLOCK + 1;
    int *room;
    cudaMalloc(&room, 2 * blocks * sizeof *room);
    int *from = room, *to = room + blocks;
    stretch_kernel<<<blocks, BLOCK>>>(x, y, n, BLOCK, from);
    for (size_t step = 1; step < blocks; step *= 2) {
        doubling_kernel<<<blocks / BLOCK + 1, BLOCK>>>(from, to, blocks, step);
        int *const spare = from;
        from = to;
        to = spare;
    }
    add_one_kernel<<<blocks, BLOCK>>>(y, n, from);
    cudaFree(room);
}

void scan_fast(const int *x, int *y, size_t n)
{
    const size_t stretch = (n / (MOST_BLOCKS * BLOCK) + 1) * BLOCK, blocks = n / stretch + 1;
    int *totals;
    cudaMalloc(&totals, blocks * sizeof *totals);
    stretch_kernel<<<blocks, BLOCK>>>(x, y, n, stretch, totals);
    add_all_kernel<<<blocks, BLOCK>>>(y, n, stretch, totals);
    cudaFree(totals);
}
