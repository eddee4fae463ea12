// Reductions of a whole array, and of each row or column: sums, norms and softmax.
#include "cases.cuh"

__global__ void max_by_modulo(const int *x, int *maxima)
{
    __shared__ int tile[512];
    const unsigned t = threadIdx.x;
    tile[t] = x[thread_index()];
    for (unsigned gap = 1; gap < blockDim.x; gap *= 2) {
        __syncthreads();
        if (t % (2 * gap) == 0) tile[t] = max(tile[t], tile[t + gap]);
    }
    if (t == 0) maxima[blockIdx.x] = tile[0];
}

__global__ void min_with_conflicts(const float *x, float *minima)
{
    __shared__ float tile[256];
    tile[threadIdx.x] = x[thread_index()];
    for (int gap = 1; gap < 256; gap *= 2) {
        __syncthreads();
        const int i = 2 * gap * threadIdx.x;
        if (i < 256) tile[i] = fminf(tile[i], tile[i + gap]);
    }
    if (threadIdx.x == 0) minima[blockIdx.x] = tile[0];
}

__global__ void fold_in_global(float *x)
{
    float *part = x + 2 * blockIdx.x * blockDim.x;
    for (unsigned half = blockDim.x; half > 0; half /= 2) {
        if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
        __syncthreads();
    }
}

__global__ void dot_leader_adds(const float *a, const float *b, float *total)
{
    __shared__ float products[256];
    products[threadIdx.x] = a[thread_index()] * b[thread_index()];
    __syncthreads();
    if (threadIdx.x) return;
    float sum = 0;
    for (unsigned i = 0; i < blockDim.x; i++) sum += products[i];
    atomicAdd(total, sum);
}

__global__ void dot_in_double(const float *a, const float *b, double *total, int n)
{
    double sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) sum += (double)a[i] * b[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void norm_float4(const float4 *x, float *total, int n)
{
    float sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) {
        const float4 v = x[i];
        sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    }
    sum = warp_sum(sum);
    if (threadIdx.x % 32 == 0) atomicAdd(total, sum);
}

__global__ void sum_atomic_each_thread(const float *x, float *total, int n)
{
    float sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) sum += x[i];
    atomicAdd(total, sum);
}

template <class T> __global__ void sum_in_one_shared_cell(const T *x, T *total)
{
    __shared__ T sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, x[thread_index()]);
    __syncthreads();
    if (threadIdx.x == 0) atomicAdd(total, sum);
}

__global__ void count_by_barrier(const int *x, int *count)
{
    const int found = __syncthreads_count(x[thread_index()] < 30);
    if (threadIdx.x == 0) atomicAdd(count, found);
}

__global__ void argmax_packed(const unsigned *x, unsigned long long *best, int n)
{
    unsigned long long mine = 0;
    for (int i = thread_index(); i < n; i += thread_count())
        mine = max(mine, (unsigned long long)x[i] << 32 | i);
    for (int d = 16; d > 0; d /= 2) mine = max(mine, __shfl_down_sync(ALL_LANES, mine, d));
    if (threadIdx.x % 32 == 0) atomicMax(best, mine);
}

__global__ void sum_last_block_finishes(const int *x, volatile int *sums, unsigned *done, int n)
{
    int sum = 0;
    for (int i = thread_index(); i < n; i += thread_count()) sum += x[i];
    sum = block_sum(sum);
    bool last = false;
    if (threadIdx.x == 0)
        sums[blockIdx.x] = sum, __threadfence(), last = atomicAdd(done, 1) == gridDim.x - 1;
    if (!__syncthreads_or(last)) return;
    sum = 0;
    for (unsigned i = threadIdx.x; i < gridDim.x; i += blockDim.x) sum += sums[i];
    sum = block_sum(sum);
    if (threadIdx.x == 0) sums[gridDim.x] = sum;
}

__global__ void row_sums_by_thread(const float *x, float *sums, int columns)
{
    float sum = 0;
    for (int c = 0; c < columns; c++) sum += x[thread_index() * columns + c];
    sums[thread_index()] = sum;
}

__global__ void column_sums_in_memory(const float *x, float *sums, int rows)
{
    for (int r = 0; r < rows; r++) sums[thread_index()] += x[r * thread_count() + thread_index()];
}

__global__ void column_variance(const float *x, float *variance, int rows)
{
    float mean = 0, squares = 0;
    for (int r = 0; r < rows; r++) {
        const float v = x[r * thread_count() + thread_index()], change = v - mean;
        mean += change / (r + 1), squares += change * (v - mean);
    }
    variance[thread_index()] = squares / rows;
}

__global__ void softmax_by_thread(const float *x, float *y, int columns)
{
    x += thread_index() * columns, y += thread_index() * columns;
    float top = -INFINITY, sum = 0;
    for (int c = 0; c < columns; c++) top = fmaxf(top, x[c]);
    for (int c = 0; c < columns; c++) sum += expf(x[c] - top);
    for (int c = 0; c < columns; c++) y[c] = expf(x[c] - top) / sum;
}

__global__ void softmax_online(const float *x, float *y, int columns)
{
    const int first = thread_index() / 32 * columns, lane = threadIdx.x % 32;
    float top = -INFINITY, sum = 0;
    for (int c = lane; c < columns; c += 32) {
        const float v = x[first + c], raised = fmaxf(top, v);
        sum = sum * __expf(top - raised) + __expf(v - raised), top = raised;
    }
    float highest = top;
    for (int d = 16; d > 0; d /= 2)
        highest = fmaxf(highest, __shfl_xor_sync(ALL_LANES, highest, d));
    sum = warp_sum(sum * __expf(top - highest));
    for (int c = lane; c < columns; c += 32) y[first + c] = __expf(x[first + c] - highest) / sum;
}

