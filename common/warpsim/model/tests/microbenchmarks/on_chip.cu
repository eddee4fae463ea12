// The memories inside one multiprocessor: shared memory and its atomics, L1, constant and local.
#include "stopwatch.cuh"

enum { STEPS = 2048, SHARED_BYTES = 32 * KIB };
enum Access { LOAD_SHARED, STORE_SHARED, LOAD_GLOBAL };

// Loads and stores of 4, 8 and 16 bytes that the compiler must keep.
#define ACCESS(opcode, operands)                              \
    asm volatile(opcode " " operands ";"                      \
                 : "+r"(v.x), "+r"(v.y), "+r"(v.z), "+r"(v.w) \
                 : "l"(address))
#define LOAD(space)                                                \
    if (WIDTH == 4) ACCESS("ld." space ".b32", "%0,[%4]");         \
    if (WIDTH == 8) ACCESS("ld." space ".v2.b32", "{%0,%1},[%4]"); \
    if (WIDTH == 16) ACCESS("ld." space ".v4.b32", "{%0,%1,%2,%3},[%4]")
#define STORE(space)                                               \
    if (WIDTH == 4) ACCESS("st." space ".b32", "[%4],%0");         \
    if (WIDTH == 8) ACCESS("st." space ".v2.b32", "[%4],{%0,%1}"); \
    if (WIDTH == 16) ACCESS("st." space ".v4.b32", "[%4],{%0,%1,%2,%3}")

template <Access KIND, int WIDTH> __device__ int4 access(size_t address)
{
    int4 v = {};
    if (KIND == LOAD_SHARED) {
        LOAD("volatile.shared");
    }
    if (KIND == STORE_SHARED) {
        STORE("volatile.shared");
    }
    if (KIND == LOAD_GLOBAL) {
        LOAD("relaxed.cta.global");
    }
    return v;
}

/// The lanes lie `stride` elements apart. Memory holds zeros, so a DEPENDENT load stays in place.
template <Access KIND, int WIDTH, bool DEPENDENT> __global__ void strided(char *zeros, int stride)
{
    __shared__ int4 tile[SHARED_BYTES / 16];
    for (int i = threadIdx.x; i < SHARED_BYTES / 16; i += blockDim.x) tile[i] = int4{};
    size_t address = KIND != LOAD_GLOBAL ? __cvta_generic_to_shared(tile) : (size_t)zeros;
    address += threadIdx.x % 32 * stride * WIDTH;
    int any = 0;
    const long long start = start_clock();
#pragma unroll 16
    for (int s = 0; s < STEPS; s++) {
        const int4 v = access<KIND, WIDTH>(address);
        if (DEPENDENT)
            address += (unsigned)(v.x | v.y | v.z | v.w);
        else
            any ^= v.x ^ v.y ^ v.z ^ v.w;
    }
    use(address + any);
    stop_clock(start);
}

template <Access KIND, int WIDTH> void measure_strides(const char *name, char *zeros)
{
    for (int stride : {0, 1, 2, 4, 8, 16, 32, 33}) {
        if constexpr (KIND != STORE_SHARED)
            ROW(name, ("dependent width=%d stride=%d", WIDTH, stride), "cycles",
                strided<KIND, WIDTH, true><<<1, 32>>>(zeros, stride), cycles() / STEPS);
        ROW(name, ("warps=32 width=%d stride=%d", WIDTH, stride), "cycles/request",
            strided<KIND, WIDTH, false><<<1, 1024>>>(zeros, stride), cycles() / (32 * STEPS));
    }
}

template <Access KIND> void measure_widths(const char *name, char *zeros)
{
    measure_strides<KIND, 4>(name, zeros);
    measure_strides<KIND, 8>(name, zeros);
    measure_strides<KIND, 16>(name, zeros);
}

/// Each load gives the next one's address as it is, so no arithmetic adds to the latency.
__global__ void chase_shared()
{
    __shared__ unsigned cells[32];
    unsigned address = cells[threadIdx.x] = __cvta_generic_to_shared(cells + threadIdx.x);
    const long long start = start_clock();
#pragma unroll 32
    for (int s = 0; s < STEPS; s++) asm volatile("ld.volatile.shared.b32 %0,[%0];" : "+r"(address));
    use(address);
    stop_clock(start);
}

/// A warp's lanes share `addresses` cells, `spacing` apart. The warps' cells lie `apart` apart.
template <class T, class Atomic>
__global__ void shared_atomics(int addresses, int spacing, int apart, T value, Atomic atomic)
{
    __shared__ T cells[2048];
    for (int i = threadIdx.x; i < 2048; i += blockDim.x) cells[i] = 0;
    T *const cell = cells + threadIdx.x / 32 * apart + threadIdx.x % 32 % addresses * spacing;
    value += cells[threadIdx.x];
    const long long start = start_clock();
#pragma unroll 16
    for (int s = 0; s < 64; s++) atomic(cell, value);
    use(value);
    stop_clock(start);
}

