// Lab 13: sparse matrices and graphs. A thread for each row, equal work for each warp, and a
// search.

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { WARP = 32, BLOCK = 256 };

static __host__ __device__ size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

static __device__ size_t global_index(void)
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ unsigned my_lane(void)
{
    return threadIdx.x % WARP;
}

//! [part-1]
// ---- 1. A thread for each row ----

typedef struct {
    const int *starts, *columns;
    const float *values;
    unsigned rows, nonzeros;
} matrix;

__global__ void multiply_rows(matrix a, const float *x, float *y)
{
    const size_t row = global_index();
    if (row >= a.rows) return;
    float sum = 0;
    for (int i = a.starts[row]; i < a.starts[row + 1]; i++) sum += a.values[i] * x[a.columns[i]];
    y[row] = sum;
}

void spmv_rows(const int *starts, const int *columns, const float *values, const float *x, float *y,
               size_t rows, size_t nonzeros)
{
    if (rows == 0) return;
    const matrix a = {starts, columns, values, (unsigned)rows, (unsigned)nonzeros};
    multiply_rows<<<divide_up(rows, BLOCK), BLOCK>>>(a, x, y);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-1]

//! [part-2]
// ---- 2. Equal work for each warp ----
//
// The work is a list of steps: take a nonzero, or end a row. For rows of 2, 0 and 3 nonzeros:
//
//     nonzero nonzero END END nonzero nonzero nonzero END
//
// Each warp takes an equal stretch of that list, so neither a long row nor many empty ones can hold
// it up. The warp that ends a row stores it. A stretch may stop inside a row, and a second kernel
// adds that part.

enum { WARPS = 2, BLOCKS_AT_ONCE = 24 }; // So many on a multiprocessor leave a thread 40 registers.
enum { MOST_BLOCKS = 6 * 132 * BLOCKS_AT_ONCE }; // Six waves on an H100.
enum { LOADS = 2, BATCH = LOADS * 4 * WARP };    // The nonzeros that a warp multiplies at once.
enum { LEAST_STEPS = 3 * BATCH }; // A shorter stretch is not worth the search for it.
enum { LONG_ROW = 32 };           // The whole warp adds up a row that is longer than this.

/** A place in the list of steps, as the rows and the nonzeros that come before it. */
typedef struct {
    unsigned row, nonzero;
} place;

typedef struct {
    place from, to;
} stretch;

/** A batch's products. Padding would speed up even rows, but its arithmetic slows skewed ones. */
typedef float products[BATCH];

/** Whether the rows before @p row, with their nonzeros, take at most @p steps steps. */
static __device__ bool reaches(matrix a, unsigned row, unsigned steps)
{
    const unsigned start = __ldg(&a.starts[min(row, a.rows)]);
    return row <= a.rows && row + start <= steps;
}

/** Searches for both ends at once. Each lane tries one row, so a round cuts the range by 32. */
static __device__ stretch find_stretch(matrix a, unsigned first_step, unsigned end_step)
{
    unsigned from = 0, to = 0;
    for (unsigned gap = a.rows + 1; gap > 1;) {
        gap = (gap + WARP - 1) / WARP;
        const unsigned ahead = (my_lane() + 1) * gap;
        const bool first_reaches = reaches(a, from + ahead, first_step),
                   end_reaches = reaches(a, to + ahead, end_step);
        from += gap * __popc(__ballot_sync(~0u, first_reaches));
        to += gap * __popc(__ballot_sync(~0u, end_reaches));
    }
    return {{from, first_step - from}, {to, end_step - to}};
}

static __device__ float4 multiply_four(float4 values, int4 columns, const float *x)
{
    return {values.x * __ldg(&x[columns.x]), values.y * __ldg(&x[columns.y]),
            values.z * __ldg(&x[columns.z]), values.w * __ldg(&x[columns.w])};
}

