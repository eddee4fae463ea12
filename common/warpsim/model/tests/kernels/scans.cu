// Prefix sums and compaction, with blocks that work alone and blocks that wait for each other.
#include "cases.cuh"

__device__ int warp_scan(int value)
{
    for (int d = 1; d < 32; d *= 2) {
        const int before = __shfl_up_sync(ALL_LANES, value, d);
        if (threadIdx.x % 32 >= d) value += before;
    }
    return value;
}

/// The sum of the values of this thread and those before it in the block.
__device__ int block_scan(int value, int *total)
{
    __shared__ int sums[32];
    const unsigned lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    value = warp_scan(value);
    __syncthreads();
    if (lane == 31) sums[warp] = value;
    __syncthreads();
    const int own = lane < blockDim.x / 32 ? sums[lane] : 0, scanned = warp_scan(own);
    *total = __shfl_sync(ALL_LANES, scanned, 31);
    return value + __shfl_sync(ALL_LANES, scanned - own, warp);
}

__global__ void scan_by_doubling(float *x)
{
    __shared__ float tile[1024];
    const unsigned t = threadIdx.x;
    tile[t] = x[thread_index()];
    for (unsigned d = 1; d < blockDim.x; d *= 2) {
        __syncthreads();
        const float before = t >= d ? tile[t - d] : 0;
        __syncthreads();
        tile[t] += before;
    }
    x[thread_index()] = tile[t];
}

__global__ void scan_up_and_down(const int *x, int *y)
{
    __shared__ int tile[1024];
    const int t = threadIdx.x, first = 1024 * blockIdx.x + t;
    tile[t] = x[first], tile[t + 512] = x[first + 512];
    for (int d = 1; d < 1024; d *= 2) {
        __syncthreads();
        const int i = 2 * d * (t + 1) - 1;
        if (i < 1024) tile[i] += tile[i - d];
    }
    for (int d = 256; d > 0; d /= 2) {
        __syncthreads();
        const int i = 2 * d * (t + 1) - 1;
        if (i + d < 1024) tile[i + d] += tile[i];
    }
    __syncthreads();
    y[first] = tile[t], y[first + 512] = tile[t + 512];
}

__global__ void scan_by_looking_left(const int *x, int *y)
{
    int sum = 0;
    for (unsigned k = 0; k <= threadIdx.x; k++) sum += x[blockIdx.x * blockDim.x + k];
    y[thread_index()] = sum;
}

__global__ void scan_rows_by_warp(int *x, int columns)
{
    x += thread_index() / 32 * columns;
    for (int c = threadIdx.x % 32, carry = 0; c < columns; c += 32) {
        x[c] = carry += warp_scan(x[c]);
        carry = __shfl_sync(ALL_LANES, carry, 31);
    }
}

__global__ void scan_columns(const float *__restrict__ x, float *__restrict__ y, int rows)
{
    float sum = 0;
    for (int r = 0, i = thread_index(); r < rows; r++, i += thread_count()) y[i] = sum += x[i];
}

__global__ void scan_with_carry(const int *x, int *y, int chunk)
{
    for (int k = threadIdx.x, carry = 0, total; k < chunk; k += blockDim.x, carry += total)
        y[blockIdx.x * chunk + k] = carry + block_scan(x[blockIdx.x * chunk + k], &total);
}

__global__ void scan_segments(const int *x, int *y)
{
    int value = x[thread_index()], closed = value < 10;
    for (int d = 1; d < 32; d *= 2) {
        const int before = __shfl_up_sync(ALL_LANES, value, d),
                  flag = __shfl_up_sync(ALL_LANES, closed, d);
        if (threadIdx.x % 32 >= d && !closed) value += before, closed = flag;
    }
    y[thread_index()] = value;
}

__global__ void compact_by_ballot(const int *x, int *kept, int chunk)
{
    const int first = thread_index() / 32 * chunk, lane = threadIdx.x % 32;
    for (int k = lane, count = 0; k < chunk; k += 32) {
        const int v = x[first + k];
        const unsigned votes = __ballot_sync(ALL_LANES, v > 40);
        if (v > 40) kept[first + count + __popc(votes & ((1U << lane) - 1))] = v;
        count += __popc(votes);
    }
}

__device__ int take_ticket(int *tickets)
{
    __shared__ int ticket;
    if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1);
    __syncthreads();
    return ticket;
}

