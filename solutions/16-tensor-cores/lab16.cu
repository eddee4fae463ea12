// Lab 16: a half-precision product on the tensor cores, in three ways.

#include <mma.h>

#include "../../common/harness/hopper.cuh"
#include "lab.h"

using namespace nvcuda;

//! [part-1]
// ---- 1. A warp for each square, with wmma ----

// A block of THREADS makes TILE rows of c. It walks along a and bt in slices of DEPTH columns.
enum { WARP = 32, THREADS = 256, TILE = 128, DEPTH = 64 };

// One instruction multiplies STEP columns.
enum { STEP = 16, WARPS = THREADS / WARP };

static __host__ __device__ size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

__global__ void wmma_kernel(const __half *a, const __half *bt, float *c, size_t m, size_t n,
                            size_t k)
{
    const size_t square = (size_t)blockIdx.x * WARPS + threadIdx.x / WARP;
    const size_t top = square / (n / STEP) * STEP, left = square % (n / STEP) * STEP;
    if (top >= m) return; // The whole warp leaves, or none of it.

    wmma::fragment<wmma::matrix_a, STEP, STEP, STEP, __half, wmma::row_major> of_a;
    wmma::fragment<wmma::matrix_b, STEP, STEP, STEP, __half, wmma::col_major> of_b;
    wmma::fragment<wmma::accumulator, STEP, STEP, STEP, float> sums;
    wmma::fill_fragment(sums, 0);
    for (size_t p = 0; p < k; p += STEP) {
        wmma::load_matrix_sync(of_a, &a[top * k + p], k);
        wmma::load_matrix_sync(of_b, &bt[left * k + p], k);
        wmma::mma_sync(sums, of_a, of_b, sums);
    }
    wmma::store_matrix_sync(&c[top * n + left], sums, n, wmma::mem_row_major);
}