/** Multiplies the batch that starts at nonzero @p first, at least up to nonzero @p end. */
static __device__ void multiply(matrix a, const float *x, unsigned first, unsigned end,
                                products &batch)
{
    const unsigned in_fours = a.nonzeros / 4 * 4;
    int4 columns[LOADS] = {};
    float4 values[LOADS] = {};
    // The matrix is read only once. __ldcs() says so, which leaves the caches to x.
#pragma unroll
    for (unsigned i = 0, at = first + 4 * my_lane(); i < LOADS; i++, at += 4 * WARP) {
        if (at >= min(end, in_fours)) continue;
        columns[i] = __ldcs((const int4 *)&a.columns[at]);
        values[i] = __ldcs((const float4 *)&a.values[at]);
    }
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) values[i] = multiply_four(values[i], columns[i], x);
    __syncwarp(); // Other lanes may still be reading the last batch.
#pragma unroll
    for (unsigned i = 0; i < LOADS; i++) ((float4 *)batch)[i * WARP + my_lane()] = values[i];
    __syncwarp(); // Any lane may use any of the products.
    if (end <= in_fours) return;

    const unsigned at = in_fours + my_lane(); // The matrix ends with up to three more.
    if (at < end) batch[at - first] = a.values[at] * x[a.columns[at]];
    __syncwarp();
}

/** Adds eight at a time, so that a lane waits for shared memory only once for most rows. */
static __device__ float add_alone(const float *next, int count)
{
    float sum = 0;
#pragma unroll 1
    for (; count > 0; count -= 8, next += 8)
        for (int i = 0; i < 8; i++)
            if (i < count) sum += next[i];
    return sum;
}

/** For each lane, the sum of the products from its @p begin up to its @p end. */
static __device__ float add_up(products &batch, unsigned begin, unsigned end)
{
    const bool is_long = end - begin > LONG_ROW;
    float sum = add_alone(&batch[begin], is_long ? 0 : end - begin);
    for (unsigned waiting = __ballot_sync(~0u, is_long); waiting; waiting &= waiting - 1) {
        const unsigned owner = __ffs(waiting) - 1, its_end = __shfl_sync(~0u, end, owner);
        float part = 0;
        for (unsigned i = __shfl_sync(~0u, begin, owner) + my_lane(); i < its_end; i += WARP)
            part += batch[i];
        for (int bit = WARP / 2; bit > 0; bit /= 2) part += __shfl_xor_sync(~0u, part, bit);
        if (my_lane() == owner) sum = part;
    }
    return sum;
}
//! [part-2]

//! [part-3]
/** The part of a row that a stretch leaves unfinished. */
typedef struct {
    unsigned row;
    float sum;
} leftover;

static __device__ leftover leftovers[MOST_BLOCKS * WARPS];

/** Where row number @p row + lane ends. A row that another warp ends seems to go on for ever. */
static __device__ unsigned my_row_end(matrix a, unsigned row, place to)
{
    return row + my_lane() < to.row ? __ldg(&a.starts[row + my_lane() + 1]) : ~0u;
}

__global__ void __launch_bounds__(WARPS *WARP, BLOCKS_AT_ONCE)
    multiply_stretches(matrix a, const float *x, float *y, size_t steps, size_t steps_each)
{
    __shared__ __align__(16) products batches[WARPS];
    products &batch = batches[threadIdx.x / WARP];
    const size_t first_step = global_index() / WARP * steps_each;
    if (first_step >= steps) return;
    const auto [from, to] = find_stretch(a, first_step, min(first_step + steps_each, steps));

    unsigned row = from.row, row_end = my_row_end(a, row, to);
    unsigned used = from.nonzero; // The nonzeros before this one are dealt with.
    float carried = 0;            // The sum so far of the row that has not ended.
    do {
        const unsigned first = used / WARP * WARP, last = min(first + BATCH, to.nonzero);
        multiply(a, x, first, last, batch);
        // Each lane takes a row. If all of those end in this batch, there may be more.
        for (unsigned ended = WARP; ended == WARP;) {
            const unsigned my_row = row + my_lane(), end = min(row_end, last);
            const unsigned below = __shfl_up_sync(~0u, end, 1), begin = my_lane() ? below : used;
            const bool ends = row_end <= last;
            ended = __popc(__ballot_sync(~0u, ends));
            row += ended;
            row_end = my_row_end(a, row, to);
            used = __shfl_sync(~0u, end, WARP - 1);

            const float sum = add_up(batch, begin - first, end - first) + (my_lane() ? 0 : carried);
            if (ends) y[my_row] = sum;
            carried = ended < WARP ? __shfl_sync(~0u, sum, ended) : 0;
        }
    } while (used < to.nonzero);
    if (my_lane() == 0) leftovers[global_index() / WARP] = {to.row, carried};
}

