// Lab 14: radix sort. A filter, a split for each bit, and one sweep for each digit of 8 bits.

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { WARP = 32, BLOCK = 256, WARPS = BLOCK / WARP, KEY_BITS = 32 };

static __device__ size_t global_index(void)
{
    return (size_t)blockIdx.x * blockDim.x + threadIdx.x;
}

static size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

//! [part-1]
// ---- 1. Keeping some elements, in their order ----

/** How many of @p lanes are lower than this one. */
static __device__ unsigned count_lower(unsigned lanes)
{
    return __popc(lanes & ((1u << threadIdx.x % WARP) - 1));
}

/** Adds up the totals that the earlier warps' last lanes hold. The whole block calls this, once. */
template <typename number> static __device__ number earlier_warps(number warp_total)
{
    __shared__ number totals[WARPS];
    const unsigned warp = threadIdx.x / WARP;
    if (threadIdx.x % WARP == WARP - 1) totals[warp] = warp_total;
    __syncthreads(); // Each warp reads the others' totals.
    number sum = 0;
    for (unsigned i = 0; i < WARPS - 1; i++) sum += i < warp ? totals[i] : 0;
    return sum;
}

/** How many threads before this one have a true @p flag. The whole block calls this, once. */
static __device__ unsigned rank_in_block(bool flag)
{
    const unsigned votes = __ballot_sync(~0u, flag);
    return earlier_warps<unsigned>(__popc(votes)) + count_lower(votes);
}

/** The sum of @p value over the threads before this one. The whole block calls this, once. */
template <typename number> static __device__ number sum_before(number value)
{
    number sum = value;
    for (unsigned distance = 1; distance < WARP; distance *= 2) {
        const number earlier = __shfl_up_sync(~0u, sum, distance);
        if (threadIdx.x % WARP >= distance) sum += earlier;
    }
    return earlier_warps(sum) + sum - value;
}

__global__ void scan_each_block(unsigned *counts, size_t n, unsigned *totals)
{
    const size_t i = global_index();
    const unsigned own = i < n ? counts[i] : 0, before = sum_before(own);
    if (i < n) counts[i] = before;
    if (totals && threadIdx.x == BLOCK - 1) totals[blockIdx.x] = before + own;
}

__global__ void add_block_starts(unsigned *counts, size_t n, const unsigned *starts)
{
    const size_t i = global_index();
    if (i < n) counts[i] += starts[blockIdx.x];
}

/** Replaces each count by the sum of those before it. */
static void scan_counts(unsigned *counts, size_t n)
{
    const size_t blocks = divide_up(n, BLOCK);
    if (blocks == 1) {
        scan_each_block<<<1, BLOCK>>>(counts, n, NULL);
        return;
    }
    unsigned *totals;
    CUDA_CHECK(cudaMallocAsync(&totals, blocks * sizeof *totals, 0));
    scan_each_block<<<blocks, BLOCK>>>(counts, n, totals);
    scan_counts(totals, blocks);
    add_block_starts<<<blocks, BLOCK>>>(counts, n, totals);
    CUDA_CHECK(cudaFreeAsync(totals, 0));
}

__global__ void count_positives(const int *x, size_t n, unsigned *counts)
{
    const size_t i = global_index();
    const unsigned count = __syncthreads_count(i < n && x[i] > 0);
    if (threadIdx.x == 0) counts[blockIdx.x] = count;
}

__global__ void store_positives(const int *x, size_t n, const unsigned *starts, int *kept)
{
    const size_t i = global_index();
    const int value = i < n ? x[i] : 0;
    const unsigned rank = rank_in_block(value > 0);
    if (value > 0) kept[starts[blockIdx.x] + rank] = value;
}

size_t compact(const int *x, size_t n, int *kept)
{
    // The extra block counts nothing, so the scan leaves the total in its place.
    const size_t blocks = divide_up(n, BLOCK) + 1;
    unsigned *counts, total;
    CUDA_CHECK(cudaMallocAsync(&counts, blocks * sizeof *counts, 0));
    count_positives<<<blocks, BLOCK>>>(x, n, counts);
    scan_counts(counts, blocks);
    store_positives<<<blocks, BLOCK>>>(x, n, counts, kept);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(&total, &counts[blocks - 1], sizeof total, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFreeAsync(counts, 0));
    return total;
}
//! [part-1]

