// Lab 17: attention in three kernels, in one, and in one on the tensor cores.

#include <math.h>

#include "../../common/harness/hopper.cuh"
#include "lab.h"

//! [part-1]
// ---- 1. Three kernels, and all the scores in memory ----

// A row has WIDTH elements. attention_fast takes KEYS keys at a time.
enum { WARP = 32, WIDTH = 64, KEYS = 128, BLOCK = 128 };

static __host__ __device__ size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

/** The dot product of two rows, divided by 8. Four sums do not have to wait for each other. */
__device__ float score_of(const float query[WIDTH], const float *key)
{
    float4 sums = {};
#pragma unroll
    for (int d = 0; d < WIDTH; d += 4) {
        const float4 four = *(const float4 *)&key[d];
        sums.x += query[d] * four.x, sums.y += query[d + 1] * four.y;
        sums.z += query[d + 2] * four.z, sums.w += query[d + 3] * four.w;
    }
    return (sums.x + sums.y + sums.z + sums.w) / 8;
}

// These three kernels have a block for each query, counted over all the heads.

__global__ void scores_kernel(const float *q, const float *k, float *scores, unsigned length)
{
    const size_t query = blockIdx.x, head = blockIdx.x / length * length;
    for (unsigned j = threadIdx.x; j < length; j += blockDim.x)
        scores[query * length + j] = score_of(&q[query * WIDTH], &k[(head + j) * WIDTH]);
}

__global__ void softmax_kernel(float *scores, unsigned length)
{
    float *row = &scores[(size_t)blockIdx.x * length], peak = -INFINITY, total = 0;
    for (unsigned j = threadIdx.x; j < length; j += WARP) peak = fmaxf(peak, row[j]);
    for (int far = WARP / 2; far > 0; far /= 2) peak = fmaxf(peak, __shfl_xor_sync(~0u, peak, far));
    for (unsigned j = threadIdx.x; j < length; j += WARP) total += __expf(row[j] - peak);
    for (int far = WARP / 2; far > 0; far /= 2) total += __shfl_xor_sync(~0u, total, far);
    for (unsigned j = threadIdx.x; j < length; j += WARP) row[j] = __expf(row[j] - peak) / total;
}

__global__ void mean_kernel(const float *weights, const float *v, float *out, unsigned length)
{
    const size_t query = blockIdx.x, head = blockIdx.x / length * length;
    float sum = 0;
    for (unsigned j = 0; j < length; j++)
        sum += weights[query * length + j] * v[(head + j) * WIDTH + threadIdx.x];
    out[query * WIDTH + threadIdx.x] = sum;
}

void attention_plain(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    const size_t queries = heads * length;
    if (queries == 0) return;
    float *scores;
    CUDA_CHECK(cudaMalloc(&scores, queries * length * sizeof *scores));
    scores_kernel<<<queries, BLOCK>>>(q, k, scores, length);
    softmax_kernel<<<queries, WARP>>>(scores, length);
    mean_kernel<<<queries, WIDTH>>>(scores, v, out, length);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFree(scores));
}
//! [part-1]

//! [part-2]
// ---- 2. One kernel, with a running softmax ----

enum { FUSED_KEYS = 32, QUADS = WIDTH / 4 }; // A row is QUADS of float4.

/** What a query knows of the keys so far. The weights are exp(score - peak). */
typedef struct {
    float peak, total, sums[WIDTH];
} running_row;

__device__ void take_key(running_row *row, float score, const float *value)
{
    if (score > row->peak) { // This soon becomes rare.
        const float shrink = __expf(row->peak - score);
        row->peak = score;
        row->total *= shrink;
#pragma unroll
        for (float &sum : row->sums) sum *= shrink;
    }
    const float weight = __expf(score - row->peak);
    row->total += weight;
#pragma unroll
    for (int d = 0; d < WIDTH; d += 4) {
        const float4 four = *(const float4 *)&value[d];
        row->sums[d] += weight * four.x, row->sums[d + 1] += weight * four.y;
        row->sums[d + 2] += weight * four.z, row->sums[d + 3] += weight * four.w;
    }
}

__global__ void __launch_bounds__(BLOCK)
    fused_kernel(const float4 *q, const float4 *k, const float4 *v, float4 *out, unsigned length)
{
    __shared__ float4 keys[FUSED_KEYS * QUADS], values[FUSED_KEYS * QUADS];
    const unsigned blocks_each = divide_up(length, BLOCK);
    const size_t head = (size_t)(blockIdx.x / blocks_each) * length;
    const unsigned mine = blockIdx.x % blocks_each * BLOCK + threadIdx.x;
    const bool has_query = mine < length; // The others still load, and reach the barriers.
    float4 query[QUADS] = {};
    for (int d = 0; d < QUADS && has_query; d++) query[d] = q[(head + mine) * QUADS + d];

    running_row row = {-INFINITY, 0, {}};
    for (unsigned first = 0; first < length; first += FUSED_KEYS) {
        const unsigned count = min(length - first, FUSED_KEYS);
        for (unsigned i = threadIdx.x; i < count * QUADS; i += BLOCK) {
            keys[i] = k[(head + first) * QUADS + i];
            values[i] = v[(head + first) * QUADS + i];
        }
        __syncthreads(); // The tiles are whole.
        for (unsigned j = 0; j < count && has_query; j++)
            take_key(&row, score_of(&query->x, &keys[j * QUADS].x), &values[j * QUADS].x);
        __syncthreads(); // All are done with them.
    }
    if (!has_query) return;
    const float share = 1 / row.total;
#pragma unroll
    for (int d = 0; d < QUADS; d++) {
        const float *four = &row.sums[4 * d];
        out[(head + mine) * QUADS + d] = {four[0] * share, four[1] * share, four[2] * share,
                                          four[3] * share};
    }
}

