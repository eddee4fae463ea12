// Low occupancy, partial waves, unequal blocks, blocks that wait, and many small launches.
#include "cases.cuh"

__device__ float logistic(float v, int steps)
{
    for (int s = 0; s < steps; s++) v = 3.7f * v * (1 - v);
    return v;
}

__global__ void equal_blocks(float *x, int steps)
{
    x[thread_index()] = logistic(x[thread_index()], steps);
}

__global__ void growing_blocks(float *x, int first, int growth)
{
    x[thread_index()] = logistic(x[thread_index()], first + growth * (int)blockIdx.x);
}

__global__ void one_slow_warp(float *x)
{
    x[thread_index()] = logistic(x[thread_index()], threadIdx.x < 32 ? 1000 : 10);
}

__global__ void ragged_sums(const float *x, const int *lengths, float *sums, int room)
{
    const int length = lengths[blockIdx.x] ? room / 64 : room;
    float sum = 0;
    for (int k = threadIdx.x; k < length; k += blockDim.x) sum += x[blockIdx.x * (room / 64) + k];
    sum = block_sum(sum);
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void mostly_idle_grid(float *x, int n)
{
    if (thread_index() < n) x[thread_index()] *= 2;
}

__global__ void one_thread_blocks(const int *x, int *y)
{
    y[blockIdx.x] = x[blockIdx.x] + 1;
}

__global__ void leader_does_all(const float *x, float *y)
{
    if (threadIdx.x == 0)
        for (unsigned k = 0; k < blockDim.x; k++) y[thread_index() + k] = x[thread_index() + k] + 1;
}

__global__ void running_average(float *x, int n)
{
    for (int i = 1; i < n; i++) x[i] = 0.9f * x[i - 1] + 0.1f * x[i];
}

__global__ void reserves_too_much(const float *x, float *y)
{
    extern __shared__ float tile[];
    tile[threadIdx.x] = x[thread_index()];
    __syncthreads();
    y[thread_index()] = tile[threadIdx.x] - tile[threadIdx.x ^ 1];
}

__global__ void take_from_queue(float *x, int *next, int chunks)
{
    for (const int lane = threadIdx.x % 32;;) {
        const int chunk = __shfl_sync(ALL_LANES, lane ? 0 : atomicAdd(next, 1), 0);
        if (chunk >= chunks) return;
        for (int k = lane; k < 256; k += 32) x[256 * chunk + k] += 1;
    }
}

__global__ void add_under_lock(const int *x, volatile int *total, int *lock)
{
    const int sum = block_sum(x[thread_index()]);
    if (threadIdx.x) return;
    while (atomicCAS(lock, 0, 1)) continue;
    __threadfence();
    *total = *total + sum;
    __threadfence();
    atomicExch(lock, 0);
}

/// Each block adds the finished row before its own, so the blocks form one chain.
__global__ void pass_rows_on(volatile float *rows, int *finished)
{
    while (threadIdx.x == 0 && atomicAdd(finished, 0) < blockIdx.x) continue;
    __syncthreads();
    rows[thread_index() + blockDim.x] += rows[thread_index()];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(finished, 1);
}

__global__ void fence_after_each(const float *x, float *y, int n)
{
    for (int i = thread_index(); i < n; i += thread_count()) y[i] = x[i], __threadfence();
}

__global__ void relax(const float *x, float *y)
{
    const int i = thread_index() + 1;
    y[i] = (x[i - 1] + x[i] + x[i + 1]) / 3;
}

void relax_many_times(float *x, float *y, int n, int pairs)
{
    for (int k = 0; k < pairs; k++) launch(relax, each(n), x, y), launch(relax, each(n), y, x);
}

__global__ void add_upper_half(float *x, int half)
{
    if (thread_index() < half) x[thread_index()] += x[thread_index() + half];
}

void sum_by_halving(float *x, int n)
{
    for (int half = n / 2; half > 0; half /= 2) launch(add_upper_half, each(half), x, half);
}

__global__ void relax_paths(int *d, int via, int n)
{
    const int x = thread_index(), y = thread_row(), length = d[y * n + via] + d[via * n + x];
    if (length < d[y * n + x]) d[y * n + x] = length;
}

void shortest_paths(int *d, int n)
{
    for (int via = 0; via < n; via++) launch(relax_paths, plane(n, n, 32, 8), d, via, n);
}

__global__ void shift_row(float *row, float amount)
{
    row[thread_index()] += amount;
}

void launch_for_each_row(float *x, int rows, int columns)
{
    for (int r = 0; r < rows; r++) launch(shift_row, each(columns), x + r * columns, r);
}

__global__ void exponentials(const float *x, float *y)
{
    y[thread_index()] = __expf(x[thread_index()]);
}

__global__ void total_of(const float *x, float *total, int n)
{
    float sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) sum += x[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void divide_all(float *x, const float *total)
{
    x[thread_index()] /= *total;
}

void unfused_softmax(const float *x, float *y, float *total, int n)
{
    cudaMemset(total, 0, sizeof *total);
    launch(exponentials, each(n), x, y);
    launch(total_of, {512, 256}, y, total, n);
    launch(divide_all, each(n), y, total);
}

__global__ void halve_large(int *x, int *changed)
{
    const bool large = x[thread_index()] > 1;
    if (large) x[thread_index()] /= 2;
    if (__syncthreads_or(large) && threadIdx.x == 0) atomicOr(changed, 1);
}

void repeat_until_settled(int *x, int *changed, int n)
{
    for (int again = 1; again;) {
        cudaMemset(changed, 0, sizeof again);
        launch(halve_large, each(n), x, changed);
        check(cudaMemcpy(&again, changed, sizeof again, cudaMemcpyDeviceToHost));
    }
}

void cases()
{
    for (int g : {100, 133, 265, 600})
        CASE(equal_blocks, label("grid", g), {g, 1024}, reals(1024 * g), 4000);
    CASE(equal_blocks, "one_warp_each", {132, 32}, reals(132 * 32), 20000);
    CASE(growing_blocks, "up", {2000, 256}, reals(M), 0, 2);
    CASE(growing_blocks, "down", {400, 512}, reals(M), 8000, -20);
    CASE(one_slow_warp, "", each(M, 512), reals(M));
    CASE(ragged_sums, "", {4032, 128}, reals(N), ints(4032, 200), output(4032), 1 << 18);
    CASE(mostly_idle_grid, "", {1 << 18, 256}, reals(1 << 18), 1 << 18);
    CASE(one_thread_blocks, "", {1 << 19, 1}, ints(1 << 19), output<int>(1 << 19));
    CASE(leader_does_all, "", each(M, 128), reals(M), output(M));
    CASE(running_average, "", {1, 1}, reals(30000), 30000);
    for (int kib : {16, 48})
        CASE(reserves_too_much, label("kib", kib), {N / 128, 128, kib * KIB}, reals(N), output(N));
    CASE(take_from_queue, "", {528, 256}, reals(N), zeros<int>(1), N / 256);
    for (int g : {64, 512})
        CASE(add_under_lock, label("grid", g), {g, 256}, ints(256 * g), zeros<int>(1),
             zeros<int>(1));
    CASE(pass_rows_on, "", {256, 256}, reals(257 * 256), zeros<int>(1));
    CASE(fence_after_each, "", {1024, 256}, reals(N), output(N), N);
    for (int n : {4096, M / 2, N})
        JOB(relax_many_times, label("n", n), reals(n + 2), reals(n + 2), n, n == N ? 2 : 25);
    JOB(sum_by_halving, "", reals(N), N);
    JOB(shortest_paths, "", ints(256 * 256, 1000), 256);
    JOB(launch_for_each_row, "", reals(M), 256, M / 256);
    for (int n : {M / 2, N}) JOB(unfused_softmax, label("n", n), reals(n), output(n), output(1), n);
    JOB(repeat_until_settled, "", ints(M, 256), output<int>(1), M);
}