//! [part-2]
// ---- 2. A split for each bit ----

/** The table has every block's number of zeros, and then every block's number of ones. */
__global__ void count_bits(const unsigned *keys, size_t n, unsigned bit, unsigned *counts)
{
    const size_t i = global_index(), first = i - threadIdx.x;
    const unsigned ones = __syncthreads_count(i < n && keys[i] >> bit & 1);
    if (threadIdx.x > 0) return;
    counts[blockIdx.x] = min(n - first, (size_t)BLOCK) - ones;
    counts[gridDim.x + blockIdx.x] = ones;
}

__global__ void split(const unsigned *from, unsigned *to, size_t n, unsigned bit,
                      const unsigned *starts)
{
    const size_t i = global_index();
    const unsigned key = i < n ? from[i] : 0, side = key >> bit & 1;
    const unsigned ones_before = rank_in_block(side);
    const unsigned rank = side ? ones_before : threadIdx.x - ones_before;
    if (i < n) to[starts[side * gridDim.x + blockIdx.x] + rank] = key;
}

void radix_split(unsigned *keys, unsigned *scratch, size_t n)
{
    if (n == 0) return;
    const size_t blocks = divide_up(n, BLOCK);
    unsigned *counts, *const arrays[] = {keys, scratch};
    CUDA_CHECK(cudaMallocAsync(&counts, 2 * blocks * sizeof *counts, 0));
    // The number of passes is even, so the last one ends in `keys`.
    for (unsigned bit = 0; bit < KEY_BITS; bit++) {
        const unsigned *from = arrays[bit % 2];
        count_bits<<<blocks, BLOCK>>>(from, n, bit, counts);
        scan_counts(counts, 2 * blocks);
        split<<<blocks, BLOCK>>>(from, arrays[1 - bit % 2], n, bit, counts);
    }
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFreeAsync(counts, 0));
}
//! [part-2]

//! [part-3]
// ---- 3. One sweep for each digit ----
//
// Sorting does not change how often a digit occurs, so one kernel counts all four digits at the
// start. In a pass, a block sorts a tile by one digit in shared memory. It looks back, as lab 10's
// scan does, to learn where the earlier tiles' keys of each bin end.

enum { DIGIT_BITS = 8, BINS = 1 << DIGIT_BITS, PASSES = KEY_BITS / DIGIT_BITS };
enum { KEYS_EACH = 36, TILE = BLOCK * KEYS_EACH, BLOCKS_AT_ONCE = 3 };
enum { COUNT_BLOCK = BINS * PASSES, MOST_COUNT_BLOCKS = 264 };
static_assert(BLOCK == 1 << DIGIT_BITS, "Between the steps of a pass, thread t looks after bin t.");

// A tile's note on a bin is 0 until it is posted. It then holds a count, and one of two flags.
typedef unsigned long long note;
static const note OWN_COUNT = 1ULL << 62, COUNT_SO_FAR = 2 * OWN_COUNT;

typedef struct {
    unsigned long long totals[BINS];
    unsigned tickets;
} pass_record;

/** Byte number @p pass of @p key, in one instruction. Each 4 picks a byte of the 0. */
static __device__ unsigned digit_of(unsigned key, unsigned pass)
{
    return __byte_perm(key, 0, 0x4440 + pass);
}

/** Column c counts digit c % PASSES. The lanes use different columns, and so different banks. */
static __device__ void count_key(unsigned counts[BINS][WARP], unsigned key)
{
#pragma unroll
    for (unsigned i = 0; i < PASSES; i++) {
        const unsigned column = (threadIdx.x + i) % WARP;
        atomicAdd(&counts[digit_of(key, column % PASSES)][column], 1);
    }
}