/** A long row has many leftovers. A stretch that stops at the end of a row leaves 0. */
__global__ void add_leftovers(float *y, size_t stretches)
{
    const size_t i = global_index();
    if (i < stretches && leftovers[i].sum != 0) atomicAdd(&y[leftovers[i].row], leftovers[i].sum);
}

void spmv_fast(const int *starts, const int *columns, const float *values, const float *x, float *y,
               size_t rows, size_t nonzeros)
{
    if (rows == 0) return;
    const matrix a = {starts, columns, values, (unsigned)rows, (unsigned)nonzeros};
    const size_t steps = rows + nonzeros;
    const size_t steps_each = max(divide_up(steps, MOST_BLOCKS * WARPS), (size_t)LEAST_STEPS);
    const size_t stretches = divide_up(steps, steps_each);
    multiply_stretches<<<divide_up(stretches, WARPS), WARPS * WARP>>>(a, x, y, steps, steps_each);
    add_leftovers<<<divide_up(stretches, BLOCK), BLOCK>>>(y, stretches);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-3]

//! [part-4]
// ---- 3. A search, one level at a time ----
//
// Each vertex joins one queue, once. So a frontier is the stretch that the last launch added.

enum { UNSEEN = -1 };

typedef struct {
    const int *starts, *columns;
    int *levels;
    int *queue, *queue_length;
} search;

__global__ void start_search(search s, int source)
{
    s.levels[source] = 0;
    s.queue[0] = source;
    *s.queue_length = 1;
}

/** A warp follows the edges of one vertex, so that a vertex with many holds nothing up for long. */
__global__ void follow_edges(search s, int begin, int end, int level)
{
    const size_t mine = begin + global_index() / WARP;
    if (mine >= end) return;
    const int vertex = s.queue[mine], last = s.starts[vertex + 1];
    for (unsigned edge = s.starts[vertex] + my_lane(); edge < last; edge += WARP) {
        const int neighbour = s.columns[edge];
        // The plain read only saves atomics. Of the threads that get past it, one wins the claim.
        if (s.levels[neighbour] == UNSEEN &&
            atomicCAS(&s.levels[neighbour], UNSEEN, level) == UNSEEN)
            s.queue[atomicAdd(s.queue_length, 1)] = neighbour;
    }
}

void bfs_levels(const int *starts, const int *columns, size_t vertices, size_t, int source,
                int *levels)
{
    if (vertices == 0) return;
    search s = {starts, columns, levels, NULL, NULL};
    CUDA_CHECK(cudaMalloc(&s.queue, (vertices + 1) * sizeof *s.queue));
    s.queue_length = &s.queue[vertices];
    CUDA_CHECK(cudaMemset(levels, 0xff, vertices * sizeof *levels)); // -1 has every bit set.
    start_search<<<1, 1>>>(s, source);
    for (int level = 1, begin = 0, end = 1; begin < end; level++) {
        follow_edges<<<divide_up(end - begin, BLOCK / WARP), BLOCK>>>(s, begin, end, level);
        CUDA_CHECK(cudaGetLastError());
        begin = end;
        CUDA_CHECK(cudaMemcpy(&end, s.queue_length, sizeof end, cudaMemcpyDeviceToHost));
    }
    CUDA_CHECK(cudaFree(s.queue));
}
//! [part-4]
