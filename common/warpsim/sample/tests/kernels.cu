// Kernels for sampler_test.c. `x` holds small random numbers, `y` has room for as many, and `state`
// starts as zeros. A kernel that needs its absent blocks sets state[DONE] when all has gone well.
#define KERNEL(name) extern "C" __global__ void name(const int *x, int *y, unsigned *state, int n)

enum { DONE, COUNTER, FLAGS, TILE = 8 };

static __device__ int first_index(void)
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

static __device__ int grid_threads(void)
{
    return gridDim.x * blockDim.x;
}

KERNEL(one_each)
{
    if (first_index() < n) y[first_index()] = x[first_index()];
}

KERNEL(striding)
{
    for (int i = first_index(); i < n; i += grid_threads()) y[i] = x[i];
}

// Every block makes as many rounds, so the array ends in the middle of one block's loop.
template <bool in_step> static __device__ void copy_share(const int *x, int *y, int n)
{
    const int rounds = n / grid_threads() + 1;
    for (int round = 0; round < rounds; round++) {
        const int i = (blockIdx.x * rounds + round) * blockDim.x + threadIdx.x;
        if (i < n) y[i] = x[i];
        if (in_step) __syncthreads();
    }
}

KERNEL(share_of_block)
{
    copy_share<false>(x, y, n);
}

KERNEL(share_of_block_in_step)
{
    copy_share<true>(x, y, n);
}

KERNEL(share_with_clamped_index)
{
    const int rounds = n / grid_threads() + 1;
    for (int round = 0; round < rounds; round++) {
        const int i = min((int)((blockIdx.x * rounds + round) * blockDim.x + threadIdx.x), n - 1);
        y[i] = x[i];
    }
}

KERNEL(share_of_thread)
{
    const int rounds = n / grid_threads() + 1;
#pragma unroll 1
    for (int round = 0; round < rounds; round++) {
        const int i = first_index() * rounds + round;
        if (i < n) y[i] = x[i];
    }
}

KERNEL(striding_down)
{
    for (long long i = n - 1 - first_index(); i >= 0; i -= grid_threads()) y[i] = x[i];
}

KERNEL(stretches_by_pointer)
{
    const int each = n / grid_threads() + 1;
    const int *end = x + min(n, (first_index() + 1) * each);
    for (const int *at = x + min(n, first_index() * each); at != end; at++) y[at - x] = *at;
}

KERNEL(branching_on_data)
{
    for (int i = first_index(); i < n; i += grid_threads())
        if (x[i] == 0) y[i] = x[n - 1 - i] / (i + 1);
}

KERNEL(unequal_lanes)
{
    int sum = 0;
    for (int i = 0; i < n / 64 * (int)(threadIdx.x % 3 + 1); i++) sum += x[i];
    y[first_index()] = sum;
}

KERNEL(tiles_between_barriers)
{
    __shared__ int tiles[2][64];
    int sum = 0;
    for (int k = 0, side = 0; k + 64 <= n; k += 64, side ^= 1) {
        tiles[side][threadIdx.x] = x[k + threadIdx.x];
        __syncthreads();
        for (int i = 0; i < TILE; i++) sum += tiles[side][(threadIdx.x + i) % 64];
    }
    y[first_index()] = sum;
}

KERNEL(triangle)
{
    int sum = 0;
    for (int row = 0; row < n / 256; row++)
        for (int column = 0; column < row; column++) sum += x[column] ^ row;
    y[first_index()] = sum;
}

// As in a merge, the data decides which cursor moves.
KERNEL(two_cursors)
{
    int left = 0, right = 0, out = 0;
    while (left < n / 2 && right < n / 2) y[out++] = x[left + right] < 2 ? left++ : right++;
    while (left < n / 2) y[out++] = left++;
    while (right < n / 2) y[out++] = right++;
}

KERNEL(queue)
{
    __shared__ int tile;
    for (;;) {
        if (threadIdx.x == 0) tile = atomicAdd(&state[COUNTER], 1);
        __syncthreads();
        const int i = tile * blockDim.x + threadIdx.x;
        if (tile * blockDim.x >= n) return;
        if (i < n) y[i] = x[i];
        __syncthreads();
    }
}

// Data ends this loop, so none of it can be skipped.
KERNEL(search)
{
    int i = 0;
    while (i < n && x[i] >= 0) i++;
    y[0] = i;
}

KERNEL(last_block_finishes)
{
    if (threadIdx.x > 0) return;
    if (atomicInc(&state[COUNTER], gridDim.x) == gridDim.x - 1) state[DONE]++;
}

static __device__ void pass_on(volatile unsigned *state, unsigned place)
{
    while (place > 0 && !state[FLAGS + place - 1]) {
    }
    state[FLAGS + place] = 1;
    if (place == gridDim.x - 1) state[DONE] = 1;
}

