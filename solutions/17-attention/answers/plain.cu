// The handout's steps, followed plainly.
// expect: attention_plain attention_fused attention_fast: pass
#include "../../common/harness/hopper.cuh"
#include "lab.h"

__device__ float score_of(const float *query, const float *key)
{
    float sum = 0;
#pragma unroll
    for (int d = 0; d < 64; d += 4) {
        const float4 four = *(const float4 *)(key + d);
        sum += query[d] * four.x + query[d + 1] * four.y + query[d + 2] * four.z +
               query[d + 3] * four.w;
    }
    return sum / 8;
}

__global__ void find_scores(const float *q, const float *k, float *scores, int length)
{
    const int i = blockIdx.x, j = blockIdx.y * 32 + threadIdx.x, head = i / length * length;
    if (j < length) scores[i * length + j] = score_of(q + i * 64, k + (head + j) * 64);
}

__global__ void softmax(float *scores, int rows, int length)
{
    const int i = blockIdx.x * 32 + threadIdx.x;
    if (i >= rows) return;
    float *row = scores + i * length, peak = -INFINITY, total = 0;
    for (int j = 0; j < length; j++) peak = fmaxf(peak, row[j]);
    for (int j = 0; j < length; j++) total += row[j] = expf(row[j] - peak);
    for (int j = 0; j < length; j++) row[j] /= total;
}

__global__ void mix_values(const float *weights, const float *v, float *out, int length)
{
    const int i = blockIdx.x, head = i / length * length;
    float sum = 0;
    for (int j = 0; j < length; j++)
        sum += weights[i * length + j] * v[(head + j) * 64 + threadIdx.x];
    out[i * 64 + threadIdx.x] = sum;
}

void attention_plain(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    const int rows = heads * length;
    if (rows == 0) return;
    float *scores;
    cudaMalloc(&scores, rows * length * sizeof(float));
    find_scores<<<dim3(rows, (length + 31) / 32), 32>>>(q, k, scores, length);
    softmax<<<(rows + 31) / 32, 32>>>(scores, rows, length);
    mix_values<<<rows, 64>>>(scores, v, out, length);
    cudaFree(scores);
}

struct running_row {
    float peak, total, sums[64];
};

__device__ void take_key(running_row *row, float score, const float *value)
{
    if (score > row->peak) {
        const float shrink = expf(row->peak - score);
        row->peak = score;
        row->total *= shrink;
        for (float &sum : row->sums) sum *= shrink;
    }
    const float weight = expf(score - row->peak);
    row->total += weight;
    for (int d = 0; d < 64; d++) row->sums[d] += weight * value[d];
}

__global__ void fused_kernel(const float *q, const float *k, const float *v, float *out, int length)
{
    __shared__ __align__(16) float keys[32 * 64], values[32 * 64];
    const int head = blockIdx.y * length, i = blockIdx.x * 128 + threadIdx.x;
    float query[64];
    for (int d = 0; d < 64; d++) query[d] = i < length ? q[(head + i) * 64 + d] : 0;
    running_row row = {-INFINITY, 0, {}};
    for (int first = 0; first < length; first += 32) {
        const int count = min(32, length - first);
        for (int e = threadIdx.x; e < count * 64; e += 128) {
            keys[e] = k[(head + first) * 64 + e];
            values[e] = v[(head + first) * 64 + e];
        }
        __syncthreads();
        for (int j = 0; j < count && i < length; j++)
            take_key(&row, score_of(query, keys + j * 64), values + j * 64);
        __syncthreads(); // All are done with the tiles.
    }
    if (i >= length) return;
    for (int d = 0; d < 64; d++) out[(head + i) * 64 + d] = row.sums[d] / row.total;
}

void attention_fused(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    if (heads && length)
        fused_kernel<<<dim3((length + 127) / 128, heads), 128>>>(q, k, v, out, length);
}

enum { KEYS = 128, QUERIES = 128 };
constexpr float TO_EXPONENT = 1.442695F / 8;

struct running_pair {
    float peak[2], total[2], shrink[2];
};

struct workspace {
    __half q[QUERIES][64], k[2][KEYS][64], v[2][KEYS][64];
    mbarrier has_queries, filled[2];
};

__device__ void weigh_keys(float (&dots)[KEYS / 2], running_pair *rows)
{
    float peak[2] = {rows->peak[0], rows->peak[1]};
#pragma unroll
    for (int i = 0; i < KEYS / 2; i++) peak[i / 2 % 2] = fmaxf(peak[i / 2 % 2], dots[i]);
    for (int r = 0; r < 2; r++) {
        for (int far = 1; far <= 2; far++)
            peak[r] = fmaxf(peak[r], __shfl_xor_sync(~0U, peak[r], far));
        rows->shrink[r] = fast_exp2((rows->peak[r] - peak[r]) * TO_EXPONENT);
        rows->peak[r] = peak[r];
        rows->total[r] *= rows->shrink[r];
    }
#pragma unroll
    for (int i = 0; i < KEYS / 2; i++) {
        dots[i] = fast_exp2((dots[i] - peak[i / 2 % 2]) * TO_EXPONENT);
        rows->total[i / 2 % 2] += dots[i];
    }
}

