// The handout's steps, followed plainly.
// expect: hgemm_wmma hgemm_pipelined hgemm_fast: pass
#include <mma.h>

#include "../../common/harness/hopper.cuh"
#include "lab.h"

using namespace nvcuda;

__global__ void wmma_kernel(const __half *a, const __half *bt, float *c, int m, int n, int k)
{
    const int top = (blockIdx.y * 4 + threadIdx.y) * 16, left = blockIdx.x * 16;
    if (top >= m) return;
    wmma::fragment<wmma::matrix_a, 16, 16, 16, __half, wmma::row_major> of_a;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, __half, wmma::col_major> of_b;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0);
    for (int p = 0; p < k; p += 16) {
        wmma::load_matrix_sync(of_a, a + top * k + p, k);
        wmma::load_matrix_sync(of_b, bt + left * k + p, k);
        wmma::mma_sync(sums, of_a, of_b, sums);
    }
    wmma::store_matrix_sync(c + top * n + left, sums, n, wmma::mem_row_major);
}

void hgemm_wmma(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m && n) wmma_kernel<<<dim3(n / 16, (m + 63) / 64), dim3(32, 4)>>>(a, bt, c, m, n, k);
}

enum { TILE = 128, DEPTH = 64 };

__device__ void store_piece(const float sums[4], float *c, int m, int n, int top, int left)
{
    if (top >= m || left >= n) return;
    const int lane = threadIdx.x % 32;
    float *to = c + (top + lane / 4) * n + left + lane % 4 * 2;
    *(float2 *)to = make_float2(sums[0], sums[1]);
    *(float2 *)(to + 8 * n) = make_float2(sums[2], sums[3]);
}

__device__ int swizzled(int row, int column)
{
    return row * DEPTH + (column / 8 ^ row % 8) * 8 + column % 8;
}

__device__ void start_tile(__half *tile, const __half *matrix, int rows, int k, int top, int left)
{
    for (int piece = threadIdx.x; piece < TILE * 8; piece += 256) {
        const int row = piece / 8, column = piece % 8 * 8;
        const bool is_inside = top + row < rows && left + column < k;
        start_copy(tile + swizzled(row, column), matrix + (top + row) * k + left + column,
                   is_inside);
    }
}

__device__ void multiply_tiles(float sums[4][4][4], const __half *a_rows, const __half *bt_rows)
{
    const int lane = threadIdx.x % 32;
    for (int p = 0; p < DEPTH; p += 16) {
        unsigned of_a[4][4], of_bt[2][4];
        for (int i = 0; i < 4; i++)
            load_matrices(of_a[i], a_rows + swizzled(16 * i + lane % 16, p + lane / 16 * 8));
        for (int j = 0; j < 2; j++)
            load_matrices(of_bt[j], bt_rows + swizzled(16 * j + lane % 16, p + lane / 16 * 8));
        for (int i = 0; i < 4; i++)
            for (int j = 0; j < 4; j++)
                warp_multiply(sums[i][j], of_a[i], of_bt[j / 2][j % 2], of_bt[j / 2][j % 2 + 2]);
    }
}

__global__ void pipelined_kernel(const __half *a, const __half *bt, float *c, int m, int n, int k)
{
    extern __shared__ __align__(1024) __half ring[][2][TILE * DEPTH];
    const int top = blockIdx.y * TILE, left = blockIdx.x * TILE, slices = (k + DEPTH - 1) / DEPTH;
    const int down = threadIdx.x / 128 * 64, across = threadIdx.x / 32 % 4 * 32;
    float sums[4][4][4] = {};
    for (int slice = -2; slice < slices; slice++) {
        wait_for_copies<1>();
        __syncthreads();
        if (slice + 2 < slices) {
            start_tile(ring[(slice + 2) % 3][0], a, m, k, top, (slice + 2) * DEPTH);
            start_tile(ring[(slice + 2) % 3][1], bt, n, k, left, (slice + 2) * DEPTH);
        }
        commit_copies();
        if (slice >= 0)
            multiply_tiles(sums, ring[slice % 3][0] + down * DEPTH,
                           ring[slice % 3][1] + across * DEPTH);
    }
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            store_piece(sums[i][j], c, m, n, top + down + 16 * i, left + across + 8 * j);
}

