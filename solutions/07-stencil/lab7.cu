// Lab 7: a stencil with a halo. In a shared tile, in chunks, and in registers.

#include "../../common/harness/cuda_check.h"
#include "lab.h"

enum { BLOCK = 256, WARP = 32 };

static size_t divide_up(size_t count, size_t group)
{
    return (count + group - 1) / group;
}

/** The sum of each lane's @p value, in every lane. */
static __device__ float warp_sum(float value)
{
    for (int bit = WARP / 2; bit > 0; bit /= 2) value += __shfl_xor_sync(~0u, value, bit);
    return value;
}

/** Adds every thread's @p share to *energy, with one atomic. The whole block calls this once. */
static __device__ void add_to_energy(float share, double *energy)
{
    __shared__ float warp_sums[WARP];
    const unsigned t = threadIdx.x;
    share = warp_sum(share);
    if (t % WARP == 0) warp_sums[t / WARP] = share;
    __syncthreads(); // The first warp reads what every warp wrote.
    if (t >= WARP) return;
    share = warp_sum(t < blockDim.x / WARP ? warp_sums[t] : 0);
    if (t == 0) atomicAdd(energy, (double)share);
}

//! [part-1]
// ---- 1. A shared tile with a halo ----

__global__ void stencil_kernel(float *x, const float *y, size_t n, double *energy)
{
    // tile[1 + t] is thread t's element. The two ends are the halo: the next blocks' elements.
    __shared__ float tile[1 + BLOCK + 1];
    const unsigned t = threadIdx.x;
    const size_t i = (size_t)blockIdx.x * BLOCK + t;
    if (i < n) tile[1 + t] = y[i];
    if (t == 0 && i > 0) tile[0] = y[i - 1];
    if (t == BLOCK - 1 && i + 1 < n) tile[1 + BLOCK] = y[i + 1];
    __syncthreads(); // Each thread reads its neighbours' slots.

    float square = 0;
    if (i > 0 && i + 1 < n) {
        x[i] += (tile[t] + tile[t + 2]) / 2;
        square = tile[1 + t] * tile[1 + t];
    }
    add_to_energy(square, energy);
}

void stencil_step(float *x, const float *y, size_t n, double *energy)
{
    CUDA_CHECK(cudaMemsetAsync(energy, 0, sizeof *energy));
    if (n < 3) return;
    stencil_kernel<<<divide_up(n, BLOCK), BLOCK>>>(x, y, n, energy);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-1]

//! [part-2]
// ---- 2. Larger than the card ----

typedef struct {
    float *x, *y;
    double *energy;
} device_chunk;

