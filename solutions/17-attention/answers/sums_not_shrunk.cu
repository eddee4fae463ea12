// A new peak shrinks the total, and not the sums.
// expect: attention_fused: fail correct
// says: on random values is wrong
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

struct running_row {
    float peak, total, sums[64];
};

__device__ void take_key(running_row *row, float score, const float *value)
{
    if (score > row->peak) {
        const float shrink = expf(row->peak - score);
        row->peak = score;
        row->total *= shrink;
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
