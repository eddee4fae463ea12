// Histograms, and other work that is mostly atomics.
#include "cases.cuh"

__global__ void bins_in_global(const int *x, int *bins)
{
    atomicAdd(&bins[x[thread_index()]], 1);
}

__global__ void bins_in_shared(const int *x, int *bins, int count, int n)
{
    extern __shared__ int own[];
    for (int b = threadIdx.x; b < count; b += blockDim.x) own[b] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&own[x[i]], 1);
    __syncthreads();
    for (int b = threadIdx.x; b < count; b += blockDim.x) atomicAdd(&bins[b], own[b]);
}

__global__ void byte_bins_by_warp(const unsigned *words, int *bins, int n)
{
    __shared__ int own[8][256];
    for (auto &copy : own) copy[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += thread_count())
        for (int shift = 0; shift < 32; shift += 8)
            atomicAdd(&own[threadIdx.x / 32][words[i] >> shift & 255], 1);
    __syncthreads();
    int sum = 0;
    for (auto &copy : own) sum += copy[threadIdx.x];
    atomicAdd(&bins[threadIdx.x], sum);
}

__global__ void bins_in_local(const int *x, int *bins, int n)
{
    int own[32] = {};
    for (int i = thread_index(); i < n; i += thread_count()) own[x[i]]++;
    for (int b = 0; b < 32; b++) {
        const int sum = warp_sum(own[b]);
        if (threadIdx.x % 32 == 0) atomicAdd(&bins[b], sum);
    }
}

__global__ void bin_for_each_thread(const int *x, int *bins, int chunk)
{
    int count = 0;
    for (int i = 0; i < chunk; i++) count += x[blockIdx.x * chunk + i] == threadIdx.x;
    atomicAdd(&bins[threadIdx.x], count);
}

__global__ void bins_by_matching(const int *x, int *bins)
{
    const int v = x[thread_index()];
    const unsigned same = __match_any_sync(ALL_LANES, v);
    if (__ffs(same) - 1 == threadIdx.x % 32) atomicAdd(&bins[v], __popc(same));
}

__global__ void bins_by_runs(const int *x, int *bins, int chunk)
{
    x += thread_index() * chunk;
    for (int i = 0, run = 1; i < chunk; i++, run++)
        if (i == chunk - 1 || x[i + 1] != x[i]) atomicAdd(&bins[x[i]], run), run = 0;
}

template <class T> __global__ void weighted_bins(const int *x, const T *weights, T *bins, int n)
{
    __shared__ T own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (int i = thread_index(); i < n; i += thread_count()) atomicAdd(&own[x[i]], weights[i]);
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void deposit_charge(const float2 *places, float *grid, int side)
{
    const float2 p = places[thread_index()];
    const int cell = (int)(p.y * (side - 1)) * side + (int)(p.x * (side - 1));
    for (int k = 0; k < 4; k++) atomicAdd(&grid[cell + k / 2 * side + k % 2], 0.25f);
}

__global__ void column_totals(const float *x, float *totals, int columns)
{
    atomicAdd(&totals[thread_index() % columns], x[thread_index()]);
}

__global__ void row_totals(const double *x, double *totals, int columns)
{
    atomicAdd(&totals[thread_index() / columns], x[thread_index()]);
}

__global__ void append_matches(const int *x, int *kept, int *count, int limit)
{
    const int v = x[thread_index()];
    if (v < limit) kept[atomicAdd(count, 1)] = v;
}

__global__ void append_by_block(const int *x, int *kept, int *count)
{
    __shared__ int found, first;
    if (threadIdx.x == 0) found = 0;
    __syncthreads();
    const int v = x[thread_index()], place = v % 2 ? atomicAdd(&found, 1) : -1;
    __syncthreads();
    if (threadIdx.x == 0) first = atomicAdd(count, found);
    __syncthreads();
    if (place >= 0) kept[first + place] = v;
}

__global__ void fill_buckets(const int *x, int *counts, int *buckets, int room)
{
    const int bucket = x[thread_index()], place = atomicAdd(&counts[bucket], 1);
    if (place < room) buckets[bucket * room + place] = thread_index();
}

__global__ void insert_keys(int *table, unsigned mask)
{
    const int key = thread_index() + 1;
    for (unsigned slot = mix(key); atomicCAS(&table[slot & mask], 0, key);) slot++;
}

__global__ void multiply_by_swapping(const int *keys, int *products)
{
    int *p = &products[keys[thread_index()]];
    for (int seen = *p, old;
         (old = atomicCAS(p, seen, __float_as_int(__int_as_float(seen) * 0.5f + thread_index()))) !=
         seen;)
        seen = old;
}

__global__ void mark_in_bitmap(const int *x, unsigned *bitmap)
{
    const int v = x[thread_index()];
    atomicOr(&bitmap[v / 32], 1U << v % 32);
}

void cases()
{
    for (int b : {16, 256, 8192, M})
        CASE(bins_in_global, label("bins", b), each(M), ints(M, b), zeros<int>(b));
    for (int b : {2, 256, 8192})
        CASE(bins_in_shared, label("bins", b), {528, 512, 4 * b}, ints(N, b), zeros<int>(b), b, N);
    CASE(bins_in_shared, "one_each", {N / 256, 256, 1024}, ints(N, 256), zeros<int>(256), 256, N);
    CASE(byte_bins_by_warp, "", {1056, 256}, ints<unsigned>(N, 1ULL << 32), zeros<int>(256), N);
    CASE(bins_in_local, "", {512, 256}, ints(N, 32), zeros<int>(32), N);
    CASE(bin_for_each_thread, "", {M / 2048, 128}, ints(M, 128), zeros<int>(128), 2048);
    for (int b : {4, 4096})
        CASE(bins_by_matching, label("bins", b), each(M), ints(M, b), zeros<int>(b));
    CASE(bins_by_runs, "", each(N / 32), made<int>(N, [](int i) { return mix(i / 24) % 1000; }),
         zeros<int>(1000), 32);
    CASE(weighted_bins<float>, "float", {1024, 256}, ints(N, 256), reals(N), zeros(256), N);
    CASE(weighted_bins<double>, "double", {1024, 256}, ints(M, 16), reals<double>(M),
         zeros<double>(256), M);
    for (int s : {64, 2048})
        CASE(deposit_charge, label("side", s), each(M / 2), (float2 *)reals(M), zeros(s * s), s);
    for (int c : {64, 5000})
        CASE(column_totals, label("columns", c), each(N), reals(N), zeros(c), c);
    CASE(row_totals, "", each(M), reals<double>(M), zeros<double>(M / 512), 512);
    for (int p : {1, 50})
        CASE(append_matches, label("percent", p), each(N), ints(N), output<int>(N), zeros<int>(1),
             p);
    CASE(append_by_block, "", each(N, 512), ints(N), output<int>(N), zeros<int>(1));
    for (int b : {512, 65536})
        CASE(fill_buckets, label("buckets", b), each(M), ints(M, b), zeros<int>(b),
             output<int>(2 * M), 2 * M / b);
    CASE(insert_keys, "", each(M), zeros<int>(2 * M), 2 * M - 1);
    CASE(multiply_by_swapping, "", each(M), ints(M, 1 << 18), zeros<int>(1 << 18));
    CASE(mark_in_bitmap, "", each(2 * M), ints(2 * M, N), zeros<unsigned>(N / 32));
}