__global__ void __launch_bounds__(COUNT_BLOCK, 2)
    count_digits(const unsigned *keys, size_t n, pass_record records[PASSES])
{
    __shared__ unsigned counts[BINS][WARP];
    for (unsigned bin = threadIdx.x / WARP; bin < BINS; bin += COUNT_BLOCK / WARP)
        counts[bin][threadIdx.x % WARP] = 0;
    __syncthreads(); // Any warp may add to any bin.

    const size_t me = global_index();
#pragma unroll 4
    for (size_t i = me; i < n / 4; i += gridDim.x * COUNT_BLOCK) {
        const uint4 four = __ldg((const uint4 *)keys + i);
        count_key(counts, four.x);
        count_key(counts, four.y);
        count_key(counts, four.z);
        count_key(counts, four.w);
    }
    if (me < n % 4) count_key(counts, keys[n - 1 - me]);
    __syncthreads(); // Each thread now adds up the columns of one bin of one digit.

    const unsigned bin = threadIdx.x / PASSES;
    unsigned total = 0;
    for (unsigned i = 0; i < WARP; i += PASSES) total += counts[bin][(threadIdx.x + i) % WARP];
    if (total) atomicAdd(&records[threadIdx.x % PASSES].totals[bin], total);
}
//! [part-3]

//! [part-4]
/** The lanes that agree with this one on a bit of @p digit: the ballot, or else its opposite. From
 * the same in plain C, the compiler makes more instructions, and the sort takes a tenth longer. */
static __device__ unsigned lanes_with_bit(unsigned digit, unsigned bit)
{
    unsigned lanes;
    asm volatile("{ .reg .pred is_set;"
                 "  setp.ne.u32 is_set, %1, 0;"
                 "  vote.sync.ballot.b32 %0, is_set, -1;"
                 "  @!is_set not.b32 %0, %0; }"
                 : "=r"(lanes)
                 : "r"(digit & 1 << bit));
    return lanes;
}

/** Takes the next place for @p digit. Lanes that share a digit keep their order. */
static __device__ unsigned take_place(unsigned next[BINS], unsigned digit)
{
    // When most lanes differ, eight ballots are quicker than one __match_any_sync().
    unsigned same = ~0u;
#pragma unroll
    for (unsigned bit = 0; bit < DIGIT_BITS; bit++) same &= lanes_with_bit(digit, bit);
    const unsigned place = next[digit] + count_lower(same);
    __syncwarp(); // All of a digit's lanes read its entry before the last of them moves it on.
    if (same >> threadIdx.x % WARP == 1) next[digit] = place + 1;
    __syncwarp(); // The next call reads that.
    return place;
}

typedef struct {
    unsigned sorted[TILE];
    /** A warp's count for each bin; later its next place in `sorted`. */
    unsigned next[WARPS][BINS];
    size_t shift[BINS]; /**< From a key's place in `sorted` to its place in the output. */
    unsigned tile, pass;
} workspace;

/** Turns the warps' counts for this thread's bin into their first places, from @p place on. */
static __device__ void share_out_bin(workspace &shared, unsigned place)
{
    for (unsigned warp = 0; warp < WARPS; warp++) {
        const unsigned count = shared.next[warp][threadIdx.x];
        shared.next[warp][threadIdx.x] = place;
        place += count;
    }
}

/** Stores a warp's keys in `sorted`. The first pass has no order to keep, so an atomic can place
 * the keys of a full tile. */
static __device__ void place_keys(workspace &shared, const unsigned keys[KEYS_EACH], bool is_full)
{
    unsigned *next = shared.next[threadIdx.x / WARP];
    const unsigned pass = shared.pass;
    if (is_full && pass == 0) {
#pragma unroll
        for (int i = 0; i < KEYS_EACH; i++)
            shared.sorted[atomicAdd(&next[digit_of(keys[i], pass)], 1)] = keys[i];
    } else {
#pragma unroll
        for (int i = 0; i < KEYS_EACH; i++)
            shared.sorted[take_place(next, digit_of(keys[i], pass))] = keys[i];
    }
}

/** Adds up one bin's notes, backwards from @p tile, until one covers all the tiles before it. */
static __device__ size_t look_back(const volatile note *notes, size_t tile)
{
    size_t count = 0;
    for (note seen = 0; seen < COUNT_SO_FAR; count += seen % OWN_COUNT) {
        tile--;
        while ((seen = notes[tile * BINS]) == 0) continue;
    }
    return count;
}
//! [part-4]

