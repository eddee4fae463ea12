// Asynchronous copies to shared memory. Each kernel reverses 64 numbers, and checks the result.
#include <assert.h>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_pipeline.h>

#include "scenario.cuh"

#pragma nv_diag_suppress static_var_with_dynamic_init

namespace cg = cooperative_groups;

enum { COUNT = 64 };

__global__ void number(int *w)
{
    w[threadIdx.x] = threadIdx.x + 1;
}

template <auto kernel> void numbered(int *w)
{
    number<<<1, 2 * COUNT>>>(w);
    kernel<<<2, COUNT>>>(w);
}

static __device__ void check(const int *tile, int first = 0)
{
    assert(tile[COUNT - 1 - threadIdx.x] == first + COUNT - (int)threadIdx.x);
}

template <int spared, bool syncs, int half> __global__ void two_groups(int *w)
{
    __shared__ int tiles[2][COUNT];
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&tiles[i][threadIdx.x], &w[i * COUNT + threadIdx.x], sizeof *w);
        __pipeline_commit();
    }
    __pipeline_wait_prior(spared);
    if (syncs) __syncthreads();
    if (threadIdx.x >= 32) check(tiles[half], half * COUNT);
}

// Each thread reads what its neighbour in the warp has copied, and then its own.
template <int rounds_that_sync> __global__ void from_neighbour(int *w)
{
    __shared__ int tiles[2][COUNT];
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&tiles[i][threadIdx.x], &w[threadIdx.x], sizeof *w);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        assert(tiles[i][threadIdx.x] == threadIdx.x + 1);
        if (i) assert(tiles[0][threadIdx.x ^ 2] == (threadIdx.x ^ 2) + 1);
        if (i < rounds_that_sync) __syncwarp();
        assert(tiles[i][threadIdx.x ^ 1] == (threadIdx.x ^ 1) + 1);
    }
}

__global__ void never_committed(int *w)
{
    __shared__ int tile[COUNT];
    __pipeline_memcpy_async(&tile[threadIdx.x], &w[threadIdx.x], sizeof *w);
    __pipeline_wait_prior(0);
    assert(tile[threadIdx.x] > 0);
}

__global__ void overwrites_while_read(int *w)
{
    __shared__ int tile[COUNT];
    for (int i = 0; i < 2; i++) {
        __pipeline_memcpy_async(&tile[threadIdx.x], &w[threadIdx.x], sizeof *w);
        __pipeline_commit();
        __pipeline_wait_prior(0);
        __syncthreads();
        check(tile);
    }
}

__global__ void fills_with_zero(int *w)
{
    __shared__ int4 tile[COUNT];
    __pipeline_memcpy_async(&tile[threadIdx.x], w, sizeof *tile, 12);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    assert(tile[threadIdx.x].x == 1 && tile[threadIdx.x].y == 0 && tile[threadIdx.x].w == 0);
}

__global__ void reads_past_the_end(int *w)
{
    __shared__ int tile[COUNT];
    __pipeline_memcpy_async(&tile[threadIdx.x], &w[4090 + threadIdx.x], sizeof *w);
}

static void copies_unset(int *)
{
    int *unset;
    cudaMalloc(&unset, 2 * COUNT * sizeof *unset);
    two_groups<0, true, 0><<<1, COUNT>>>(unset);
    cudaFree(unset);
}

__global__ void by_group(int *w)
{
    __shared__ int tile[COUNT];
    cg::memcpy_async(cg::this_thread_block(), tile, w, sizeof tile);
    cg::wait(cg::this_thread_block());
    check(tile);
}

template <size_t alignment, bool waits> __global__ void by_barrier(int *w)
{
    __shared__ alignas(16) int tile[COUNT];
    __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
    if (threadIdx.x == 0) init(&barrier, COUNT);
    __syncthreads();
    for (int round = 0; round < 2; round++) {
        cuda::memcpy_async(cg::this_thread_block(), tile, w + round * COUNT,
                           cuda::aligned_size_t<alignment>(sizeof tile), barrier);
        if (waits)
            barrier.arrive_and_wait();
        else
            __syncthreads();
        check(tile, round * COUNT);
        barrier.arrive_and_wait();
    }
}

__global__ void by_pipeline(int *w)
{
    __shared__ int tiles[2][COUNT];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
    for (int round = 0; round < 5; round++) {
        pipeline.producer_acquire();
        cuda::memcpy_async(cg::this_thread_block(), tiles[round % 2], w + round % 2 * COUNT,
                           sizeof tiles[0], pipeline);
        pipeline.producer_commit();
        pipeline.consumer_wait();
        check(tiles[round % 2], round % 2 * COUNT);
        pipeline.consumer_release();
    }
}

// Even threads fill the stages, and odd threads empty them.
template <bool releases_early> __global__ void by_roles(int *w)
{
    __shared__ int tiles[2][COUNT / 2];
    __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
    const int mine = threadIdx.x / 2;
    const auto role =
        threadIdx.x % 2 ? cuda::pipeline_role::consumer : cuda::pipeline_role::producer;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state, role);
    for (int round = 0; round < 5; round++) {
        if (role == cuda::pipeline_role::producer) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&tiles[round % 2][mine], w + round + mine, sizeof *w, pipeline);
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            if (releases_early) pipeline.consumer_release();
            assert(tiles[round % 2][31 - mine] == round + 32 - mine);
            if (!releases_early) pipeline.consumer_release();
        }
    }
}

#define FINE "clean", ""
#define PENDING "error", "may still be filling"

static const scenario ALL[] = {
    {"awaited", numbered<two_groups<0, true, 1>>, FINE},
    {"first_group_awaited", numbered<two_groups<1, true, 0>>, FINE},
    {"second_group_not_awaited", numbered<two_groups<1, true, 1>>, PENDING},
    {"no_barrier_after_wait", numbered<two_groups<0, false, 0>>, "error", "[shared-race]"},
    {"lanes_meet_after_wait", numbered<from_neighbour<2>>, FINE},
    {"lanes_never_meet", numbered<from_neighbour<0>>, "error", "[shared-race]"},
    {"lanes_meet_only_once", numbered<from_neighbour<1>>, "error", "[shared-race]"},
    {"never_committed", numbered<never_committed>, PENDING},
    {"overwrites_while_read", numbered<overwrites_while_read>, "error", "may not have read yet"},
    {"fills_with_zero", numbered<fills_with_zero>, FINE},
    {"reads_past_the_end", numbered<reads_past_the_end>, "error", "[out-of-bounds]"},
    {"copies_unset", copies_unset, "error", "never set"},
    {"by_group", numbered<by_group>, FINE},
    {"by_barrier", numbered<by_barrier<4, true>>, FINE},
    {"by_barrier_not_awaited", numbered<by_barrier<4, false>>, PENDING},
    {"in_bulk", numbered<by_barrier<16, true>>, FINE},
    {"in_bulk_not_awaited", numbered<by_barrier<16, false>>, PENDING},
    {"by_pipeline", numbered<by_pipeline>, FINE},
    {"by_roles", numbered<by_roles<false>>, FINE},
    {"stage_released_early", numbered<by_roles<true>>, "error", "[shared-race]"},
};

int main(int, char **argv)
{
    return run_scenario(ALL, argv[1]);
}