void attention_fused(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    if (heads == 0 || length == 0) return;
    fused_kernel<<<heads * divide_up(length, BLOCK), BLOCK>>>(
        (const float4 *)q, (const float4 *)k, (const float4 *)v, (float4 *)out, length);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-2]

//! [part-3]
// ---- 3. On the tensor cores ----

// Element i of a lane's array lies in its upper row if i / 2 % 2 is 0, and else in its lower one.

// exp(dot / 8) is 2 to the power of dot * TO_EXPONENT.
constexpr float TO_EXPONENT = 1.4426950408889634F / 8;

/** For a lane's two rows. A peak is not yet divided by 8, and a total is this lane's part. */
typedef struct {
    float peak[2], total[2], shrink[2];
} running_pair;

/** Gives no weight to the tile's keys from number @p count on. */
__device__ void hide_keys(float (&dots)[KEYS / 2], int count)
{
    count -= threadIdx.x % 4 * 2;
#pragma unroll
    for (int i = 0; i < KEYS / 2; i++)
        if (i / 4 * 8 + i % 2 >= count) dots[i] = -INFINITY;
}

/** Turns dot products into weights, relative to each row's peak so far. */
__device__ void weigh_keys(float (&dots)[KEYS / 2], running_pair *rows)
{
    float peak[2] = {rows->peak[0], rows->peak[1]};
#pragma unroll
    for (int i = 0; i < KEYS / 2; i++) peak[i / 2 % 2] = fmaxf(peak[i / 2 % 2], dots[i]);
#pragma unroll
    for (int row = 0; row < 2; row++) {
        // Four lanes share a row.
        peak[row] = fmaxf(peak[row], __shfl_xor_sync(~0u, peak[row], 1));
        peak[row] = fmaxf(peak[row], __shfl_xor_sync(~0u, peak[row], 2));
        rows->shrink[row] = fast_exp2((rows->peak[row] - peak[row]) * TO_EXPONENT);
        rows->peak[row] = peak[row];
        rows->total[row] *= rows->shrink[row];
    }
#pragma unroll
    for (int i = 0; i < KEYS / 2; i++) {
        dots[i] = fast_exp2(fmaf(dots[i], TO_EXPONENT, -TO_EXPONENT * peak[i / 2 % 2]));
        rows->total[i / 2 % 2] += dots[i];
    }
}

/** Brings the sums so far to the new peaks, and rounds the weights to halves. */
__device__ void prepare_product(unsigned (&pairs)[KEYS / 4], float (&sums)[WIDTH / 2],
                                const float (&weights)[KEYS / 2], const running_pair *rows)
{
#pragma unroll
    for (int i = 0; i < WIDTH / 2; i++) sums[i] *= rows->shrink[i / 2 % 2];
#pragma unroll
    for (int i = 0; i < KEYS / 4; i++) pairs[i] = pack_halves(weights[2 * i], weights[2 * i + 1]);
}

/** Stores the warp's rows from number @p top on, each divided by its whole total. */
__device__ void store_rows(const float (&sums)[WIDTH / 2], const running_pair *rows, __half *head,
                           unsigned top, unsigned length)
{
#pragma unroll
    for (int row = 0; row < 2; row++) {
        float total = rows->total[row];
        total += __shfl_xor_sync(~0u, total, 1);
        total += __shfl_xor_sync(~0u, total, 2);
        const float share = __fdividef(1, total);
        const unsigned query = top + threadIdx.x % WARP / 4 + 8 * row;
        if (query >= length) continue;
        unsigned *to = (unsigned *)&head[(size_t)query * WIDTH] + threadIdx.x % 4;
#pragma unroll
        for (int i = 0; i < WIDTH / 2; i += 4)
            to[i] = pack_halves(sums[i + 2 * row] * share, sums[i + 2 * row + 1] * share);
    }
}
//! [part-3]

//! [part-4]
enum { STEP = 16, GROUP = 4 * WARP, GROUP_ROWS = 64, GROUPS = 4, STAGES = 4, AHEAD = STAGES - 2 };
enum { QUERIES = GROUPS * GROUP_ROWS, THREADS = GROUPS * GROUP };

typedef struct {
    __half k[KEYS][WIDTH], v[KEYS][WIDTH];
} key_tile;

typedef struct {
    __half q[QUERIES][WIDTH];
    key_tile stages[STAGES];
    mbarrier has_queries, filled[STAGES], emptied[STAGES];
} workspace;