__global__ void softmax_row_in_shared(const float *x, float *y, int columns)
{
    extern __shared__ float row[];
    float sum = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        sum += row[c] = expf(x[blockIdx.x * columns + c]);
    sum = block_sum(sum);
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        y[blockIdx.x * columns + c] = row[c] / sum;
}

__global__ void layer_norm(const float *x, const float *scale, float *y, int columns)
{
    x += blockIdx.x * columns, y += blockIdx.x * columns;
    float sum = 0, squares = 0;
    for (int c = threadIdx.x; c < columns; c += blockDim.x) sum += x[c];
    const float mean = block_sum(sum) / columns;
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        squares += (x[c] - mean) * (x[c] - mean);
    const float factor = rsqrtf(block_sum(squares) / columns + 1e-5f);
    for (int c = threadIdx.x; c < columns; c += blockDim.x)
        y[c] = (x[c] - mean) * factor * scale[c];
}

__global__ void rms_norm_in_registers(float *x)
{
    x += thread_index() / 32 * 1024 + threadIdx.x % 32;
    float v[32], squares = 0;
    for (int k = 0; k < 32; k++) v[k] = x[32 * k], squares += v[k] * v[k];
    const float factor = rsqrtf(warp_sum(squares) / 1024);
    for (int k = 0; k < 32; k++) x[32 * k] = v[k] * factor;
}

__global__ void range_of_tiles(const float *lows, const float *highs, float *low, float *high)
{
    float least = INFINITY, most = -INFINITY;
    for (int k = 0, i = thread_index() / 32 * 256 + threadIdx.x % 32; k < 8; k++, i += 32)
        least = fminf(least, lows[i]), most = fmaxf(most, highs[i]);
    for (int d = 16; d > 0; d /= 2) {
        least = fminf(least, __shfl_down_sync(ALL_LANES, least, d));
        most = fmaxf(most, __shfl_down_sync(ALL_LANES, most, d));
    }
    if (threadIdx.x % 32 == 0) low[thread_index() / 32] = least, high[thread_index() / 32] = most;
}

void range_in_stages(const float *x, float *low, float *high)
{
    launch(range_of_tiles, each(N / 8), x, x, low, high);
    launch(range_of_tiles, each(8192), low, high, low + 65536, high + 65536);
    launch(range_of_tiles, {1, 32}, low + 65536, high + 65536, low, high);
}

__global__ void compensated_sums(const float *x, float *sums, int chunk)
{
    float sum = 0, lost = 0;
    for (int k = 0; k < chunk; k++) {
        const float v = x[thread_index() * chunk + k] - lost, next = sum + v;
        lost = next - sum - v, sum = next;
    }
    sums[thread_index()] = sum;
}

void cases()
{
    for (int b : {128, 512})
        CASE(max_by_modulo, label("block", b), each(N, b), ints(N), output<int>(N / b));
    CASE(min_with_conflicts, "", each(N), reals(N), output(N / 256));
    CASE(fold_in_global, "", each(N / 2, 512), reals(N));
    CASE(dot_leader_adds, "", each(N), reals(N), reals(N), zeros(1));
    for (int g : {48, 264, 1024, 32768})
        CASE(dot_in_double, label("grid", g), {g, 256}, reals(N), reals(N), zeros<double>(1), N);
    for (int g : {132, 1056, 16384})
        CASE(norm_float4, label("grid", g), {g, 256}, (float4 *)reals(N), zeros(1), M);
    for (int g : {200, 2000})
        CASE(sum_atomic_each_thread, label("grid", g), {g, 256}, reals(N), zeros(1), N);
    CASE(sum_in_one_shared_cell<int>, "int", each(N), ints(N), zeros<int>(1));
    CASE(sum_in_one_shared_cell<float>, "float", each(M / 4, 128), reals(M / 4), zeros(1));
    for (int b : {128, 1024})
        CASE(count_by_barrier, label("block", b), each(N, b), ints(N), zeros<int>(1));
    CASE(argmax_packed, "", {1024, 512}, ints<unsigned>(N, N), zeros<unsigned long long>(1), N);
    for (int g : {528, 16384})
        CASE(sum_last_block_finishes, label("grid", g), {g, 256}, ints(N), output<int>(g + 1),
             zeros<unsigned>(1), N);
    for (int c : {16, 4096})
        CASE(row_sums_by_thread, label("columns", c), each(N / c, 128), reals(N), output(N / c), c);
    for (int r : {32, 1024})
        CASE(column_sums_in_memory, label("rows", r), each(N / r), reals(N), zeros(N / r), r);
    CASE(column_variance, "", each(N / 512, 64), reals(N), output(N / 512), 512);
    for (int c : {8, 512})
        CASE(softmax_by_thread, label("columns", c), each(M / c, 128), reals(M), output(M), c);
    for (int c : {64, 1024, 32768})
        CASE(softmax_online, label("columns", c), each(N / c * 32, 128), reals(N), output(N), c);
    for (int c : {512, 8192})
        CASE(softmax_row_in_shared, label("columns", c), {N / c, 256, 4 * c}, reals(N), output(N),
             c);
    for (int c : {768, 65536})
        CASE(layer_norm, label("columns", c), {N / c, 256}, reals(N), reals(c), output(N), c);
    CASE(rms_norm_in_registers, "", each(N / 32), reals(N));
    JOB(range_in_stages, "", reals(N), output(65536 + 256), output(65536 + 256));
    CASE(compensated_sums, "", each(N / 100), reals(N + 25600), output(N / 100 + 256), 100);
}
