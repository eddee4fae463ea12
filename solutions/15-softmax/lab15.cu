// Lab 15: softmax and layer normalization. A row belongs to a thread, and then to a team of them.

#include <float.h>
#include <math.h>

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { WARP = 32, BLOCK = 256 };

static size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

//! [part-1]
// ---- 1. One thread for each row ----

__global__ void rows_kernel(const float *x, float *y, size_t rows, size_t columns)
{
    const size_t row = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows) return;
    x += row * columns, y += row * columns;
    float peak = -FLT_MAX, sum = 0;
    for (size_t j = 0; j < columns; j++) peak = fmaxf(peak, x[j]);
    for (size_t j = 0; j < columns; j++) sum += __expf(x[j] - peak);
    const float share = 1 / sum;
    for (size_t j = 0; j < columns; j++) y[j] = __expf(x[j] - peak) * share;
}

void softmax_rows(const float *x, float *y, size_t rows, size_t columns)
{
    if (rows == 0 || columns == 0) return;
    rows_kernel<<<divide_up(rows, WARP), WARP>>>(x, y, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-1]

//! [part-2]
// ---- A team of threads for each row ----
//
// A team is part of a warp for short rows, and a whole block for long ones.

/** One thread's elements. Number `i` lies in column `first + i * TEAM`. */
template <int TEAM> struct row_part {
    static constexpr int THREADS = TEAM > WARP ? TEAM : BLOCK;
    int first;
    size_t start; // Where element 0 is in x and in y.
    int count;    // 0 in a team past the last row, which must still join in the shuffles.

    __device__ row_part(size_t rows, size_t columns)
    {
        const size_t row = (size_t)blockIdx.x * (THREADS / TEAM) + threadIdx.x / TEAM;
        // If the row starts 5 floats into a cache line, thread 5 takes column 0, and threads 0 to 4
        // come last. So each warp's loads start on a whole line.
        first = (threadIdx.x - row * columns % WARP) % TEAM;
        start = row * columns + first;
        count = row < rows ? (columns + TEAM - 1 - first) / TEAM : 0;
    }
};

/** Which caches should hold on to what a load or a store moves: both, only L2, or neither. */
enum caching { KEEP, KEEP_IN_L2, LET_GO };

template <caching HOW> static __device__ float load_one(const float *from)
{
    return HOW == KEEP ? *from : HOW == KEEP_IN_L2 ? __ldcg(from) : __ldcs(from);
}

/** Starts N loads, so that all are in flight at once. From @p count on there is only filling. */
template <int TEAM, caching HOW = KEEP, int N>
static __device__ void load(float (&values)[N], const float *from, int count, float filling)
{
#pragma unroll
    for (int i = 0; i < N; i++) {
        values[i] = filling;
        if (i < count) values[i] = load_one<HOW>(&from[i * TEAM]);
    }
}

template <int TEAM, caching HOW = KEEP, int N>
static __device__ void store(const float (&values)[N], float *to, int count)
{
#pragma unroll
    for (int i = 0; i < N; i++) {
        if (i < count && HOW == KEEP) to[i * TEAM] = values[i];
        if (i < count && HOW == LET_GO) __stcs(&to[i * TEAM], values[i]);
    }
}

enum purpose { PEAK, SUM, SQUARES };

/** Combines the team's values, for all of them. Each purpose has its own shared array. */
template <int TEAM, purpose WHAT> static __device__ float combine(float value)
{
#pragma unroll
    for (int bit = min(TEAM, WARP) / 2; bit > 0; bit /= 2) {
        const float other = __shfl_xor_sync(~0u, value, bit);
        value = WHAT == PEAK ? fmaxf(value, other) : value + other;
    }
    if constexpr (TEAM > WARP) {
        __shared__ float of_warp[TEAM / WARP];
        if (threadIdx.x % WARP == 0) of_warp[threadIdx.x / WARP] = value;
        __syncthreads(); // Every warp reads what every warp wrote.
        value = combine<TEAM / WARP, WHAT>(of_warp[threadIdx.x % (TEAM / WARP)]);
    }
    return value;
}
//! [part-2]

//! [part-3]
// ---- 2. Softmax ----

/** For a row that fits in the team's registers, KEPT elements in each thread's. */
template <int TEAM, int KEPT>
__global__ void __launch_bounds__(row_part<TEAM>::THREADS, 1024 / row_part<TEAM>::THREADS)
    softmax_kernel(const float *__restrict__ x, float *__restrict__ y, size_t rows, size_t columns)
{
    const row_part<TEAM> mine(rows, columns);
    float kept[KEPT], peak = -FLT_MAX, sum = 0;
    load<TEAM>(kept, x + mine.start, mine.count, -INFINITY);
    for (float value : kept) peak = fmaxf(peak, value);
    peak = combine<TEAM, PEAK>(peak);
    for (float &value : kept) {
        value = __expf(value - peak);
        sum += value;
    }
    const float share = 1 / combine<TEAM, SUM>(sum);
    for (float &value : kept) value *= share;
    store<TEAM>(kept, y + mine.start, mine.count);
}

// A longer row is read twice, a batch at a time. The second pass goes backwards, since the row's
// end is the likeliest part to be still in the cache. The batches were tuned on an H100.
enum { LONG_TEAM = 1024, SOFTMAX_BATCH = 17, NORM_BATCH = 13 };

static __device__ int last_batch(int count, int batch)
{
    return (count - 1) / batch * batch;
}

__global__ void __launch_bounds__(LONG_TEAM, 1)
    long_softmax_kernel(const float *__restrict__ x, float *__restrict__ y, size_t rows,
                        size_t columns)
{
    const row_part<LONG_TEAM> mine(rows, columns);
    x += mine.start, y += mine.start;
    float batch[SOFTMAX_BATCH], peak = -FLT_MAX, sum = 0;
    for (int i = 0; i < mine.count; i += SOFTMAX_BATCH) {
        load<LONG_TEAM>(batch, &x[i * LONG_TEAM], mine.count - i, -INFINITY);
        const float old_peak = peak;
        for (float value : batch) peak = fmaxf(peak, value);
        sum *= __expf(old_peak - peak);
        for (float value : batch) sum += __expf(value - peak);
    }
    const float row_peak = combine<LONG_TEAM, PEAK>(peak);
    const float share = 1 / combine<LONG_TEAM, SUM>(sum * __expf(peak - row_peak));

    for (int i = last_batch(mine.count, SOFTMAX_BATCH); i >= 0; i -= SOFTMAX_BATCH) {
        load<LONG_TEAM, LET_GO>(batch, &x[i * LONG_TEAM], mine.count - i, 0);
        for (float &value : batch) value = __expf(value - row_peak) * share;
        store<LONG_TEAM, LET_GO>(batch, &y[i * LONG_TEAM], mine.count - i);
    }
}
//! [part-3]

//! [part-4]
// ---- 3. Layer normalization ----

constexpr float EPSILON = 1e-5f;

template <int TEAM, caching HOW = KEEP, int N>
static __device__ void normalize(float (&values)[N], float mean, float variance, const float *scale,
                                 const float *shift, int count)
{
    float times[N], plus[N];
    load<TEAM, HOW>(times, scale, count, 0);
    load<TEAM, HOW>(plus, shift, count, 0);
    const float narrowing = rsqrtf(variance + EPSILON);
#pragma unroll
    for (int i = 0; i < N; i++) values[i] = (values[i] - mean) * narrowing * times[i] + plus[i];
}

template <int TEAM, int KEPT>
__global__ void __launch_bounds__(row_part<TEAM>::THREADS, 1024 / row_part<TEAM>::THREADS)
    norm_kernel(const float *__restrict__ x, const float *__restrict__ scale,
                const float *__restrict__ shift, float *__restrict__ y, size_t rows, size_t columns)
{
    const row_part<TEAM> mine(rows, columns);
    float kept[KEPT], sum = 0, squares = 0;
    load<TEAM>(kept, x + mine.start, mine.count, 0);
    for (float value : kept) sum += value;
    const float mean = combine<TEAM, SUM>(sum) / columns;
#pragma unroll
    for (int i = 0; i < KEPT; i++)
        if (i < mine.count) squares += (kept[i] - mean) * (kept[i] - mean);
    const float variance = combine<TEAM, SQUARES>(squares) / columns;
    normalize<TEAM>(kept, mean, variance, scale + mine.first, shift + mine.first, mine.count);
    store<TEAM>(kept, y + mine.start, mine.count);
}

__global__ void __launch_bounds__(LONG_TEAM, 1)
    long_norm_kernel(const float *__restrict__ x, const float *__restrict__ scale,
                     const float *__restrict__ shift, float *__restrict__ y, size_t rows,
                     size_t columns)
{
    const row_part<LONG_TEAM> mine(rows, columns);
    x += mine.start, y += mine.start, scale += mine.first, shift += mine.first;

    // The mean is not known yet, so each thread measures from its own first element. That is near
    // enough to the others that the sums do not cancel badly.
    const float origin = x[0];
    float batch[NORM_BATCH], sum = 0, squares = 0;
    for (int i = 0; i < mine.count; i += NORM_BATCH) {
        load<LONG_TEAM>(batch, &x[i * LONG_TEAM], mine.count - i, origin);
        for (float value : batch) {
            sum += value - origin;
            squares += (value - origin) * (value - origin);
        }
    }
    const float mean = combine<LONG_TEAM, SUM>(mine.count * origin + sum) / columns;
    const float gap = origin - mean;
    squares += gap * (2 * sum + mine.count * gap); // Now they are measured from the mean.
    const float variance = combine<LONG_TEAM, SQUARES>(squares) / columns;

    for (int i = last_batch(mine.count, NORM_BATCH); i >= 0; i -= NORM_BATCH) {
        const int at = i * LONG_TEAM, left = mine.count - i;
        load<LONG_TEAM, LET_GO>(batch, &x[at], left, 0);
        // The scales and shifts do not fit in L1, and would only push the row out of it.
        normalize<LONG_TEAM, KEEP_IN_L2>(batch, mean, variance, &scale[at], &shift[at], left);
        store<LONG_TEAM, LET_GO>(batch, &y[at], left);
    }
}
//! [part-4]

//! [part-5]
// ---- The host picks the smallest team that can keep a row ----

typedef struct {
    size_t most_columns;
    unsigned threads, rows; // Of a block.
    void (*softmax)(const float *, float *, size_t, size_t);
    void (*norm)(const float *, const float *, const float *, float *, size_t, size_t);
} plan;

template <int TEAM, int KEPT> static plan plan_of(void)
{
    const unsigned threads = row_part<TEAM>::THREADS;
    return {TEAM * KEPT, threads, threads / TEAM, softmax_kernel<TEAM, KEPT>,
            norm_kernel<TEAM, KEPT>};
}

static plan plan_for(size_t columns)
{
    const plan keeping[] = {plan_of<16, 8>(), plan_of<64, 16>(), plan_of<256, 16>(),
                            plan_of<512, 32>()};
    for (const plan &each : keeping)
        if (columns <= each.most_columns) return each;
    return {columns, LONG_TEAM, 1, long_softmax_kernel, long_norm_kernel};
}

void softmax_fast(const float *x, float *y, size_t rows, size_t columns)
{
    if (rows == 0 || columns == 0) return;
    const plan chosen = plan_for(columns);
    chosen.softmax<<<divide_up(rows, chosen.rows), chosen.threads>>>(x, y, rows, columns);
    CUDA_CHECK(cudaGetLastError());
}

void layer_norm_fast(const float *x, const float *scale, const float *shift, float *y, size_t rows,
                     size_t columns)
{
    if (rows == 0 || columns == 0) return;
    const plan chosen = plan_for(columns);
    chosen.norm<<<divide_up(rows, chosen.rows), chosen.threads>>>(x, scale, shift, y, rows,
                                                                  columns);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-5]
