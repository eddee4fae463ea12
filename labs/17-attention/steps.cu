// Tries each helper of lab17.cu alone: build/bin/warpsim labs/17-attention/steps.cu

#ifndef ANSWER // -DANSWER='"other.cu"' tries another file.
#define ANSWER "lab17.cu"
#endif
#include ANSWER

#include "../../common/harness/steps.cuh"

namespace steps
{

enum { ROWS = 16 };

const double rounding = 1e-4;

__managed__ __align__(16) __half head[2 * ROWS * WIDTH];

/** The later a tile, the higher its dot products in odd rows, and the lower in even ones. */
__host__ __device__ float dot_at(int tile, int row, int column)
{
    return (row * 37 + column * 11 + row * column) % 131 - 2000 + (row % 2 ? 9 : -9) * tile;
}

// The block's second warp calls the helpers, so its lanes are not its threadIdx.x.
__device__ int row_of(int i)
{
    return threadIdx.x % WARP / 4 + i / 2 % 2 * 8;
}

__device__ int column_of(int i)
{
    return i / 4 * 8 + threadIdx.x % 4 * 2 + i % 2;
}

template <int count> __device__ void fill(float (&mine)[count], int tile)
{
    for (int i = 0; i < count; i++) mine[i] = dot_at(tile, row_of(i), column_of(i));
}

template <int count> __device__ void show(const float (&mine)[count])
{
    for (int i = 0; i < count; i++) seen[row_of(i) * 2 * count + column_of(i)] = mine[i];
}

__global__ void try_score_of(void)
{
    __align__(16) float query[WIDTH], key[WIDTH];
    for (int d = 0; d < WIDTH; d++) query[d] = 2, key[d] = d + 1;
    seen[0] = score_of(query, key);
}

//! [the-table]
__global__ void try_take_key(void)
{
    const float scores[] = {1, 0, 3};
    running_row row = {-INFINITY, 0, {}};
    for (int j = 0; j < 3; j++) {
        __align__(16) float value[WIDTH];
        for (int d = 0; d < WIDTH; d++) value[d] = 10 * (j + 1) + d;
        take_key(&row, scores[j], value);
    }
    for (int d = 0; d < WIDTH; d++) seen[d] = row.sums[d] / row.total;
}
//! [the-table]

__global__ void try_hide_keys(int count)
{
    if (threadIdx.x < WARP) return;
    float dots[KEYS / 2];
    fill(dots, 0);
    hide_keys(dots, count);
    show(dots);
}

/** After two tiles, it shows the weights, or else each row's peak, shrink and whole total. */
__global__ void try_weigh_keys(bool shows_weights)
{
    if (threadIdx.x < WARP) return;
    float dots[KEYS / 2];
    running_pair rows = {{-INFINITY, -INFINITY}, {}, {}};
    for (int tile = 0; tile < 2; tile++) {
        fill(dots, tile);
        weigh_keys(dots, &rows);
    }
    if (shows_weights) return show(dots);
    for (int r = 0; r < 2; r++) {
        float total = rows.total[r], *three = &seen[3 * row_of(2 * r)];
        for (int far = 1; far <= 2; far++) total += __shfl_xor_sync(~0U, total, far);
        if (threadIdx.x % 4 == 0)
            three[0] = rows.peak[r], three[1] = rows.shrink[r], three[2] = total;
    }
}

__global__ void try_prepare_product(bool shows_pairs)
{
    if (threadIdx.x < WARP) return;
    float weights[KEYS / 2], sums[WIDTH / 2];
    unsigned pairs[KEYS / 4] = {};
    fill(weights, 0);
    fill(sums, 0);
    const running_pair rows = {{}, {}, {(float)row_of(0), (float)row_of(2)}};
    prepare_product(pairs, sums, weights, &rows);
    if (!shows_pairs) return show(sums);
    for (int i = 0; i < KEYS / 2; i++) weights[i] = __ushort_as_half(pairs[i / 2] >> i % 2 * 16);
    show(weights);
}

__global__ void try_store_rows(int length)
{
    if (threadIdx.x < WARP) return;
    float sums[WIDTH / 2];
    fill(sums, 0);
    const float part = 1 + threadIdx.x % 4 * 2; // The four parts add up to 16.
    const running_pair rows = {{}, {part, 2 * part}, {}};
    store_rows(sums, &rows, head, ROWS, length);
}

double peak_after(int tiles, int row)
{
    double peak = -INFINITY;
    for (int j = 0; j < tiles * KEYS; j++) peak = fmax(peak, dot_at(j / KEYS, row, j % KEYS));
    return peak;
}

double last_weight(int row, int column)
{
    return exp((dot_at(1, row, column) - peak_after(2, row)) / 8);
}

double peak_shrink_or_total(int row, int which)
{
    const double peak = peak_after(2, row);
    double total = 0;
    for (int j = 0; j < 2 * KEYS; j++) total += exp((dot_at(j / KEYS, row, j % KEYS) - peak) / 8);
    return which == 0 ? peak : which == 1 ? exp((peak_after(1, row) - peak) / 8) : total;
}

void check_store_rows(void)
{
    enum { LENGTH = ROWS + 11 };
    for (__half &each : head) each = (float)UNTOUCHED;
    try_store_rows<<<1, 2 * WARP>>>(LENGTH);
    CUDA_CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 2 * ROWS * WIDTH; i++) seen[i] = head[i];
    expect(
        "store_rows", 2 * ROWS, WIDTH,
        [](int i, int j) {
            if (i < ROWS || i >= LENGTH) return (float)UNTOUCHED;
            return (float)(__half)(dot_at(0, i - ROWS, j) / (i - ROWS < 8 ? 16.0F : 32.0F));
        },
        rounding);
}

void try_helpers(void)
{
    try_score_of<<<1, 1>>>();
    expect("score_of", 1, 1, [](int, int) { return 520; });

    try_take_key<<<1, 1>>>();
    expect(
        "take_key", 1, WIDTH, [](int, int d) { return 27.2959 + d; }, rounding);

    try_hide_keys<<<1, 2 * WARP>>>(3);
    expect("hide_keys", ROWS, KEYS,
           [](int i, int j) { return j < 3 ? dot_at(0, i, j) : -INFINITY; });

    try_weigh_keys<<<1, 2 * WARP>>>(false);
    expect("weigh_keys, each row's peak, shrink and total", ROWS, 3, peak_shrink_or_total,
           rounding);
    try_weigh_keys<<<1, 2 * WARP>>>(true);
    expect("weigh_keys, the weights", ROWS, KEYS, last_weight, rounding);

    try_prepare_product<<<1, 2 * WARP>>>(false);
    expect("prepare_product, the sums", ROWS, WIDTH,
           [](int i, int j) { return dot_at(0, i, j) * (float)i; });
    try_prepare_product<<<1, 2 * WARP>>>(true);
    expect("prepare_product, the pairs", ROWS, KEYS, [](int i, int j) { return dot_at(0, i, j); });

    check_store_rows();
}

} // namespace steps