/// `passed` holds 1 more than the sum of all earlier tiles, or 0 until that is known.
template <int EACH> __global__ void scan_in_a_chain(int *x, volatile int *passed, int *tickets)
{
    __shared__ int before;
    const int tile = take_ticket(tickets);
    int v[EACH], sum = 0, total;
    x += (tile * blockDim.x + threadIdx.x) * EACH;
    for (int k = 0; k < EACH; k++) v[k] = sum += x[k];
    const int offset = block_scan(sum, &total) - sum;
    if (threadIdx.x == 0) {
        int seen = 1;
        while (tile > 0 && !(seen = passed[tile])) continue;
        passed[tile + 1] = seen + total, before = seen - 1;
    }
    __syncthreads();
    for (int k = 0; k < EACH; k++) x[k] = v[k] + offset + before;
}

/// A state is 4 times a sum, plus 1 if that covers one tile, or 2 if it covers all earlier ones
/// too.
__global__ void scan_by_looking_back(int4 *x, volatile int *states, int *tickets)
{
    __shared__ int before;
    const int tile = take_ticket(tickets), i = tile * blockDim.x + threadIdx.x, lane = threadIdx.x;
    const int4 v = x[i];
    int total, sum = block_scan(v.x + v.y + v.z + v.w, &total);
    if (lane == 0) states[tile] = 4 * total + 1;
    if (lane < 32) {
        int found = 0;
        for (int other = tile - 1 - lane, complete = 0; !complete; other -= 32) {
            int state = 2;
            while (other >= 0 && !(state = states[other])) continue;
            complete = __ffs(__ballot_sync(ALL_LANES, state & 2));
            found += warp_sum(!complete || lane < complete ? state / 4 : 0);
        }
        if (lane == 0) states[tile] = 4 * (found + total) + 2, before = found;
    }
    __syncthreads();
    sum += before;
    x[i] = {sum - v.w - v.z - v.y, sum - v.w - v.z, sum - v.w, sum};
}

__global__ void scan_tiles(int *x, int *totals)
{
    int total;
    x[thread_index()] = block_scan(x[thread_index()], &total);
    if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

__global__ void add_totals(int *x, const int *totals)
{
    if (blockIdx.x) x[thread_index()] += totals[blockIdx.x - 1];
}

void scan_recursively(int *x, int *scratch, int n)
{
    launch(scan_tiles, each(n), x, scratch);
    if (n == 256) return;
    scan_recursively(scratch, scratch + n / 256, n / 256);
    launch(add_totals, each(n), x, scratch);
}

__global__ void add_earlier(const int *x, int *y, int distance)
{
    const int i = thread_index();
    y[i] = x[i] + (i >= distance ? x[i - distance] : 0);
}

void scan_by_launches(int *x, int *y, int n)
{
    for (int d = 1, odd = 0; d < n; d *= 2, odd ^= 1)
        launch(add_earlier, each(n), odd ? y : x, odd ? x : y, d);
}

void cases()
{
    for (int b : {128, 1024}) CASE(scan_by_doubling, label("block", b), each(N, b), reals(N));
    CASE(scan_up_and_down, "", each(N / 2, 512), ints(N), output<int>(N));
    CASE(scan_by_looking_left, "", each(M), ints(M), output<int>(M));
    for (int c : {256, 16384})
        CASE(scan_rows_by_warp, label("columns", c), each(N / c * 32), ints(N), c);
    for (int r : {64, 4096})
        CASE(scan_columns, label("rows", r), each(N / r, 128), reals(N), output(N), r);
    for (int g : {4, 256})
        CASE(scan_with_carry, label("grid", g), {g, 1024}, ints(M), output<int>(M), M / g);
    CASE(scan_segments, "", each(N), ints(N), output<int>(N));
    CASE(compact_by_ballot, "", each(N / 64), ints(N), output<int>(N), 2048);
    CASE(scan_in_a_chain<1>, "1", each(M, 1024), ints(M, 8), zeros<int>(M / 1024 + 1),
         zeros<int>(1));
    CASE(scan_in_a_chain<16>, "16", each(N / 16, 512), ints(N, 8), zeros<int>(N / 8192 + 1),
         zeros<int>(1));
    for (int b : {128, 1024})
        CASE(scan_by_looking_back, label("block", b), each(M, b), (int4 *)ints(N, 8),
             zeros<int>(M / b), zeros<int>(1));
    JOB(scan_recursively, "", ints(N), output<int>(N / 128), N);
    for (int n : {M / 4, 2 * M}) JOB(scan_by_launches, label("n", n), ints(n), output<int>(n), n);
}