KERNEL(chain_by_number)
{
    if (threadIdx.x == 0) pass_on(state, blockIdx.x);
}

KERNEL(chain_by_ticket)
{
    if (threadIdx.x == 0) pass_on(state, atomicAdd(&state[COUNTER], 1));
}

KERNEL(taking_turns)
{
    if (threadIdx.x > 0) return;
    while (atomicAdd(&state[COUNTER], 0) != blockIdx.x) {
    }
    atomicAdd(&state[COUNTER], 1);
}

// The first block adds what makes the top bit flip, as cooperative groups do.
KERNEL(barriers_across_the_grid)
{
    for (int round = 0; round < 3; round++) {
        __syncthreads();
        if (threadIdx.x > 0) continue;
        const unsigned step = blockIdx.x == 0 ? 0x80000000 - (gridDim.x - 1) : 1;
        const unsigned old = atomicAdd(&state[COUNTER], step);
        while (!((old ^ *(volatile unsigned *)&state[COUNTER]) >> 31)) {
        }
    }
    if (first_index() == 0) state[DONE] = 1;
}

KERNEL(wild)
{
    y[(x[0] + 1LL) << 30] = 1;
}

// The next two read the table that this one makes, with a word for each block.
KERNEL(makes_table)
{
    if (threadIdx.x == 0) state[blockIdx.x] = blockIdx.x * blockDim.x;
}

KERNEL(adds_from_table)
{
    __shared__ int carry;
    if (threadIdx.x == 0) carry = state[blockIdx.x];
    __syncthreads();
    y[first_index()] = x[first_index()] + carry;
}

KERNEL(starts_from_table)
{
    __shared__ int start;
    if (threadIdx.x == 0) start = state[blockIdx.x];
    __syncthreads();
    y[first_index()] = x[start + threadIdx.x];
}

// Its table has entries where the blocks of starts_from_table do not look first.
KERNEL(makes_table_askew)
{
    const int entries = 4 * blockDim.x, first = blockIdx.x * entries + threadIdx.x;
    const int shift = blockIdx.x == 0 || blockIdx.x == gridDim.x - 1 ? 0 : entries * 3;
    for (int i = first; i < first + entries; i += blockDim.x) y[(i + shift) % n] = 0;
}

KERNEL(starts_from_y)
{
    state[FLAGS + y[blockIdx.x]] = x[first_index() % n];
}

KERNEL(adds_where_table_says)
{
    atomicAdd(&y[state[blockIdx.x]], 1);
}

KERNEL(adds_table_to_first)
{
    atomicAdd(&y[0], state[blockIdx.x]);
}

KERNEL(reads_some_of_table)
{
    y[threadIdx.x] = state[threadIdx.x];
}

KERNEL(reads_piece_of_table)
{
    y[threadIdx.x] = state[n + threadIdx.x];
}

KERNEL(reads_all_of_table)
{
    for (int i = threadIdx.x; i < n / blockDim.x; i += blockDim.x) y[i] = state[i];
}

KERNEL(row_by_float)
{
    if (first_index() < n) y[first_index()] = x[(int)((float)first_index() / 1000)];
}

// A histogram is in `state`, and the bytes of `x` are counted.
static __device__ int my_byte(const int *x)
{
    return x[first_index()] >> 8 & 0xff;
}

KERNEL(counts_in_words)
{
    atomicAdd(&state[my_byte(x)], 1);
}

KERNEL(counts_equal_lanes_once)
{
    const unsigned alike = __match_any_sync(~0u, my_byte(x));
    if (threadIdx.x % 32 == __ffs(alike) - 1) atomicAdd(&state[my_byte(x)], __popc(alike));
}

KERNEL(counts_runs)
{
    const unsigned char *bytes = (const unsigned char *)x;
    int run = 1;
    for (int i = 1; i < n; i++) run = bytes[i] == bytes[i - 1] ? run + 1 : 1;
    atomicAdd(&state[bytes[n - 1]], run);
}

KERNEL(counts_staged_bytes)
{
    __shared__ unsigned char tile[1024];
    tile[threadIdx.x] = my_byte(x);
    __syncthreads();
    atomicAdd(&state[tile[threadIdx.x ^ 1]], 1);
}

KERNEL(counts_in_shared_bytes)
{
    __shared__ unsigned char counts[256][32];
    counts[my_byte(x)][threadIdx.x]++;
    atomicAdd(&state[n], counts[n][threadIdx.x]);
}

KERNEL(counts_in_bytes)
{
    ((unsigned char *)state)[my_byte(x) * 32 + threadIdx.x]++;
}

KERNEL(counts_in_halves_of_words)
{
    atomicAdd(&state[my_byte(x) / 2], 1u << my_byte(x) % 2 * 16);
}

KERNEL(counts_in_floats)
{
    atomicAdd((float *)&state[my_byte(x)], 1.0f);
}
