// Locks, flags and tickets, with each of their fences present, missing or too narrow.
#include "scenario.cuh"

enum fence { NONE, BLOCK, DEVICE };
enum { LOCK, DATA, NEXT, OUT, FLAGS = 64, PARTS = 128 };

static __device__ void put(fence which)
{
    if (which == BLOCK) __threadfence_block();
    if (which == DEVICE) __threadfence();
}

// The first thread runs first in the simulator, so its missing fence never shows in the result.
template <fence first_entry, fence entry, fence leaving, typename word = int>
__global__ void locked(int *w)
{
    if (threadIdx.x % 32) return;
    while (atomicCAS(&w[LOCK], 0, 1)) continue;
    put(blockIdx.x + threadIdx.x == 0 ? first_entry : entry); // NOLINT(bugprone-branch-clone)
    *(word *)&w[DATA] = 1 + blockIdx.x + threadIdx.x;
    put(leaving);
    atomicExch(&w[LOCK], 0);
}

__global__ void locked_by_exchange(int *w)
{
    while (atomicExch(&w[LOCK], 1)) continue;
    __threadfence();
    w[DATA] += 1;
    __threadfence();
    *(volatile int *)&w[LOCK] = 0;
}

template <fence entry> __global__ void locked_for_the_block(int *w)
{
    if (threadIdx.x == 0) {
        while (atomicCAS(&w[LOCK], 0, 1)) continue;
        put(entry);
    }
    __syncthreads();
    w[PARTS + threadIdx.x] += 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) atomicExch(&w[LOCK], 0);
}

template <fence entry> __global__ void ticket_lock(int *w)
{
    const int mine = atomicAdd(&w[NEXT], 1);
    while (*(volatile int *)&w[LOCK] != mine) continue;
    put(entry);
    w[DATA] += 1;
    __threadfence();
    *(volatile int *)&w[LOCK] = mine + 1;
}

__global__ void write_after_unlocking(int *w)
{
    volatile int *data = &w[DATA];
    while (atomicCAS(&w[LOCK], 0, 1)) continue;
    __threadfence();
    w[PARTS + blockIdx.x] = *data;
    __threadfence();
    atomicExch(&w[LOCK], 0);
    if (blockIdx.x == 0) *data = 5;
}

template <fence writer, fence reader, typename word = int> __global__ void message(int *w)
{
    if (blockIdx.x + threadIdx.x == 0) {
        *(word *)&w[DATA] = 42;
        put(writer);
        atomicExch(&w[LOCK], 1);
    } else if (threadIdx.x % 32 == 0) {
        while (!atomicAdd(&w[LOCK], 0)) continue;
        put(reader);
        w[PARTS + 2 * blockIdx.x + threadIdx.x / 32] = *(word *)&w[DATA];
    }
}

// A wide fence also passes on what a narrow one has told its thread.
__global__ void relay(int *w)
{
    const int place = 2 * blockIdx.x + threadIdx.x / 32;
    if (threadIdx.x % 32) return;
    volatile int *turn = &w[NEXT];
    while (*turn != place) continue;
    put(place % 2 ? BLOCK : DEVICE);
    w[DATA] += 1;
    put(place % 2 ? DEVICE : BLOCK);
    *turn = place + 1;
}

template <fence reader> __global__ void last_warp_adds(int *w)
{
    int ticket = 0;
    if (threadIdx.x == 0) {
        w[PARTS + blockIdx.x] = 1;
        __threadfence();
        ticket = atomicAdd(&w[NEXT], 1);
    }
    if (__shfl_sync(~0u, ticket, 0) != (int)gridDim.x - 1) return;
    put(reader);
    atomicAdd(&w[OUT], w[PARTS + threadIdx.x]);
}

// A loop of atomicCAS() is no lock, although the partial sum is written while it seems to be held.
__global__ void maximum_then_last_block(int *w)
{
    for (int seen = w[DATA], old = -1; old != seen;)
        old = seen, seen = atomicCAS(&w[DATA], old, max(old, (int)blockIdx.x + 1));
    w[PARTS + blockIdx.x] = 1;
    __threadfence();
    if (atomicAdd(&w[NEXT], 1) != (int)gridDim.x - 1) return;
    __threadfence();
    w[OUT] = w[PARTS] + w[PARTS + 1];
}

template <bool by_ticket> __global__ void chain(int *w)
{
    const int tile = by_ticket ? atomicAdd(&w[NEXT], 1) : (int)blockIdx.x;
    volatile int *sums = &w[FLAGS];
    int before = 0;
    while (tile > 0 && (before = sums[tile - 1]) == 0) continue;
    sums[tile] = before + 1;
}

// The state and the sum share a word, so no fence is needed. One loop both waits and moves on.
__global__ void look_back(int *w)
{
    enum { OWN = 1 << 16, ALL_BEFORE = 2 << 16 };
    volatile int *states = &w[FLAGS];
    const int tile = atomicAdd(&w[NEXT], 1);
    states[tile] = OWN | 1;
    int before = 0;
    for (int other = tile - 1; other >= 0;) {
        const int state = states[other];
        if (state < OWN) continue;
        before += state % OWN;
        if (state >= ALL_BEFORE) break;
        other--;
    }
    states[tile] = ALL_BEFORE | (before + 1);
}