//! [part-5]
/** Each warp loads its own stretch of a tile of @p count keys, and counts its digits. A short tile
 * is filled up with the largest key, which stays at the end and is never stored. */
static __device__ void load_and_count(workspace &shared, const unsigned *tile, unsigned count,
                                      unsigned pass, unsigned keys[KEYS_EACH])
{
    const unsigned warp = threadIdx.x / WARP, first = warp * WARP * KEYS_EACH + threadIdx.x % WARP;
    const int left = count - first;
    tile += first;
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++) keys[i] = i * WARP < left ? tile[i * WARP] : ~0u;
#pragma unroll
    for (int i = 0; i < KEYS_EACH; i++) atomicAdd(&shared.next[warp][digit_of(keys[i], pass)], 1);
}

/** Neighbouring threads store neighbouring keys, which mostly go to neighbouring places. */
static __device__ void store_tile(const workspace &shared, unsigned count, unsigned *to)
{
#pragma unroll
    for (unsigned i = 0, place = threadIdx.x; i < KEYS_EACH; i++, place += BLOCK) {
        const unsigned key = shared.sorted[place];
        const size_t goal = shared.shift[digit_of(key, shared.pass)] + place;
        if (place < count) to[goal] = key;
    }
}

__global__ void __launch_bounds__(BLOCK, BLOCKS_AT_ONCE)
    sweep(const unsigned *from, unsigned *to, size_t n, unsigned pass, pass_record *record,
          volatile note *notes)
{
    __shared__ workspace shared;
    const unsigned bin = threadIdx.x;
    if (threadIdx.x == 0) {
        shared.tile = atomicAdd(&record->tickets, 1);
        // If the later steps saw the parameter, the compiler would keep each digit in a register.
        shared.pass = pass;
    }
    for (unsigned warp = 0; warp < WARPS; warp++) shared.next[warp][bin] = 0;
    __syncthreads(); // Every thread needs the ticket, and its warp's empty bins.

    const size_t tile = shared.tile;
    const unsigned count = min(n - tile * TILE, (size_t)TILE);
    unsigned keys[KEYS_EACH], in_bin = 0;
    load_and_count(shared, from + tile * TILE, count, pass, keys);
    __syncthreads(); // A bin's thread reads every warp's count.

    for (unsigned warp = 0; warp < WARPS; warp++) in_bin += shared.next[warp][bin];
    if (tile > 0) notes[tile * BINS + bin] = OWN_COUNT + in_bin;
    const unsigned bin_start = sum_before(in_bin);
    share_out_bin(shared, bin_start);
    __syncthreads(); // A warp reads its first place in every bin.

    place_keys(shared, keys, count == TILE);
    const size_t before = tile > 0 ? look_back(notes + bin, tile) : sum_before(record->totals[bin]);
    notes[tile * BINS + bin] = COUNT_SO_FAR + before + in_bin;
    shared.shift[bin] = before - bin_start;
    __syncthreads(); // Any thread may store any warp's keys, of any bin.

    store_tile(shared, count, to);
}

void radix_fast(unsigned *keys, unsigned *scratch, size_t n)
{
    if (n == 0) return;
    const size_t tiles = divide_up(n, TILE), note_bytes = tiles * BINS * sizeof(note);
    const size_t bytes = note_bytes + PASSES * sizeof(pass_record);
    note *notes;
    CUDA_CHECK(cudaMallocAsync(&notes, bytes, 0));
    CUDA_CHECK(cudaMemsetAsync(notes, 0, bytes));
    pass_record *records = (pass_record *)(notes + tiles * BINS);
    count_digits<<<min(tiles, (size_t)MOST_COUNT_BLOCKS), COUNT_BLOCK>>>(keys, n, records);

    unsigned *const arrays[] = {keys, scratch};
    for (unsigned pass = 0; pass < PASSES; pass++) {
        if (pass > 0) CUDA_CHECK(cudaMemsetAsync(notes, 0, note_bytes));
        sweep<<<tiles, BLOCK>>>(arrays[pass % 2], arrays[1 - pass % 2], n, pass, &records[pass],
                                notes);
    }
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaFreeAsync(notes, 0));
}
//! [part-5]
