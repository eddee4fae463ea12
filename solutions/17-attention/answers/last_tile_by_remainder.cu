// The last tile's size is a remainder, which is 0 when the keys fill their tiles.
// expect: attention_fused: fail correct
// says: length = 128
#include <math.h>

#include "lab.h"

enum { TILE = 128 };

__global__ void by_warps(const float2 *q, const float2 *k, const float2 *v, float2 *out, int length)
{
    const int mine = blockIdx.x * 32 + threadIdx.x, head = blockIdx.x / length * length;
    const int tiles = (length + TILE - 1) / TILE;
    float peak = -INFINITY, total = 0;
    float2 sums = {};
    for (int tile = 0; tile < tiles; tile++)
        for (int j = 0; j < (tile < tiles - 1 ? TILE : length % TILE); j++) {
            const int at = (head + tile * TILE + j) * 32 + threadIdx.x;
            float score = (q[mine].x * k[at].x + q[mine].y * k[at].y) / 8;
            for (int bit = 16; bit > 0; bit /= 2) score += __shfl_xor_sync(~0u, score, bit);
            const float shrink = expf(peak - fmaxf(peak, score));
            peak = fmaxf(peak, score);
            const float weight = expf(score - peak);
            total = total * shrink + weight;
            sums = {sums.x * shrink + weight * v[at].x, sums.y * shrink + weight * v[at].y};
        }
    out[mine] = {sums.x / total, sums.y / total};
}

void attention_fused(const float *q, const float *k, const float *v, float *out, size_t heads,
                     size_t length)
{
    if (heads && length)
        by_warps<<<heads * length, 32>>>((const float2 *)q, (const float2 *)k, (const float2 *)v,
                                         (float2 *)out, length);
}