// A sum that may end the loop is still data, and no flag.
__global__ void look_back_with_no_fence(int *w)
{
    volatile int *flags = &w[FLAGS], *sums = &w[PARTS];
    const int tile = atomicAdd(&w[NEXT], 1);
    int before = 0;
    for (int other = tile - 1; other >= 0 && before < 1000; other--) {
        while (!flags[other]) continue;
        before += sums[other];
    }
    sums[tile] = before + 1;
    flags[tile] = 1;
}

__global__ void turns_by_block_index(int *w)
{
    while (atomicAdd(&w[NEXT], 0) != (int)blockIdx.x) continue;
    atomicAdd(&w[NEXT], 1);
}

template <int narrow_blocks> __global__ void count(int *w)
{
    if ((int)blockIdx.x < narrow_blocks)
        atomicAdd_block(&w[DATA], 1);
    else
        atomicAdd(&w[DATA], 1);
}

#define FINE "clean", ""
#define TAKEN "error", "taken with no fence"
#define GIVEN "error", "given back with no fence"
#define UNORDERED "error", "global memory"
#define UNFENCED "warning", "no fence of its own"
#define ORDERED "warning", "may not have started"

static const scenario ALL[] = {
    {"lock", launch<locked<DEVICE, DEVICE, DEVICE>, 3, 64>, FINE},
    {"lock_in_block", launch<locked<BLOCK, BLOCK, BLOCK>, 1, 64>, FINE},
    {"lock_no_entry", launch<locked<NONE, NONE, DEVICE>, 2, 1>, TAKEN},
    {"lock_first_no_entry", launch<locked<NONE, DEVICE, DEVICE, volatile int>, 2, 1>, TAKEN},
    {"lock_in_block_no_entry", launch<locked<NONE, BLOCK, BLOCK, volatile int>, 1, 64>, TAKEN},
    {"lock_narrow_entry", launch<locked<BLOCK, DEVICE, DEVICE, volatile int>, 2, 1>, TAKEN},
    {"lock_no_exit", launch<locked<DEVICE, DEVICE, NONE, volatile int>, 2, 1>, GIVEN},
    {"lock_narrow_exit", launch<locked<DEVICE, DEVICE, BLOCK>, 2, 1>, GIVEN},
    {"lock_by_exchange", launch<locked_by_exchange, 3, 40>, FINE},
    {"lock_for_block", launch<locked_for_the_block<DEVICE>, 3, 64>, FINE},
    {"lock_for_block_no_entry", launch<locked_for_the_block<NONE>, 2, 64>, TAKEN},
    {"ticket_lock", launch<ticket_lock<DEVICE>, 4, 1>, FINE},
    {"ticket_lock_no_entry", launch<ticket_lock<NONE>, 4, 1>, "error", "in turn"},
    {"write_after_unlocking", launch<write_after_unlocking, 2, 1>, UNORDERED},
    {"message", launch<message<DEVICE, DEVICE>, 2, 64>, FINE},
    {"message_in_block", launch<message<BLOCK, BLOCK>, 1, 64>, FINE},
    {"message_volatile", launch<message<DEVICE, NONE, volatile int>, 2, 64>, FINE},
    {"message_no_reader_fence", launch<message<DEVICE, NONE>, 2, 1>, UNFENCED},
    {"message_narrow_reader", launch<message<DEVICE, BLOCK>, 2, 1>, UNFENCED},
    {"message_narrow_writer", launch<message<BLOCK, DEVICE, volatile int>, 2, 1>, UNORDERED},
    {"relay", launch<relay, 2, 64>, ORDERED},
    {"last_warp", launch<last_warp_adds<DEVICE>, 32, 32>, FINE},
    {"last_warp_no_fence", launch<last_warp_adds<NONE>, 32, 32>, UNFENCED},
    {"maximum_then_last_block", launch<maximum_then_last_block, 4, 1>, FINE},
    {"chain_by_ticket", launch<chain<true>, 4, 1>, FINE},
    {"chain_by_block_index", launch<chain<false>, 4, 1>, ORDERED},
    {"look_back", launch<look_back, 4, 1>, FINE},
    {"look_back_with_no_fence", launch<look_back_with_no_fence, 4, 1>, UNORDERED},
    {"turns_by_block_index", launch<turns_by_block_index, 4, 1>, ORDERED},
    {"narrow_atomic_in_block", launch<count<1>, 1, 64>, FINE},
    {"narrow_atomics", launch<count<2>, 2, 1>, "error", "only within a block"},
    {"narrow_and_wide_atomics", launch<count<1>, 2, 64>, "error", "only within a block"},
};

int main(int, char **argv)
{
    return run_scenario(ALL, argv[1]);
}