typedef struct {
    CUtensorMap q, k, v;
} input_maps;

/** Asks for a tile, once all the warps have left the one that was in its place. */
static __device__ void load_keys(workspace *shared, const input_maps *maps, unsigned head,
                                 unsigned tile)
{
    const unsigned stage = tile % STAGES;
    mbarrier *filled = &shared->filled[stage];
    if (tile >= STAGES) mbarrier_wait(&shared->emptied[stage], tile / STAGES - 1);
    mbarrier_arrive_expecting(filled, sizeof(key_tile));
    start_tile_load(shared->stages[stage].k, &maps->k, {head, tile * KEYS, 0}, filled);
    start_tile_load(shared->stages[stage].v, &maps->v, {head, tile * KEYS, 0}, filled);
}

static __device__ void set_out(workspace *shared, const input_maps *maps, unsigned head,
                               unsigned top, unsigned tiles)
{
    mbarrier_init(&shared->has_queries, 1);
    for (int stage = 0; stage < STAGES; stage++) {
        mbarrier_init(&shared->filled[stage], 1);
        mbarrier_init(&shared->emptied[stage], THREADS / WARP);
    }
    mbarrier_arrive_expecting(&shared->has_queries, sizeof shared->q);
    start_tile_load(shared->q, &maps->q, {head, top, 0}, &shared->has_queries);
    for (unsigned tile = 0; tile < AHEAD && tile < tiles; tile++)
        load_keys(shared, maps, head, tile);
}

static __device__ __forceinline__ void start_dots(float (&dots)[KEYS / 2], uint64_t q,
                                                  const key_tile *tile)
{
    const uint64_t k = describe_factor(tile->k[0]);
    begin_products(dots);
#pragma unroll
    for (int i = 0; i < WIDTH / STEP; i++)
        group_multiply(dots, q + i * NEXT_16_COLUMNS, k + i * NEXT_16_COLUMNS, i > 0);
    commit_products();
}

static __device__ __forceinline__ void start_sums(float (&sums)[WIDTH / 2], const unsigned *pairs,
                                                  const key_tile *tile)
{
    const uint64_t v = describe_factor(tile->v[0]);
    begin_products(sums);
#pragma unroll
    for (int i = 0; i < KEYS / STEP; i++)
        group_multiply_registers(sums, &pairs[4 * i], v + i * NEXT_16_ROWS);
    commit_products();
}
//! [part-4]

//! [part-5]
__global__ void __launch_bounds__(THREADS, 1)
    fast_kernel(const __grid_constant__ input_maps maps, __half *out, unsigned length)
{
    extern __shared__ __align__(TILE_ALIGNMENT) workspace shared[];
    const unsigned blocks_each = divide_up(length, QUERIES), tiles = divide_up(length, KEYS);
    const unsigned head = blockIdx.x / blocks_each, top = blockIdx.x % blocks_each * QUERIES;
    // The shuffle tells the compiler that all lanes agree, so it works out addresses only once.
    const unsigned warp = __shfl_sync(~0u, threadIdx.x / WARP, 0);
    const bool is_loader = threadIdx.x == THREADS - GROUP;
    if (is_loader) set_out(shared, &maps, head, top, tiles);
    __syncthreads(); // All use the new barriers.

    const uint64_t queries = describe_factor(shared->q[warp / 4 * GROUP_ROWS]);
    running_pair rows = {{-INFINITY, -INFINITY}, {}, {}};
    float sums[WIDTH / 2] = {};
    mbarrier_wait(&shared->has_queries, 0);
    for (unsigned tile = 0; tile < tiles; tile++) {
        const key_tile *now = &shared->stages[tile % STAGES];
        float dots[KEYS / 2];
        unsigned pairs[KEYS / 4];
        mbarrier_wait(&shared->filled[tile % STAGES], tile / STAGES);
        start_dots(dots, queries, now);
        if (is_loader && tile + AHEAD < tiles) load_keys(shared, &maps, head, tile + AHEAD);
        __syncwarp();
        finish_products(dots);
        if ((tile + 1) * KEYS > length) hide_keys(dots, length - tile * KEYS);
        weigh_keys(dots, &rows);
        prepare_product(pairs, sums, dots, &rows);
        start_sums(sums, pairs, now);
        finish_products(sums);
        if (threadIdx.x % WARP == 0) mbarrier_arrive(&shared->emptied[tile % STAGES]);
    }
    store_rows(sums, &rows, &out[(size_t)head * length * WIDTH], top + 16 * warp, length);
}

void attention_fast(const __half *q, const __half *k, const __half *v, __half *out, size_t heads,
                    size_t length)
{
    if (heads == 0 || length == 0) return;
    const input_maps maps = {make_tile_map(q, heads, length, WIDTH, QUERIES),
                             make_tile_map(k, heads, length, WIDTH, KEYS),
                             make_tile_map(v, heads, length, WIDTH, KEYS)};
    CUDA_CHECK(cudaFuncSetAttribute(fast_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(workspace)));
    fast_kernel<<<heads * divide_up(length, QUERIES), THREADS, sizeof(workspace)>>>(maps, out,
                                                                                    length);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-5]