__device__ void store_rows(const float (&sums)[32], const running_pair *rows, __half *head, int top,
                           int length)
{
#pragma unroll
    for (int r = 0; r < 2; r++) {
        float total = rows->total[r];
        for (int far = 1; far <= 2; far++) total += __shfl_xor_sync(~0U, total, far);
        const int row = top + threadIdx.x % 32 / 4 + 8 * r;
        if (row >= length) continue;
        for (int j = 0; j < 8; j++)
            *(unsigned *)&head[row * 64 + 8 * j + threadIdx.x % 4 * 2] =
                pack_halves(sums[4 * j + 2 * r] / total, sums[4 * j + 2 * r + 1] / total);
    }
}

__device__ void ask_for(workspace *w, const CUtensorMap *k, const CUtensorMap *v, unsigned tile)
{
    mbarrier *filled = &w->filled[tile % 2];
    mbarrier_arrive_expecting(filled, 2 * sizeof w->k[0]);
    start_tile_load(w->k[tile % 2], k, {blockIdx.y, tile * KEYS, 0}, filled);
    start_tile_load(w->v[tile % 2], v, {blockIdx.y, tile * KEYS, 0}, filled);
}

__global__ void __launch_bounds__(256, 2)
    fast_kernel(const __grid_constant__ CUtensorMap q, const __grid_constant__ CUtensorMap k,
                const __grid_constant__ CUtensorMap v, __half *out, int length)
{
    extern __shared__ __align__(TILE_ALIGNMENT) workspace w[];
    if (threadIdx.x == 0) {
        mbarrier_init(&w->has_queries, 1);
        for (mbarrier &each : w->filled) mbarrier_init(&each, 1);
        mbarrier_arrive_expecting(&w->has_queries, sizeof w->q);
        start_tile_load(w->q, &q, {blockIdx.y, blockIdx.x * QUERIES, 0}, &w->has_queries);
        for (int tile = 0; tile < 2 && tile * KEYS < length; tile++) ask_for(w, &k, &v, tile);
    }
    __syncthreads();
    mbarrier_wait(&w->has_queries, 0);
    running_pair rows = {{-INFINITY, -INFINITY}, {}, {}};
    float sums[32] = {};
    for (int tile = 0; tile * KEYS < length; tile++) {
        mbarrier_wait(&w->filled[tile % 2], tile / 2);
        float dots[KEYS / 2] = {};
        begin_products(dots);
        for (int p = 0; p < 64; p += 16)
            group_multiply(dots, describe_factor(&w->q[threadIdx.x / 128 * 64][p]),
                           describe_factor(&w->k[tile % 2][0][p]), true);
        commit_products();
        finish_products(dots);
        const int count = length - tile * KEYS;
        if (count < KEYS) {
#pragma unroll
            for (int i = 0; i < KEYS / 2; i++)
                if (i / 4 * 8 + (int)threadIdx.x % 4 * 2 + i % 2 >= count) dots[i] = -INFINITY;
        }
        weigh_keys(dots, &rows);
        unsigned pairs[KEYS / 4];
        for (int i = 0; i < 32; i++) sums[i] *= rows.shrink[i / 2 % 2];
        for (int i = 0; i < KEYS / 4; i++) pairs[i] = pack_halves(dots[2 * i], dots[2 * i + 1]);
        begin_products(sums);
        for (int i = 0; i < KEYS / 16; i++)
            group_multiply_registers(sums, &pairs[4 * i], describe_factor(w->v[tile % 2][16 * i]));
        commit_products();
        finish_products(sums);
        __syncthreads();
        if (threadIdx.x == 0 && (tile + 2) * KEYS < length) ask_for(w, &k, &v, tile + 2);
    }
    store_rows(sums, &rows, out + blockIdx.y * length * 64,
               blockIdx.x * QUERIES + threadIdx.x / 32 * 16, length);
}

void attention_fast(const __half *q, const __half *k, const __half *v, __half *out, size_t heads,
                    size_t length)
{
    if (heads == 0 || length == 0) return;
    cudaFuncSetAttribute(fast_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         sizeof(workspace));
    fast_kernel<<<dim3((length + QUERIES - 1) / QUERIES, heads), 256, sizeof(workspace)>>>(
        make_tile_map(q, heads, length, 64, QUERIES), make_tile_map(k, heads, length, 64, KEYS),
        make_tile_map(v, heads, length, 64, KEYS), out, length);
}
