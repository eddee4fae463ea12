// Sorting, merging and selection.
#include "cases.cuh"

__device__ void order(int &first, int &second, bool rising = true)
{
    const int a = first, b = second;
    if ((a > b) == rising) first = b, second = a;
}

__device__ int count_below(const int *sorted, int n, int key)
{
    int low = 0;
    while (low < n) {
        const int middle = (low + n) / 2;
        if (sorted[middle] < key)
            low = middle + 1;
        else
            n = middle;
    }
    return low;
}

__global__ void bitonic_in_shared(int *x)
{
    __shared__ int tile[1024];
    const unsigned t = threadIdx.x;
    tile[t] = x[thread_index()];
    for (unsigned size = 2; size <= blockDim.x; size *= 2)
        for (unsigned gap = size / 2; gap > 0; gap /= 2) {
            __syncthreads();
            if (!(t & gap)) order(tile[t], tile[t + gap], !(t & size));
        }
    __syncthreads();
    x[thread_index()] = tile[t];
}

__global__ void bitonic_by_shuffles(int *x)
{
    const int lane = threadIdx.x % 32;
    int v = x[thread_index()];
    for (int size = 2; size <= 32; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) {
            const int other = __shfl_xor_sync(ALL_LANES, v, gap);
            v = !(lane & gap) == !(lane & size) ? min(v, other) : max(v, other);
        }
    x[thread_index()] = v;
}

__global__ void bitonic_step(int *x, int size, int gap)
{
    const int i = thread_index();
    if (!(i & gap)) order(x[i], x[i + gap], !(i & size));
}

void bitonic_by_launches(int *x, int n)
{
    for (int size = 2; size <= n; size *= 2)
        for (int gap = size / 2; gap > 0; gap /= 2) launch(bitonic_step, each(n), x, size, gap);
}

__global__ void odd_even_sort(int *x)
{
    __shared__ int tile[128];
    const int t = threadIdx.x;
    x += blockIdx.x * 128;
    tile[t] = x[t], tile[t + 64] = x[t + 64];
    for (int phase = 0; phase < 128; phase++) {
        __syncthreads();
        const int i = 2 * t + phase % 2;
        if (i < 127) order(tile[i], tile[i + 1]);
    }
    __syncthreads();
    x[t] = tile[t], x[t + 64] = tile[t + 64];
}

__global__ void rank_sort(const int *x, int *y, int n)
{
    const int i = thread_index(), v = x[i];
    int rank = 0;
    for (int k = 0; k < n; k++) rank += x[k] < v || (x[k] == v && k < i);
    y[rank] = v;
}

__global__ void insertion_sort_in_local(int *x)
{
    int own[32];
    for (int k = 0; k < 32; k++) {
        const int v = x[k * thread_count() + thread_index()];
        int place = k;
        for (; place > 0 && own[place - 1] > v; place--) own[place] = own[place - 1];
        own[place] = v;
    }
    for (int k = 0; k < 32; k++) x[k * thread_count() + thread_index()] = own[k];
}

__global__ void bubble_sort_in_global(int *x, int length)
{
    x += thread_index() * length;
    for (int end = length - 1; end > 0; end--)
        for (int k = 0; k < end; k++) order(x[k], x[k + 1]);
}

__global__ void top_eight(const int *x, int *tops, int n)
{
    int best[8] = {};
    for (int i = thread_index(); i < n; i += thread_count()) {
        int v = x[i];
        if (v > best[7])
            for (int &kept : best) order(v, kept);
    }
    for (int k = 0; k < 8; k++) tops[k * thread_count() + thread_index()] = best[k];
}

__global__ void merge_by_rank(const int *x, int *y, int run)
{
    const int i = thread_index(), own = i / run, v = x[i];
    y[own / 2 * 2 * run + i % run + count_below(x + (own ^ 1) * run, run, v + own % 2)] = v;
}

__global__ void merge_along_path(const int *a, int *y, int n, int each)
{
    const int *b = a + n, first = thread_index() * each;
    int i = max(0, first - n);
    for (int high = min(first, n); i < high;) {
        const int middle = (i + high) / 2;
        if (a[middle] <= b[first - 1 - middle])
            i = middle + 1;
        else
            high = middle;
    }
    for (int k = first, j = first - i; k < first + each; k++)
        y[k] = j == n || (i < n && a[i] <= b[j]) ? a[i++] : b[j++];
}

__global__ void split_by_bits(unsigned *x, int bits)
{
    __shared__ unsigned tile[256], ones[8];
    const unsigned t = threadIdx.x;
    unsigned v = x[thread_index()];
    for (int bit = 0; bit < bits; bit++) {
        const unsigned set = v >> bit & 1, votes = __ballot_sync(ALL_LANES, set);
        if (t % 32 == 0) ones[t / 32] = __popc(votes);
        __syncthreads();
        unsigned before = __popc(votes & ((1U << t % 32) - 1)), all = 0;
        for (unsigned w = 0; w < 8; w++) all += ones[w], before += w < t / 32 ? ones[w] : 0;
        tile[set ? 256 - all + before : t - before] = v;
        __syncthreads();
        v = tile[t];
    }
    x[thread_index()] = v;
}

/// Each block moves its keys to its own places in each digit's part of the output.
__global__ void scatter_by_digit(const int *x, int *y, int digits, int room)
{
    __shared__ int counts[256];
    counts[threadIdx.x] = 0;
    __syncthreads();
    for (int k = threadIdx.x; k < 4096; k += 256) {
        const int v = x[blockIdx.x * 4096 + k], digit = v & (digits - 1),
                  place = atomicAdd(&counts[digit], 1);
        if (place < room) y[(digit * gridDim.x + blockIdx.x) * room + place] = v;
    }
}

int *sorted_runs(int n, int run)
{
    return made<int>(n, [=](int i) { return i % run * 16 + mix(i) % 16; });
}

void cases()
{
    for (int b : {128, 1024}) CASE(bitonic_in_shared, label("block", b), each(M, b), ints(M, N));
    CASE(bitonic_by_shuffles, "", each(N), ints(N, N));
    for (int n : {1 << 14, 1 << 20}) JOB(bitonic_by_launches, label("n", n), ints(n, N), n);
    CASE(odd_even_sort, "", each(M / 4, 64), ints(M / 2, N));
    CASE(rank_sort, "", each(16384, 128), ints(16384, N), output<int>(16384), 16384);
    CASE(insertion_sort_in_local, "", each(M / 32, 128), ints(M, N));
    CASE(bubble_sort_in_global, "", each(M / 16), ints(M, N), 16);
    CASE(top_eight, "", {512, 256}, ints(N, N), output<int>(M), N);
    for (int run : {256, M / 2})
        CASE(merge_by_rank, label("run", run), each(M), sorted_runs(M, run), output<int>(M), run);
    for (int e : {8, 128})
        CASE(merge_along_path, label("each", e), each(2 * M / e), sorted_runs(2 * M, M),
             output<int>(2 * M), M, e);
    CASE(split_by_bits, "", each(M), ints<unsigned>(M, N), 8);
    for (int d : {16, 256})
        CASE(scatter_by_digit, label("digits", d), each(N / 16), ints(N, N), output<int>(2 * N), d,
             8192 / d);
}
