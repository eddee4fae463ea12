// The latency of global memory, idle and under load, and of a signal from one block to another.
#include "stopwatch.cuh"

enum { STEPS = 1024 };

/// Cells that lie `spacing` pointers apart. Each points to a far one, and all form one cycle.
struct Ring {
    size_t *cells, count, spacing;
};

__global__ void link(Ring ring, size_t jump)
{
    for (size_t i = thread_index(); i < ring.count; i += thread_count())
        ring.cells[i * ring.spacing] = (size_t)&ring.cells[(i + jump) % ring.count * ring.spacing];
}

Ring make_ring(size_t *cells, size_t bytes, size_t spacing_bytes)
{
    const Ring ring = {cells, bytes / spacing_bytes, spacing_bytes / 8};
    const size_t prime = 2654435761;
    link<<<SMS, 1024>>>(ring, prime);
    return ring;
}

template <bool USE_L1> __device__ size_t load(const size_t *cell)
{
    return USE_L1 ? __ldca(cell) : __ldcg(cell);
}

template <bool USE_L1> __device__ void follow(const size_t *cell)
{
    const long long start = clock64();
#pragma unroll 16
    for (int s = 0; s < STEPS; s++)
        cell = (const size_t *)load<USE_L1>(cell); // NOLINT(performance-no-int-to-ptr)
    use(cell);
    counted_cycles = clock64() - start;
}

/// The block reads the first `warm` cells, and then one thread follows the ring.
template <bool USE_L1> __global__ void chase(Ring ring, size_t warm)
{
    for (size_t i = threadIdx.x; i < warm; i += blockDim.x)
        use(load<USE_L1>(ring.cells + i * ring.spacing));
    __syncthreads();
    if (threadIdx.x == 0) follow<USE_L1>(ring.cells);
}

template <bool USE_L1> double latency(Ring ring, size_t warm)
{
    cool_l2();
    chase<USE_L1><<<1, 1024>>>(ring, warm);
    return cycles() / STEPS;
}

/// Block 0 follows the ring while every thread of the others keeps LOADS loads in flight.
template <int LOADS> __global__ void chase_under_load(Ring ring, const int4 *other, unsigned mask)
{
    if (blockIdx.x == 0) {
        if (threadIdx.x == 0) follow<false>(ring.cells);
        return;
    }
    unsigned i = thread_index();
#pragma unroll 1
    for (int s = 0; s < 2 * STEPS; s++) {
        int4 v[LOADS];
        for (int4 &each : v) each = __ldcg(other + (i & mask)), i += thread_count();
        int any = 0;
        for (int4 each : v) any ^= each.x ^ each.y ^ each.z ^ each.w;
        use(any);
    }
}

template <int LOADS> void measure_under_load(size_t *memory, int mib, int warps)
{
    const Ring ring = make_ring(memory, mib > 16 ? 256 * MIB : MIB, 128);
    const int4 *other = (int4 *)memory + 256 * MIB / 16;
    const auto run = [&] {
        chase_under_load<LOADS><<<SMS, 32 * warps>>>(ring, other, mib * (MIB / 16) - 1);
    };
    const double bytes = (SMS - 1) * warps * 512. * LOADS * 2 * STEPS;
    ROW("loaded_latency", ("mib=%d warps=%d loads=%d", mib, warps, LOADS), "cycles", run(),
        cycles() / STEPS);
    ROW("loaded_latency", ("mib=%d warps=%d loads=%d", mib, warps, LOADS), "GB/s",
        bytes / 1e3 / warm_microseconds(run));
}

enum Signal { VOLATILE, FENCED, ATOMIC };

/// The blocks pass a count round and round. Each waits on a flag of its own.
template <Signal KIND> __global__ void relay(int *flags, int laps)
{
    int *const mine = flags + 64 * blockIdx.x, *const next =
                                                   flags + 64 * ((blockIdx.x + 1) % gridDim.x);
    const long long start = start_clock();
    for (int lap = 0; lap < laps; lap++) {
        const int awaited = lap + (blockIdx.x > 0);
        while ((KIND == ATOMIC ? atomicAdd(mine, 0) : *(volatile int *)mine) < awaited) continue;
        if (KIND == FENCED)
            *(volatile int *)(next + 32) = *(volatile int *)(mine + 32) + 1, __threadfence();
        if (KIND == ATOMIC)
            atomicAdd(next, 1);
        else
            *(volatile int *)next = lap + 1;
    }
    stop_clock(start);
}

template <Signal KIND> void measure_signal(const char *name, int *flags)
{
    for (int blocks : {2, 132})
        ROW("signal", ("%s; blocks=%d", name, blocks), "cycles/hop", cudaMemset(flags, 0, MIB),
            relay<KIND><<<blocks, 1>>>(flags, 65), cycles() / (64 * blocks));
}

int main()
{
    size_t *memory = allocate<size_t>(32ULL * KIB * MIB / 8);
    for (size_t kib : {16, 64, 128, 192, 224, 256, 320, 512, 1024}) {
        const Ring ring = make_ring(memory, kib * KIB, 128);
        ROW("latency", ("through L1; kib=%zu", kib), "cycles", latency<true>(ring, ring.count));
    }
    for (size_t mib : {1, 4, 16, 20, 24, 28, 32, 40, 48, 64, 128, 256}) {
        const Ring ring = make_ring(memory, mib * MIB, 128);
        ROW("latency", ("past L1; mib=%zu", mib), "cycles", latency<false>(ring, ring.count));
    }
    for (size_t mib : {16, 256, 4096}) {
        const Ring ring = make_ring(memory, mib * MIB, 128);
        ROW("latency", ("cold; mib=%zu", mib), "cycles", latency<false>(ring, 0));
    }
    // So few cells fit in L2. What grows with their spacing is the time to translate an address.
    for (size_t mib : {8, 16, 32, 64, 128, 256, 1024, 4096, 8192, 16384, 32768}) {
        const Ring ring = make_ring(memory, mib * MIB, mib * MIB / 8192 + 128);
        ROW("latency", ("sparse in L2; mib=%zu", mib), "cycles", latency<false>(ring, ring.count));
    }
    for (int mib : {8, 2048}) {
        for (int warps : {1, 4, 8, 16, 24, 32}) measure_under_load<1>(memory, mib, warps);
        for (int warps : {12, 16, 32}) measure_under_load<4>(memory, mib, warps);
    }
    measure_signal<VOLATILE>("volatile flag", (int *)memory);
    measure_signal<FENCED>("value, fence and flag", (int *)memory);
    measure_signal<ATOMIC>("atomic flag", (int *)memory);
}