void hgemm_pipelined(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    const int bytes = sizeof(__half[3][2][TILE * DEPTH]);
    cudaFuncSetAttribute(pipelined_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes);
    const dim3 grid((n + TILE - 1) / TILE, (m + TILE - 1) / TILE);
    pipelined_kernel<<<grid, 256, bytes>>>(a, bt, c, m, n, k);
}

enum { WIDTH = 256, STAGES = 4 };

struct workspace {
    __half a[STAGES][TILE][DEPTH], bt[STAGES][WIDTH][DEPTH];
    mbarrier filled[STAGES];
};

__device__ void ask_for(workspace *w, const CUtensorMap *a, const CUtensorMap *bt, unsigned slice)
{
    const int stage = slice % STAGES;
    mbarrier_arrive_expecting(&w->filled[stage], sizeof w->a[0] + sizeof w->bt[0]);
    start_tile_load(w->a[stage], a, {0, blockIdx.y * TILE, slice * DEPTH}, &w->filled[stage]);
    start_tile_load(w->bt[stage], bt, {0, blockIdx.x * WIDTH, slice * DEPTH}, &w->filled[stage]);
}

__device__ void start_slice(float (&sums)[WIDTH / 2], const __half *a_rows, const __half *bt_rows)
{
    begin_products(sums);
    for (int p = 0; p < DEPTH; p += 16)
        group_multiply(sums, describe_factor(a_rows + p), describe_factor(bt_rows + p), true);
    commit_products();
}

__global__ void fast_kernel(const __grid_constant__ CUtensorMap a,
                            const __grid_constant__ CUtensorMap bt, float *c, int m, int n,
                            int slices)
{
    extern __shared__ __align__(TILE_ALIGNMENT) workspace w[];
    if (threadIdx.x == 0) {
        for (int stage = 0; stage < STAGES; stage++) mbarrier_init(&w->filled[stage], 1);
        for (int slice = 0; slice < STAGES - 1 && slice < slices; slice++)
            ask_for(w, &a, &bt, slice);
    }
    __syncthreads();
    float sums[WIDTH / 2] = {};
    for (int slice = 0; slice < slices; slice++) {
        mbarrier_wait(&w->filled[slice % STAGES], slice / STAGES);
        start_slice(sums, w->a[slice % STAGES][threadIdx.x / 128 * 64], w->bt[slice % STAGES][0]);
        const int ahead = slice + STAGES - 1;
        if (threadIdx.x == 0 && ahead < slices) ask_for(w, &a, &bt, ahead);
        __syncwarp();
        finish_products(sums);
        __syncthreads(); // All are done with this stage.
    }
    const int top = blockIdx.y * TILE + threadIdx.x / 32 * 16;
#pragma unroll
    for (int j = 0; j < WIDTH / 8; j++)
        store_piece(&sums[4 * j], c, m, n, top, blockIdx.x * WIDTH + 8 * j);
}

void hgemm_fast(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    if (k == 0) return CUDA_CHECK(cudaMemset(c, 0, m * n * sizeof *c));
    cudaFuncSetAttribute(fast_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                         sizeof(workspace));
    const dim3 grid((n + WIDTH - 1) / WIDTH, (m + TILE - 1) / TILE);
    fast_kernel<<<grid, 256, sizeof(workspace)>>>(make_tile_map(a, 1, m, k, TILE),
                                                  make_tile_map(bt, 1, n, k, WIDTH), c, m, n,
                                                  (k + DEPTH - 1) / DEPTH);
}
