// Threads that miss a barrier and exit. To go around it is an error; to return early, a warning.
#include "scenario.cuh"

#define LEAVE_IF(condition) \
    if (condition) return

template <bool unrolled> static __device__ void add_halves(int *w)
{
    const unsigned t = threadIdx.x;
    for (unsigned half = unrolled ? 32 : blockDim.x / 2; half > 0; half /= 2) {
        if (t < half) { // A comment may say return.
            w[t] += w[t + half];
            __syncthreads();
        }
    }
}

template <bool unrolled> __global__ void inside_if(int *w)
{
    add_halves<unrolled>(w);
}

__global__ void inside_bounds_check(int *w)
{
    if (threadIdx.x < 40) {
        w[threadIdx.x] = 1;
        __syncthreads();
        w[64 + threadIdx.x] = w[39 - threadIdx.x];
    }
}

__global__ void in_uneven_loop(int *w)
{
    for (unsigned i = threadIdx.x; i < 100; i += blockDim.x) {
        w[i] += 1;
        __syncthreads();
    }
}

__global__ void after_a_return_and_a_barrier(int *w)
{
    if (w[100] > 0) return;
    __syncthreads();
    if (threadIdx.x < 8) __syncthreads();
}

__global__ void returns_in_loop(int *w)
{
    const unsigned t = threadIdx.x;
    for (unsigned half = 32; half > 0; half /= 2) {
        if (t >= half) return;
        w[t] += w[t + half];
        __syncthreads();
    }
}

// nvcc joins the two stores, so the spare threads do run code that lies after the barrier.
__global__ void stores_and_returns(int *w)
{
    if (threadIdx.x >= 40) {
        w[threadIdx.x] = 0;
        return;
    }
    __syncthreads();
    w[threadIdx.x] = w[100];
}

__global__ void returns_before_a_condition(int *w)
{
    const int wanted = w[100];
    if (threadIdx.x >= 40) return;
    if (wanted == 0) __syncthreads();
}

static __device__ int first_warp_only(const int *w)
{
    if (threadIdx.x >= 32) return 0;
    __syncthreads();
    return w[1];
}

__global__ void returns_from_a_function(int *w)
{
    const int value = first_warp_only(w);
    if (threadIdx.x == 0) w[0] = value;
}

__global__ void returns_in_a_macro(int *w)
{
    if (w[100] == 0) {
        LEAVE_IF(threadIdx.x >= 40);
        __syncthreads();
    }
}

// In these three, nvcc sends the spare threads from the first condition straight to the exit.
__global__ void returns_after_a_loop(int *w)
{
    const unsigned n = w[100] + 40;
    for (unsigned i = threadIdx.x; i < n; i += blockDim.x) w[i] = 1;
    if (threadIdx.x >= n) return;
    __syncthreads();
    w[200 + threadIdx.x] = w[0];
}

static __device__ void fetch(int *w, bool *is_spare)
{
    if (threadIdx.x >= 40) {
        w[threadIdx.x] = 2;
        *is_spare = true;
    }
}

static __device__ void wait_and_store(int *w)
{
    __syncthreads();
    w[200 + threadIdx.x] = 1;
}

__global__ void returns_on_a_flag(int *w)
{
    bool is_spare = false;
    fetch(w, &is_spare);
    if (is_spare) return;
    wait_and_store(w);
}

__global__ void returns_in_the_next_round(int *w)
{
    for (bool is_done = false;;) {
        if (is_done) return;
        __syncthreads();
        if (atomicAdd(&w[threadIdx.x], 1) == (int)threadIdx.x / 32) {
            w[200 + threadIdx.x] = 1;
            is_done = true;
        }
    }
}

__global__ void called_inside_if(int *w)
{
    if (threadIdx.x < 40) wait_and_store(w);
}

__global__ void after_a_return_of_whole_blocks(int *w)
{
    if (blockIdx.x > 5) return;
    w[threadIdx.x] = 3;
    if (threadIdx.x < 40) wait_and_store(w);
}

__global__ void after_continue(int *w)
{
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        if (threadIdx.x >= half) continue;
        w[threadIdx.x] += w[threadIdx.x + half];
        __syncthreads();
    }
}

__global__ void in_uneven_do_loop(int *w)
{
    unsigned i = threadIdx.x;
    do {
        w[i] = 1;
        __syncthreads();
    } while ((i += blockDim.x) < w[600] + 100u);
}

__global__ void whole_block_skips(int *w)
{
    if (blockIdx.x == 0) {
        w[threadIdx.x] = 1;
        __syncthreads();
    }
}

#define AROUND "error", "only some threads of the block enter"
#define EARLY "warning", "exit without reaching"

static const scenario ALL[] = {
    {"inside_if", launch<inside_if<false>, 1, 64>, AROUND},
    {"inside_if_unrolled", launch<inside_if<true>, 1, 64>, AROUND},
    {"inside_bounds_check", launch<inside_bounds_check, 1, 64>, AROUND},
    {"in_uneven_loop", launch<in_uneven_loop, 1, 64>, AROUND},
    {"after_a_return_and_a_barrier", launch<after_a_return_and_a_barrier, 1, 64>, AROUND},
    {"returns_in_loop", launch<returns_in_loop, 1, 64>, EARLY},
    {"stores_and_returns", launch<stores_and_returns, 1, 64>, EARLY},
    {"returns_before_a_condition", launch<returns_before_a_condition, 1, 64>, EARLY},
    {"returns_from_a_function", launch<returns_from_a_function, 1, 64>, EARLY},
    {"returns_in_a_macro", launch<returns_in_a_macro, 1, 64>, EARLY},
    {"returns_after_a_loop", launch<returns_after_a_loop, 1, 64>, EARLY},
    {"returns_on_a_flag", launch<returns_on_a_flag, 1, 64>, EARLY},
    {"returns_in_the_next_round", launch<returns_in_the_next_round, 1, 64>, EARLY},
    {"called_inside_if", launch<called_inside_if, 1, 64>, AROUND},
    {"after_a_return_of_whole_blocks", launch<after_a_return_of_whole_blocks, 1, 64>, AROUND},
    {"after_continue", launch<after_continue, 1, 64>, AROUND},
    {"in_uneven_do_loop", launch<in_uneven_do_loop, 1, 64>, AROUND},
    {"whole_block_skips", launch<whole_block_skips, 2, 64>, "clean", ""},
};

int main(int, char **argv)
{
    return run_scenario(ALL, argv[1]);
}