template <class T, class Atomic> void measure_atomic(const char *name, Atomic atomic)
{
    const int3 patterns[] = {{32, 1, 32}, {16, 1, 32},  {8, 1, 32}, {4, 1, 32}, {1, 1, 32},
                             {32, 2, 32}, {32, 32, 32}, {32, 1, 0}, {1, 1, 0}};
    for (int warps : {1, 32})
        for (int3 p : patterns) {
            if (warps == 1 && p.z == 0) continue;
            ROW("shared_atomic",
                ("%s; warps=%d addresses=%d spacing=%d apart=%d", name, warps, p.x, p.y, p.z),
                "cycles/request", shared_atomics<T><<<1, 32 * warps>>>(p.x, p.y, p.z, 1, atomic),
                cycles() / (64 * warps));
        }
}

#define ATOMIC(T, ...) \
    measure_atomic<T>(#T " " #__VA_ARGS__, [] __device__(T * p, T & v) { __VA_ARGS__; })

__constant__ int table[16 * KIB];

/// Follows byte offsets through constant memory, with `addresses` different ones in each warp.
__global__ void chase_constant(int addresses)
{
    int offset = threadIdx.x % addresses * 4;
    long long start;
#pragma unroll 1
    for (int pass = 0; pass < 2; pass++) {
        start = start_clock();
#pragma unroll 16
        for (int s = 0; s < STEPS; s++) offset = *(const int *)((const char *)table + offset);
        use(offset);
    }
    stop_clock(start);
}

void measure_constant(int bytes, int addresses, int warps)
{
    static int next[16 * KIB];
    for (int i = 0; i < bytes / 4; i++) next[i] = (4 * i + 64) % bytes;
    check(cudaMemcpyToSymbol(table, next, bytes));
    ROW("constant", ("dependent bytes=%d addresses=%d warps=%d", bytes, addresses, warps),
        "cycles/request", chase_constant<<<1, 32 * warps>>>(addresses), cycles() / (STEPS * warps));
}

/// Follows indices through a thread's own array. Lanes start `spread` places apart.
template <int WORDS> __global__ void chase_local(int step, int spread)
{
    int next[WORDS], i = threadIdx.x * spread % WORDS;
    for (int k = 0; k < WORDS; k++) next[k] = (k + step) % WORDS;
    const long long start = start_clock();
#pragma unroll 16
    for (int s = 0; s < STEPS; s++) i = next[i];
    use(i);
    stop_clock(start);
}

template <int WORDS> __global__ void store_local(int step, int spread)
{
    int own[WORDS] = {};
    unsigned i = threadIdx.x * spread;
    const long long start = start_clock();
#pragma unroll 16
    for (int s = 0; s < STEPS; s++, i += step) own[i % WORDS] = s;
    use(own[i % WORDS]);
    stop_clock(start);
}

void measure_local(const char *name, void (*kernel)(int, int))
{
    for (int spread : {0, 1})
        for (dim3 shape : {dim3(1, 1), dim3(1, 8), dim3(1, 32), dim3(SMS, 32)})
            ROW("local", ("%s spread=%d sms=%d warps=%d", name, spread, shape.x, shape.y),
                "cycles/request", kernel<<<shape.x, 32 * shape.y>>>(1, spread),
                cycles() / (STEPS * shape.y));
}

/// Both pointers are the same, so each load needs the store before it.
__global__ void load_after_store(const int *from, int *to)
{
    const long long start = start_clock();
#pragma unroll 16
    for (int s = 0; s < STEPS; s++) to[threadIdx.x] = from[threadIdx.x] + 1;
    stop_clock(start);
}

int main()
{
    char *zeros = allocate<char>(SHARED_BYTES);
    check(cudaMemset(zeros, 0, SHARED_BYTES));
    ROW("shared_latency", ("width=4"), "cycles", chase_shared<<<1, 32>>>(), cycles() / STEPS);
    measure_widths<LOAD_SHARED>("shared_load", zeros);
    measure_widths<STORE_SHARED>("shared_store", zeros);
    measure_widths<LOAD_GLOBAL>("l1_load", zeros);
    ATOMIC(int, atomicAdd(p, 1));
    ATOMIC(int, atomicAdd(p, v));
    ATOMIC(int, v = atomicAdd(p, v));
    ATOMIC(int, atomicMax(p, v));
    ATOMIC(int, v = atomicCAS(p, v, 1));
    ATOMIC(unsigned long long, atomicAdd(p, v));
    ATOMIC(float, atomicAdd(p, v));
    ATOMIC(double, atomicAdd(p, v));
    for (int kib : {2, 3, 4, 16, 64}) measure_constant(kib * KIB, 1, 1);
    for (int addresses : {1, 2, 4, 8, 16, 32})
        for (int warps : {1, 32}) measure_constant(KIB, addresses, warps);
    measure_local("dependent words=8", chase_local<8>);
    measure_local("dependent words=32", chase_local<32>);
    measure_local("dependent words=256", chase_local<256>);
    measure_local("store words=32", store_local<32>);
    measure_local("store words=256", store_local<256>);
    ROW("l1_load", ("after a store to the same place"), "cycles",
        load_after_store<<<1, 32>>>((int *)zeros, (int *)zeros), cycles() / STEPS);
}