/** One step on @p count host elements. The first and the last are only its halo. */
static double step_chunk(float *x, const float *y, size_t count, device_chunk device)
{
    CUDA_CHECK(cudaMemcpy(device.x, x, count * sizeof *x, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(device.y, y, count * sizeof *y, cudaMemcpyHostToDevice));
    stencil_step(device.x, device.y, count, device.energy);
    CUDA_CHECK(cudaMemcpy(x + 1, device.x + 1, (count - 2) * sizeof *x, cudaMemcpyDeviceToHost));
    double energy;
    CUDA_CHECK(cudaMemcpy(&energy, device.energy, sizeof energy, cudaMemcpyDeviceToHost));
    return energy;
}

double stencil_streamed(float *x, const float *y, size_t n, size_t device_bytes)
{
    if (n < 3) return 0;
    const size_t capacity = min(n, (device_bytes - sizeof(double)) / (2 * sizeof(float)));
    device_chunk device;
    CUDA_CHECK(cudaMalloc(&device.x, capacity * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&device.y, capacity * sizeof(float)));
    CUDA_CHECK(cudaMalloc(&device.energy, sizeof(double)));

    // Chunks overlap by two, so that each one's halo is inside its neighbour:
    //     chunk 0   h 1 2 3 h
    //     chunk 1         h 4 5 6 h
    double energy = 0;
    for (size_t first = 0; first + 2 < n; first += capacity - 2)
        energy += step_chunk(x + first, y + first, min(capacity, n - first), device);

    CUDA_CHECK(cudaFree(device.x));
    CUDA_CHECK(cudaFree(device.y));
    CUDA_CHECK(cudaFree(device.energy));
    return energy;
}
//! [part-2]

//! [clearing]
// ---- 3a. An energy that needs no memset ----
//
// At 2^20 elements, a memset before the kernel would add a tenth to the time. So one more block
// clears the energy while the others load their data. Blocks may run in any order, so none waits
// for it: one that comes too early sets its sum aside.

/** Both are 0 again at the end of each launch. */
typedef struct {
    int due; // The sums still to come. Above 0 only after the energy has been cleared.
    double set_aside;
} tally;

static __device__ tally the_tally;

/** Returns what is at @p place, and leaves 0 there. */
static __device__ double take(double *place)
{
    return __longlong_as_double(atomicExch((unsigned long long *)place, 0));
}

/**
 * Whether the energy has been cleared. The `asm` is a load that has no name in CUDA C. It works as
 * a volatile load followed by a fence, but does not wait for the thread's other accesses.
 */
static __device__ bool is_cleared(const tally *sums)
{
    int due;
    asm volatile("ld.acquire.gpu.global.s32 %0, [%1];" : "=r"(due) : "l"(&sums->due) : "memory");
    return due > 0;
}

static __device__ void clear_energy(double *energy, tally *sums)
{
    *energy = 0;
    __threadfence();
    atomicAdd(&sums->due, gridDim.x - 1);
    __threadfence();
    atomicAdd(energy, take(&sums->set_aside));
}

static __device__ void hand_in(double *energy, tally *sums, double sum, bool was_cleared)
{
    if (was_cleared || is_cleared(sums)) {
        atomicAdd(energy, sum);
    } else {
        atomicAdd(&sums->set_aside, sum);
        // Each side writes, fences and then reads. So at least one sees what the other wrote.
        __threadfence();
        if (is_cleared(sums)) atomicAdd(energy, take(&sums->set_aside));
    }
    atomicSub(&sums->due, 1);
}
//! [clearing]

//! [part-3]
// ---- 3b. At the memory's speed ----

// Large blocks, because each ends with an atomic on the same address.
enum { FAST_BLOCK = 1024 };

/** A thread's four elements of y. The first and last lanes of a warp also hold one beside them. */
typedef struct {
    float4 mid;
    float halo;
} window;

static __device__ window load_window(const float *y, size_t i, size_t n)
{
    const unsigned lane = threadIdx.x % WARP;
    const size_t beside = lane == 0 ? i - 1 : i + 4; // Before the array, this wraps round.
    const bool has_halo = (lane == 0 || lane == WARP - 1) && beside < n;
    return {*(const float4 *)&y[i], has_halo ? y[beside] : 0};
}

/** Elements i to i + 3, but without the array's ends. Adding -0 changes no float, not even -0. */
static __device__ float4 inner_part(float4 four, size_t i, size_t n)
{
    return {i == 0 ? -0.0f : four.x, four.y, four.z, i + 4 == n ? -0.0f : four.w};
}

/** The sum of each element's two neighbours. The warp is the tile, and all of it calls this. */
static __device__ float4 add_neighbours(window w)
{
    const unsigned lane = threadIdx.x % WARP;
    const float below = __shfl_up_sync(~0u, w.mid.w, 1), above = __shfl_down_sync(~0u, w.mid.x, 1);
    return {(lane == 0 ? w.halo : below) + w.mid.y, w.mid.x + w.mid.z, w.mid.y + w.mid.w,
            w.mid.z + (lane == WARP - 1 ? w.halo : above)};
}

/** Updates elements i to i + 3, and returns their energy. For a block that is cut short. */
static __device__ float step_four_near_end(float *x, const float *y, size_t i, size_t n)
{
    // All loads come first. If each waited for a store, the whole grid would wait for this block.
    float near[1 + 4 + 1], old[4];
    for (int j = 0; j < 6; j++) near[j] = i + j > 0 && i + j <= n ? y[i + j - 1] : 0;
    for (int j = 0; j < 4; j++) old[j] = i + j < n ? x[i + j] : 0;

    float squares = 0;
    for (int j = 0; j < 4; j++) {
        if (i + j == 0 || i + j + 1 >= n) continue;
        x[i + j] = old[j] + (near[j] + near[j + 2]) / 2;
        squares += near[j + 1] * near[j + 1];
    }
    return squares;
}

/**
 * Adds up what each warp has put in @p warp_sums, in the first warp. This is a __syncthreads() in
 * two halves: every warp says that it has arrived, but only the first waits for the others.
 */
static __device__ float collect(const float *warp_sums)
{
    if (threadIdx.x >= WARP) {
        asm volatile("bar.arrive 1, %0;" ::"n"((int)FAST_BLOCK) : "memory");
        return 0;
    }
    asm volatile("bar.sync 1, %0;" ::"n"((int)FAST_BLOCK) : "memory");
    return warp_sum(warp_sums[threadIdx.x]);
}

__global__ void __launch_bounds__(FAST_BLOCK, 2)
    stencil_fast_kernel(float *x, const float *y, size_t n, double *energy, tally *sums)
{
    __shared__ float warp_sums[FAST_BLOCK / WARP];
    const unsigned t = threadIdx.x;
    if (blockIdx.x == 0) {
        if (t == 0) clear_energy(energy, sums);
        return;
    }
    const size_t i = 4 * ((size_t)(blockIdx.x - 1) * FAST_BLOCK + t);
    const bool is_whole = blockIdx.x <= n / (4 * FAST_BLOCK);
    const float at_end = is_whole ? 0 : step_four_near_end(x, y, i, n);
    const window w = is_whole ? load_window(y, i, n) : window{};
    const bool was_cleared = t == 0 && is_cleared(sums); // Free, while y is on its way.
    const float4 mid = inner_part(w.mid, i, n), pairs = inner_part(add_neighbours(w), i, n);
    const float squares =
        warp_sum(at_end + mid.x * mid.x + mid.y * mid.y + mid.z * mid.z + mid.w * mid.w);
    if (t % WARP == 0) warp_sums[t / WARP] = squares;

    // x is asked for only now that y has come. The energy is then handed in while x is on its way.
    __syncwarp(); // The compiler may not move the load above this.
    const float4 old = is_whole ? *(const float4 *)&x[i] : float4{};
    const float sum = collect(warp_sums);
    if (t == 0) hand_in(energy, sums, sum, was_cleared);
    if (is_whole)
        *(float4 *)&x[i] = {old.x + pairs.x / 2, old.y + pairs.y / 2, old.z + pairs.z / 2,
                            old.w + pairs.w / 2};
}

void stencil_fast(float *x, const float *y, size_t n, double *energy)
{
    tally *sums; // If the kernel looked up this address itself, it would wait for memory once more.
    CUDA_CHECK(cudaGetSymbolAddress((void **)&sums, the_tally));
    stencil_fast_kernel<<<1 + divide_up(n, 4 * FAST_BLOCK), FAST_BLOCK>>>(x, y, n, energy, sums);
    CUDA_CHECK(cudaGetLastError());
}
//! [part-3]
