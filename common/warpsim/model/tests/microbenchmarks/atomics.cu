// Atomics in global memory: their latency, and their rate on one address, one line and many.
#include "stopwatch.cuh"

char *memory;

struct Pattern {
    int lanes;          // of each warp that take part
    unsigned addresses; // a power of two
    int spacing;        // in elements
    bool random;        // Otherwise neighbouring threads take neighbouring addresses.
};

/// The compiler cannot see that lanes share an address, so it does not merge their atomics.
template <class T, class Atomic>
__global__ void contend(T *cells, Pattern p, int steps, Atomic atomic)
{
    T value = 1;
    unsigned i = thread_index() / 32 * p.lanes + threadIdx.x % 32;
    const long long start = start_clock();
    if (threadIdx.x % 32 < p.lanes)
        for (int s = 0; s < steps; s++, i += thread_count() / 32 * p.lanes)
            atomic(cells + ((p.random ? mix(i) : i) & (p.addresses - 1)) * p.spacing, value);
    use(value);
    stop_clock(start);
}

template <class T, class Atomic>
void measure_rate(const char *name, Pattern p, int blocks, int warps, int steps, Atomic atomic)
{
    const auto job = [&] { contend<<<blocks, 32 * warps>>>((T *)memory, p, steps, atomic); };
    ROW("global_atomic",
        ("%s; blocks=%d warps=%d lanes=%d addresses=%u spacing=%d random=%d", name, blocks, warps,
         p.lanes, p.addresses, p.spacing, p.random),
        "atomics/ns", 1e-3 * blocks * warps * p.lanes * steps / warm_microseconds(job));
}

template <class T, class Atomic> void measure(const char *name, bool thorough, Atomic atomic)
{
    check(cudaMemset(memory, 0, 512 * MIB));
    ROW("global_atomic", ("%s; one thread", name), "cycles",
        contend<<<1, 32>>>((T *)memory, Pattern{1, 1, 1}, 1024, atomic), cycles() / 1024);
    const auto rate = [&](Pattern p) {
        measure_rate<T>(name, p, 8 * SMS, 8, p.lanes == 1 ? 128 : 16, atomic);
    };
    for (unsigned addresses : {1, 32, 1 * MIB}) rate({1, addresses, 1});
    for (unsigned addresses : {1, 8, 32, 1024, 1 * MIB}) rate({32, addresses, 1});
    for (unsigned addresses : {256, 1 * MIB}) rate({32, addresses, 1, true});
    if (!thorough) return;
    for (int lanes : {2, 8}) rate({lanes, 1, 1});
    for (unsigned addresses : {2, 16, 64, 128, 256, 4096, 65536}) rate({32, addresses, 1});
    for (unsigned addresses : {8, 32, 1024, 4096, 16384, 65536, 64 * MIB})
        rate({32, addresses, 1, true});
    for (int spacing : {8, 32, 64, 256, 1024})
        for (unsigned addresses : {2, 32, 1024}) rate({32, addresses, spacing});
    for (int lanes : {1, 32}) measure_rate<T>(name, {lanes, MIB, 1}, 1, 32, 512, atomic);
    measure_rate<T>(name, {32, MIB, 1, true}, 1, 32, 512, atomic);
}

#define ATOMIC(T, thorough, ...) \
    measure<T>(#T " " #__VA_ARGS__, thorough, [] __device__(T * p, T & v) { __VA_ARGS__; })

int main()
{
    memory = allocate<char>(512 * MIB);
    ATOMIC(int, true, atomicAdd(p, v));
    ATOMIC(int, true, v = atomicAdd(p, v) | 1);
    ATOMIC(int, false, atomicMax(p, v));
    ATOMIC(int, false, v = atomicExch(p, v));
    ATOMIC(int, false, v = atomicCAS(p, v, 1));
    ATOMIC(unsigned long long, false, atomicAdd(p, v));
    ATOMIC(float, true, atomicAdd(p, v));
    ATOMIC(float, false, v = atomicAdd(p, v));
    ATOMIC(double, false, atomicAdd(p, v));
    ATOMIC(double, false, v = atomicAdd(p, v));

    // A loop's time grows with the square of the threads that compete, so these grids are small.
    const auto add_by_loop = [] __device__(int *p, int &v) {
        for (int seen = *p, old; (old = atomicCAS(p, seen, seen + v)) != seen;) seen = old;
    };
    for (int lanes : {1, 32})
        for (int blocks : {1, 16, 132})
            measure_rate<int>("int CAS loop", {lanes, 1, 1}, blocks, 1,
                              blocks * lanes > 512 ? 1 : 32, add_by_loop);
    for (unsigned addresses : {1024, 16384, 1 * MIB})
        measure_rate<int>("int CAS loop", {32, addresses, 1, true}, 8 * SMS, 8, 2, add_by_loop);
}