void hgemm_wmma(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    wmma_kernel<<<divide_up(m / STEP * (n / STEP), WARPS), THREADS>>>(a, bt, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-1]

//! [part-2]
// ---- 2. A pipeline of swizzled tiles ----

enum { PART = 8, PARTS = DEPTH / PART }; // A part of a row is 16 bytes.

/** Where an element lies in a swizzled tile, in halves. */
__device__ unsigned swizzled(unsigned row, unsigned column)
{
    return row * DEPTH + (column ^ row % PARTS * PART);
}

/** The block starts to copy TILE by DEPTH of a matrix, with zeros for what lies outside it. */
__device__ void start_tile(__half *tile, const __half *matrix, unsigned rows, unsigned k,
                           unsigned top, unsigned left)
{
    const unsigned column = threadIdx.x % PARTS * PART;
#pragma unroll
    for (unsigned first = 0; first < TILE; first += THREADS / PARTS) {
        const unsigned row = first + threadIdx.x / PARTS;
        start_copy(&tile[swizzled(row, column)], &matrix[(size_t)(top + row) * k + left + column],
                   top + row < rows && left + column < k);
    }
}

/** A warp adds the product of 64 rows of a's tile and 32 rows of bt's to its sums. */
__device__ void multiply_tiles(float sums[4][4][4], const __half *a_rows, const __half *bt_rows)
{
    // The four matrices of a square are its upper left, lower left, upper right and lower right.
    const unsigned row = threadIdx.x % STEP, right = threadIdx.x % WARP / STEP * PART;
#pragma unroll
    for (unsigned p = 0; p < DEPTH; p += STEP) {
        const unsigned mine = swizzled(row, p + right);
        unsigned of_a[4], of_bt[2][4];
        for (int j = 0; j < 2; j++) load_matrices(of_bt[j], &bt_rows[j * STEP * DEPTH + mine]);
        for (int i = 0; i < 4; i++) {
            load_matrices(of_a, &a_rows[i * STEP * DEPTH + mine]);
            for (int j = 0; j < 4; j++)
                warp_multiply(sums[i][j], of_a, of_bt[j / 2][j % 2], of_bt[j / 2][j % 2 + 2]);
        }
    }
}

/** Stores a warp's piece of 16 by 8 sums. It lies wholly inside c, or wholly outside. */
__device__ void store_piece(const float sums[4], float *c, unsigned m, unsigned n, unsigned top,
                            unsigned left)
{
    if (top >= m || left >= n) return;
    const unsigned lane = threadIdx.x % WARP;
    float *upper = &c[(size_t)(top + lane / 4) * n + left + lane % 4 * 2];
    *(float2 *)upper = make_float2(sums[0], sums[1]);
    *(float2 *)&upper[(size_t)8 * n] = make_float2(sums[2], sums[3]);
}
//! [part-2]

//! [part-3]
enum { PIPELINE = 3 };

typedef struct {
    __half a[TILE * DEPTH], bt[TILE * DEPTH];
} square_slice;

__global__ void __launch_bounds__(THREADS, 2)
    pipelined_kernel(const __half *a, const __half *bt, float *c, unsigned m, unsigned n,
                     unsigned k)
{
    extern __shared__ __align__(TILE_ALIGNMENT) square_slice ring[];
    const unsigned top = blockIdx.y * TILE, left = blockIdx.x * TILE;
    const unsigned warp = threadIdx.x / WARP, down = warp / 4 * 64, across = warp % 4 * 32;
    const int slices = divide_up(k, DEPTH);
    float sums[4][4][4] = {};

    // The first rounds only start copies, and the last ones commit empty batches.
    for (int slice = 1 - PIPELINE; slice < slices; slice++) {
        wait_for_copies<PIPELINE - 2>();
        __syncthreads(); // All of this slice is here, and all are done with the one before it.
        const unsigned ahead = slice + PIPELINE - 1;
        if (ahead * DEPTH < k) {
            start_tile(ring[ahead % PIPELINE].a, a, m, k, top, ahead * DEPTH);
            start_tile(ring[ahead % PIPELINE].bt, bt, n, k, left, ahead * DEPTH);
        }
        commit_copies();
        if (slice < 0) continue;
        const square_slice *now = &ring[slice % PIPELINE];
        multiply_tiles(sums, &now->a[down * DEPTH], &now->bt[across * DEPTH]);
    }
#pragma unroll
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            store_piece(sums[i][j], c, m, n, top + down + 16 * i, left + across + 8 * j);
}

void hgemm_pipelined(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    const size_t bytes = PIPELINE * sizeof(square_slice);
    CUDA_CHECK(
        cudaFuncSetAttribute(pipelined_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
    const dim3 grid(divide_up(n, TILE), divide_up(m, TILE));
    pipelined_kernel<<<grid, THREADS, bytes>>>(a, bt, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-3]

//! [part-4]
// ---- 3. The copy engine, and wgmma ----
//
// One block stays on each multiprocessor, and takes one tile of c after another. An extra warp asks
// the copy engine for slices, some stages ahead, and two groups multiply them. The blocks of a
// cluster have tiles one under another, so each loads a share of bt's slice for all of them.
enum { GROUP_WARPS = 4, GROUP_ROWS = 64, WIDTH = 256, STAGES = 4, CLUSTER = 2 };
enum { BAND = 8 }; // The rows of tiles that are in work together: see place_of().
// Each warp fills one tray with sums while the copy engine empties another.
enum { TRAYS = 2, TRAY_ROWS = 16, TRAY_COLUMNS = TILE_ROW_BYTES / sizeof(float) };

typedef struct {
    __half a[TILE][DEPTH], bt[WIDTH][DEPTH];
} wide_slice;

/** Some of one warp's sums, on its way to c. */
typedef float tray[TRAY_ROWS][TRAY_COLUMNS];

typedef struct {
    wide_slice stages[STAGES];
    tray trays[WARPS][TRAYS];
    mbarrier filled[STAGES], emptied[STAGES];
} workspace;

/** The size of the product: in the tiles of a whole cluster, and in slices. */
typedef struct {
    unsigned down, across, deep;
} extent;

/** Tiles go down a band, then across it. So those in work at one time share rows in L2. */
static __device__ tile_place place_of(extent size, unsigned tile)
{
    const unsigned top = tile / (BAND * size.across) * BAND, inside = tile % (BAND * size.across);
    const unsigned height = min(BAND, size.down - top);
    const unsigned row = ((top + inside % height) * CLUSTER + blockIdx.x % CLUSTER) * TILE;
    return {0, row, inside / height * WIDTH};
}

static __device__ void load_slices(workspace *shared, const CUtensorMap *a, const CUtensorMap *bt,
                                   extent size)
{
    const unsigned my_share = blockIdx.x % CLUSTER * (WIDTH / CLUSTER);
    unsigned turn = 0; // It goes on from tile to tile, as the barriers' phases do.
    for (unsigned tile = blockIdx.x / CLUSTER; tile < size.down * size.across;
         tile += gridDim.x / CLUSTER) {
        const tile_place at = place_of(size, tile);
        for (unsigned slice = 0; slice < size.deep; slice++, turn++) {
            wide_slice *to = &shared->stages[turn % STAGES];
            mbarrier *filled = &shared->filled[turn % STAGES];
            if (turn >= STAGES) mbarrier_wait(&shared->emptied[turn % STAGES], turn / STAGES - 1);
            mbarrier_arrive_expecting(filled, sizeof *to);
            start_tile_load(to->a, a, {0, at.row, slice * DEPTH}, filled);
            start_tile_broadcast(to->bt[my_share], bt, {0, at.column + my_share, slice * DEPTH},
                                 filled, CLUSTER);
        }
    }
}
//! [part-4]

//! [part-5]
/** A group starts the product of 64 rows of a's tile and all of bt's, as one batch. */
__device__ void start_slice(float (&sums)[128], const __half *a_rows, const __half *bt_rows,
                            bool adds)
{
    const uint64_t a = describe_factor(a_rows), bt = describe_factor(bt_rows);
    begin_products(sums);
#pragma unroll
    for (int i = 0; i < DEPTH / STEP; i++)
        group_multiply(sums, a + i * NEXT_16_COLUMNS, bt + i * NEXT_16_COLUMNS, adds || i > 0);
    commit_products();
}

/** Tells each block of the cluster that this warp is done with the slice of turn @p turn. */
static __device__ void release(workspace *shared, unsigned turn)
{
    const unsigned lane = threadIdx.x % WARP;
    if (lane < CLUSTER) mbarrier_arrive_in_block(&shared->emptied[turn % STAGES], lane);
}

/** Hands a warp's 16 rows to the copy engine, one swizzled tray at a time. */
static __device__ __forceinline__ void store_sums(const float (&sums)[WIDTH / 2], tray *trays,
                                                  const CUtensorMap *c, tile_place at)
{
    const unsigned lane = threadIdx.x % WARP, row = lane / 4;
#pragma unroll
    for (unsigned trip = 0; trip < WIDTH / TRAY_COLUMNS; trip++) {
        tray &to = trays[trip % TRAYS];
        if (lane == 0) wait_for_tile_stores<TRAYS - 1>();
        __syncwarp(); // The tray is free.
#pragma unroll
        for (unsigned j = 0; j < TRAY_COLUMNS / 8; j++) {
            const float *four = &sums[trip * TRAY_COLUMNS / 2 + 4 * j];
            const unsigned column = (8 * j + lane % 4 * 2) ^ (4 * row);
            *(float2 *)&to[row][column] = make_float2(four[0], four[1]);
            *(float2 *)&to[row + 8][column] = make_float2(four[2], four[3]);
        }
        publish_stores();
        __syncwarp(); // The tray is full.
        if (lane == 0) start_tile_store(c, {0, at.row, at.column + trip * TRAY_COLUMNS}, to);
    }
}

static __device__ __forceinline__ void multiply_slices(workspace *shared, const CUtensorMap *c,
                                                       extent size)
{
    // The shuffle tells the compiler that all lanes agree, so it works out addresses only once.
    const unsigned warp = __shfl_sync(~0u, threadIdx.x / WARP, 0);
    float sums[WIDTH / 2] = {};
    unsigned turn = 0;
    for (unsigned tile = blockIdx.x / CLUSTER; tile < size.down * size.across;
         tile += gridDim.x / CLUSTER) {
        for (unsigned slice = 0; slice < size.deep; slice++, turn++) {
            const wide_slice *now = &shared->stages[turn % STAGES];
            mbarrier_wait(&shared->filled[turn % STAGES], turn / STAGES);
            start_slice(sums, now->a[warp / GROUP_WARPS * GROUP_ROWS], now->bt[0], slice > 0);
            // Wait only for the slice before this one, so that the tensor cores always have work.
            wait_for_products<1>();
            if (slice > 0) release(shared, turn - 1);
        }
        finish_products(sums);
        release(shared, turn - 1);
        const tile_place at = place_of(size, tile);
        store_sums(sums, shared->trays[warp], c, {0, at.row + warp * TRAY_ROWS, at.column});
    }
    wait_for_tile_stores<0>();
}
//! [part-5]

//! [part-6]
__global__ void __cluster_dims__(CLUSTER) __launch_bounds__(THREADS + WARP, 1)
    fast_kernel(const __grid_constant__ CUtensorMap a, const __grid_constant__ CUtensorMap bt,
                const __grid_constant__ CUtensorMap c, extent size)
{
    extern __shared__ __align__(TILE_ALIGNMENT) workspace shared[];
    if (threadIdx.x < STAGES) {
        mbarrier_init(&shared->filled[threadIdx.x], 1);
        mbarrier_init(&shared->emptied[threadIdx.x], CLUSTER * WARPS);
    }
    sync_cluster(); // Blocks use each other's barriers.

    if (threadIdx.x < THREADS)
        multiply_slices(shared, &c, size);
    else if (threadIdx.x == THREADS)
        load_slices(shared, &a, &bt, size);
    sync_cluster(); // A block must stay while another may still arrive at its barriers.
}

void hgemm_fast(const __half *a, const __half *bt, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    if (k == 0) return CUDA_CHECK(cudaMemsetAsync(c, 0, m * n * sizeof *c));
    int device, processors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
    const extent size = {(unsigned)divide_up(m, CLUSTER * TILE), (unsigned)divide_up(n, WIDTH),
                         (unsigned)divide_up(k, DEPTH)};
    const unsigned clusters = min(size.down * size.across, (unsigned)processors / CLUSTER);
    CUDA_CHECK(cudaFuncSetAttribute(fast_kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    sizeof(workspace)));
    fast_kernel<<<clusters * CLUSTER, THREADS + WARP, sizeof(workspace)>>>(
        make_tile_map(a, 1, m, k, TILE), make_tile_map(bt, 1, n, k, WIDTH / CLUSTER),
        make_tile_map(c, 1, m, n, TRAY_ROWS), size);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-6]
