// Lab 11: matrix multiplication. Each loaded value is used once, then by a block, then by a thread.

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { WARP = 32, TILE = 32 };

static __host__ __device__ size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

typedef struct {
    size_t row, column;
} place;

/** Where this block's tile of c starts. A grid is at most 65,535 high, so only its x is used. */
static __device__ place tile_corner(size_t n, unsigned height, unsigned width)
{
    const unsigned across = divide_up(n, width);
    return {(size_t)(blockIdx.x / across) * height, (size_t)(blockIdx.x % across) * width};
}

typedef void product_kernel(const float *a, const float *b, float *c, size_t m, size_t n, size_t k);

static void launch_for_each_element(product_kernel *kernel, const float *a, const float *b,
                                    float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    kernel<<<divide_up(m, TILE) * divide_up(n, TILE), dim3(TILE, TILE)>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

//! [part-1]
// ---- 1. One thread for each element of c ----

__global__ void naive_kernel(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    // A warp's lanes differ in j, so they share each element of a and read neighbours in b.
    const place corner = tile_corner(n, TILE, TILE);
    const size_t i = corner.row + threadIdx.y, j = corner.column + threadIdx.x;
    if (i >= m || j >= n) return;
    float sum = 0;
    for (size_t p = 0; p < k; p++) sum += a[i * k + p] * b[p * n + j];
    c[i * n + j] = sum;
}

void matmul_naive(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    launch_for_each_element(naive_kernel, a, b, c, m, n, k);
}
//! [part-1]

//! [part-2]
// ---- 2. Tiles in shared memory ----

__global__ void tiled_kernel(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    __shared__ float a_tile[TILE][TILE], b_tile[TILE][TILE];
    const unsigned x = threadIdx.x, y = threadIdx.y;
    const place corner = tile_corner(n, TILE, TILE);
    const size_t i = corner.row + y, j = corner.column + x;

    float sum = 0;
    for (size_t start = 0; start < k; start += TILE) {
        // A thread outside c still loads for the others. Zeros past the edge add nothing.
        a_tile[y][x] = i < m && start + x < k ? a[i * k + start + x] : 0;
        b_tile[y][x] = start + y < k && j < n ? b[(start + y) * n + j] : 0;
        __syncthreads(); // Each thread reads a whole row and a whole column.
        for (int p = 0; p < TILE; p++) sum += a_tile[y][p] * b_tile[p][x];
        __syncthreads(); // Nobody may replace a tile that others still read.
    }
    if (i < m && j < n) c[i * n + j] = sum;
}

void matmul_tiled(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    launch_for_each_element(tiled_kernel, a, b, c, m, n, k);
}
//! [part-2]

//! [part-3]
// ---- 3. Tiles in registers ----
//
// A block computes HEIGHT x WIDTH elements of c, from slices of a and b that are DEPTH deep. A
// thread holds ROWS x COLUMNS of them, as squares of 4 x 4. A warp's lanes lie 4 down and 8 across,
// and their squares side by side, so that each float4 read from shared memory serves many lanes.

constexpr int DEPTH = 16, ROWS = 8, COLUMNS = 8;
constexpr int LANES_DOWN = 4, LANES_ACROSS = WARP / LANES_DOWN;

struct large_tile {
    static constexpr int HEIGHT = 128, WIDTH = 128, THREADS = 256, BLOCKS_EACH = 2;
};

struct small_tile {
    static constexpr int HEIGHT = 128, WIDTH = 64, THREADS = 128, BLOCKS_EACH = 3;
};

/** a's slice is stored transposed, so that a thread's rows are neighbours too. */
template <typename tile> struct alignas(16) slices {
    float a[DEPTH][tile::HEIGHT + 4]; // The spare words spread the stores over the banks.
    float b[DEPTH][tile::WIDTH];
};

/**
 * A thread's part of one matrix's slices, on its way from global to shared memory. The block covers
 * a slice with runs of RUN floats, row after row. So a thread's runs lie in one column, GAP apart.
 */
template <int HEIGHT, int WIDTH, int THREADS, int RUN> struct cargo {
    static constexpr int GAP = THREADS * RUN / WIDTH, RUNS = HEIGHT / GAP;
    struct alignas(4 * RUN) run {
        float at[RUN];
    };

    const unsigned row = threadIdx.x / (WIDTH / RUN), column = threadIdx.x % (WIDTH / RUN) * RUN;
    const float *first;
    size_t pitch;
    int rows_left, columns_left; // From `first` to the edges of the matrix.
    run held[RUNS];

    __device__ cargo(const float *matrix, size_t rows, size_t columns, place corner)
        : first(matrix), pitch(columns), rows_left(rows), columns_left(columns)
    {
        move(corner.row + row, corner.column + column);
    }

    __device__ void move(size_t down, size_t across)
    {
        first += down * pitch + across;
        rows_left -= down, columns_left -= across;
    }

    /** Zeros past the edge add nothing. If the sizes are `round`, no slice has an edge in it. */
    __device__ void load(bool round)
    {
#pragma unroll
        for (int i = 0; i < RUNS; i++) {
            const bool there = round || (i * GAP < rows_left && columns_left > 0);
            held[i] = there ? *(const run *)(first + i * GAP * pitch) : run{};
        }
    }

    __device__ void store(float (*slice)[WIDTH]) const
    {
#pragma unroll
        for (int i = 0; i < RUNS; i++) *(run *)&slice[row + i * GAP][column] = held[i];
    }

    __device__ void store_transposed(float (*slice)[HEIGHT + 4]) const
    {
#pragma unroll
        for (int i = 0; i < RUNS; i++)
#pragma unroll
            for (int j = 0; j < RUN; j++) slice[column + j][row + i * GAP] = held[i].at[j];
    }
};
//! [part-3]

//! [part-4]
/** Where this thread's row number @p i lies in the block's tile; likewise its column. */
template <typename tile> static __device__ __forceinline__ unsigned my_row(int i)
{
    const unsigned warp = threadIdx.x / WARP / (tile::WIDTH / (LANES_ACROSS * COLUMNS));
    const unsigned lane = threadIdx.x % WARP / LANES_ACROSS;
    return warp * LANES_DOWN * ROWS + (i / 4 * LANES_DOWN + lane) * 4 + i % 4;
}

template <typename tile> static __device__ __forceinline__ unsigned my_column(int j)
{
    const unsigned warp = threadIdx.x / WARP % (tile::WIDTH / (LANES_ACROSS * COLUMNS));
    const unsigned lane = threadIdx.x % LANES_ACROSS;
    return warp * LANES_ACROSS * COLUMNS + (j / 4 * LANES_ACROSS + lane) * 4 + j % 4;
}

/** What a thread needs for one step in depth: a piece of a's column, and one of b's row. */
struct alignas(16) factors {
    float a[ROWS], b[COLUMNS];
};

template <typename tile>
static __device__ __forceinline__ factors read_factors(const slices<tile> *from, int p)
{
    factors read;
#pragma unroll
    for (int i = 0; i < ROWS; i += 4)
        *(float4 *)&read.a[i] = *(const float4 *)&from->a[p][my_row<tile>(i)];
#pragma unroll
    for (int j = 0; j < COLUMNS; j += 4)
        *(float4 *)&read.b[j] = *(const float4 *)&from->b[p][my_column<tile>(j)];
    return read;
}

/** Odd rows go backwards. So each product shares a factor with the last, which the card reuses. */
static __device__ __forceinline__ void add_products(float sums[][COLUMNS], const factors *now)
{
#pragma unroll
    for (int at = 0; at < ROWS * COLUMNS; at++) {
        const int i = at / COLUMNS, j = i % 2 ? COLUMNS - 1 - at % COLUMNS : at % COLUMNS;
        sums[i][j] += now->a[i] * now->b[j];
    }
}

template <typename tile, int RUN, bool round>
static __device__ __forceinline__ void store_sums(const float sums[][COLUMNS], float *c, size_t m,
                                                  size_t n, place corner)
{
#pragma unroll
    for (int i = 0; i < ROWS; i++) {
        const size_t row = corner.row + my_row<tile>(i);
#pragma unroll
        for (int j = 0; j < COLUMNS; j += RUN) {
            const size_t column = corner.column + my_column<tile>(j);
            if (!round && (row >= m || column >= n)) continue;
            if constexpr (RUN == 4)
                *(float4 *)&c[row * n + column] =
                    make_float4(sums[i][j], sums[i][j + 1], sums[i][j + 2], sums[i][j + 3]);
            else
                c[row * n + column] = sums[i][j];
        }
    }
}

/** Tiles go down a band, then across it. So those in work at one time share rows and columns. */
template <typename tile> static __device__ place corner_in_band(size_t m, size_t n)
{
    const unsigned BAND = 8, down = divide_up(m, tile::HEIGHT), across = divide_up(n, tile::WIDTH);
    const unsigned top = blockIdx.x / (BAND * across) * BAND, inside = blockIdx.x % (BAND * across);
    const unsigned height = min(BAND, down - top);
    return {(size_t)(top + inside % height) * tile::HEIGHT,
            (size_t)(inside / height) * tile::WIDTH};
}

// Every load is asked for well before it is needed: the next slices while these are multiplied, and
// the next factors while these are.
template <typename tile, int RUN, bool round>
__global__ void __launch_bounds__(tile::THREADS, tile::BLOCKS_EACH)
    fast_kernel(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    __shared__ slices<tile> buffers[2];
    const place corner = corner_in_band<tile>(m, n);
    cargo<tile::HEIGHT, DEPTH, tile::THREADS, RUN> of_a(a, m, k, {corner.row, 0});
    cargo<DEPTH, tile::WIDTH, tile::THREADS, RUN> of_b(b, k, n, {0, corner.column});
    float sums[ROWS][COLUMNS] = {};

    of_a.load(round), of_b.load(round);
    of_a.store_transposed(buffers[0].a), of_b.store(buffers[0].b);
    __syncthreads(); // Each thread reads what many others loaded.
    factors now = read_factors(&buffers[0], 0);

    for (unsigned left = divide_up(k, DEPTH), turn = 0; left > 0; left--, turn ^= 1) {
        if (left > 1) {
            of_a.move(0, DEPTH), of_b.move(DEPTH, 0);
            of_a.load(round), of_b.load(round);
        }
#pragma unroll
        for (int p = 1; p < DEPTH; p++) {
            const factors soon = read_factors(&buffers[turn], p);
            add_products(sums, &now);
            now = soon;
        }
        // One barrier is enough: the other buffer was last read before the previous one.
        of_a.store_transposed(buffers[turn ^ 1].a), of_b.store(buffers[turn ^ 1].b);
        __syncthreads();
        const factors soon = read_factors(&buffers[turn ^ 1], 0);
        add_products(sums, &now);
        now = soon;
    }
    store_sums<tile, RUN, round>(sums, c, m, n, corner);
}
//! [part-4]

//! [part-5]
template <typename tile> static size_t tile_count(size_t m, size_t n)
{
    return divide_up(m, tile::HEIGHT) * divide_up(n, tile::WIDTH);
}

/** The elements of c that the busiest multiprocessor computes. All the others wait for it. */
template <typename tile> static size_t largest_share(size_t m, size_t n)
{
    int device, processors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
    return divide_up(tile_count<tile>(m, n), processors) * tile::HEIGHT * tile::WIDTH;
}

template <typename tile>
static void launch_tiles(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    const bool round = m % tile::HEIGHT == 0 && n % tile::WIDTH == 0 && k % DEPTH == 0 && k > 0;
    product_kernel *kernel = round ? fast_kernel<tile, 4, true> : fast_kernel<tile, 1, false>;
    kernel<<<tile_count<tile>(m, n), tile::THREADS>>>(a, b, c, m, n, k);
    CUDA_CHECK(cudaGetLastError());
}

void matmul_fast(const float *a, const float *b, float *c, size_t m, size_t n, size_t k)
{
    if (m == 0 || n == 0) return;
    // Small tiles share the work out more evenly, but each element takes a little longer.
    const double SMALL_TILES_COST = 1.07;
    if (SMALL_TILES_COST * largest_share<small_tile>(m, n) < largest_share<large_tile>(m, n))
        launch_tiles<small_tile>(a, b, c, m, n, k);
    else
        launch_tiles<large_tile>(a, b, c, m, n, k);
}
//! [part-5]
