// The dot products are not divided by 8.
// expect: attention_plain: fail correct
// says: give or take 0.00049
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
    return sum;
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
