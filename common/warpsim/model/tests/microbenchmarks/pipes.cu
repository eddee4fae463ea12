// The clock rate, and the latency and throughput of each kind of instruction on one multiprocessor.
#include "stopwatch.cuh"

enum { TURNS = 128 };

/// Hides where an integer came from, so that the compiler cannot merge two steps into one.
template <class T> __device__ void hide(T &)
{
}

__device__ void hide(unsigned &x)
{
    asm volatile("" : "+r"(x));
}

__device__ void hide(size_t &x)
{
    asm volatile("" : "+l"(x));
}

/// Runs CHAINS independent chains. A step needs the last result `a`, and may use the one before
/// it, `b`, and a constant `c`. The inputs come from memory, so each lane has its own.
template <int CHAINS, int STEPS, class T, class Step> __global__ void chains(const T *in, Step step)
{
    const volatile int *const zero = &never_written;
    T a[CHAINS], b[CHAINS];
    const T c = in[1 + *zero * threadIdx.x];
    for (int k = 0; k < CHAINS; k++) a[k] = in[*zero * threadIdx.x], b[k] = in[*zero * threadIdx.x];
    const long long start = start_clock();
#pragma unroll 1
    for (int turn = 0; turn < TURNS; turn++) {
#pragma unroll
        for (int s = 0; s < STEPS; s++) {
            const int k = s % CHAINS;
            T next = step(a[k], b[k], c);
            hide(next);
            b[k] = a[k], a[k] = next;
        }
    }
    for (int k = 0; k < CHAINS; k++) use(a[k]);
    stop_clock(start);
}

template <int STEPS, class T, class Step> void measure(const char *name, T a, T c, Step step)
{
    const T values[] = {a, c};
    T *in = allocate<T>(2);
    check(cudaMemcpy(in, values, sizeof values, cudaMemcpyHostToDevice));
    ROW("pipe_latency", ("%s", name), "cycles", chains<1, STEPS><<<1, 32>>>(in, step),
        cycles() / (TURNS * STEPS));
    for (int warps : {1, 32})
        ROW("pipe_interval", ("%s; warps=%d chains=4", name, warps), "cycles/warp_step",
            chains<4, STEPS><<<1, 32 * warps>>>(in, step), cycles() / (TURNS * STEPS * warps));
}

// A step of many instructions is unrolled less, so that the loop fits in the instruction cache.
#define STEP(T, ...) [] __device__(T a, T b, T c) -> T { return __VA_ARGS__; }
#define SHORT(T, ...) measure<256, T>(#T " " #__VA_ARGS__, 1, 1, STEP(T, __VA_ARGS__))
#define LONG(T, a, c, ...) \
    measure<16, T>(#T " " #__VA_ARGS__ " at a=" #a, a, c, STEP(T, __VA_ARGS__))

void arithmetic()
{
    measure<1, float>("a loop's turn, with one addition", 1, 1, STEP(float, a + c));
    SHORT(float, a + c);
    SHORT(float, a *c);
    SHORT(float, fmaf(a, c, b));
    SHORT(float, fmaxf(-a, b));
    SHORT(float, a > b ? c : a);
    SHORT(double, a + c);
    SHORT(double, fma(a, c, b));
    SHORT(unsigned, a + b);
    SHORT(unsigned, a + b + c);
    SHORT(unsigned, (a & b) ^ c);
    SHORT(unsigned, a << (b & 31));
    SHORT(unsigned, __funnelshift_l(a, b, c));
    SHORT(unsigned, __byte_perm(a, b, 0x5140));
    SHORT(unsigned, a *b + c);
    SHORT(unsigned, __umulhi(a, b));
    SHORT(unsigned, __popc(a));
    SHORT(unsigned, __clz(a));
    SHORT(size_t, a + b);
    SHORT(size_t, a * b);
    SHORT(size_t, (size_t)(unsigned)a * (unsigned)c + b);
    LONG(unsigned, 1000, 1000003, c / a);
    LONG(unsigned, 1000, 3, (a + b) / c);
    LONG(int, 1000, 1000003, c / a);
    LONG(int, 1000, 1000003, c % a + 997);
    LONG(size_t, 1000, 1000003, c / a);
    LONG(size_t, 1000000, 1000000000003, c / a);
    LONG(float, 2, 3, c / a);
    LONG(double, 2, 3, c / a);
}

void functions_and_conversions()
{
    LONG(float, 2, 3, __fdividef(c, a));
    LONG(float, 2, 3, __sinf(a));
    LONG(float, 2, 3, __expf(-a));
    LONG(float, 2, 3, __log2f(a) + c);
    LONG(float, 2, 3, rsqrtf(a));
    LONG(float, 2, 3, sqrtf(a));
    LONG(float, 2, 3, expf(-a));
    LONG(float, 2, 3, logf(a) + c);
    LONG(float, 2, 3, sinf(a));
    LONG(double, 2, 3, sqrt(a));
    LONG(double, 2, 3, exp(-a));
    SHORT(float, __int2float_rn(__float_as_int(a)));
    SHORT(float, __int2float_ru(__float_as_int(a)));
    SHORT(float, __int_as_float(__float2int_rz(a)));
    SHORT(float, floorf(a) + c);
    SHORT(double, (double)__int_as_float(__double2hiint(a)));
    SHORT(double, __int2double_rn(__double2hiint(a)));
    SHORT(double, __ll2double_rn(__double_as_longlong(a)));
}

void warp_instructions()
{
    SHORT(unsigned, __shfl_xor_sync(ALL_LANES, a, 1));
    SHORT(unsigned, __shfl_sync(ALL_LANES, a, b));
    SHORT(unsigned, __ballot_sync(ALL_LANES, a > c));
    SHORT(unsigned, __reduce_add_sync(ALL_LANES, a + c));
    SHORT(unsigned, __syncthreads_count(a > c));
    LONG(unsigned, 1, 1, __match_any_sync(ALL_LANES, a + c));
    LONG(unsigned, 1, 1, __match_any_sync(ALL_LANES, (a << 16) + threadIdx.x));
}

// One mma.sync that adds to `a`. Its shape is followed by the registers of its two factors.
#define MMA(shape, factors)                                                                     \
    measure<64>(                                                                                \
        "mma " shape, float4{}, float4{1, 2, 3, 4}, [] __device__(float4 a, float4, float4 c) { \
            const int4 f = (int4 &)c;                                                           \
            asm volatile("mma.sync.aligned." shape " {%0,%1,%2,%3}," factors ",{%0,%1,%2,%3};"  \
                         : "+f"(a.x), "+f"(a.y), "+f"(a.z), "+f"(a.w)                           \
                         : "r"(f.x), "r"(f.y), "r"(f.z), "r"(f.w));                             \
            return a;                                                                           \
        })

void tensor_cores()
{
    MMA("m16n8k16.row.col.f32.f16.f16.f32", "{%4,%5,%6,%7},{%4,%5}");
    MMA("m16n8k8.row.col.f32.f16.f16.f32", "{%4,%5},{%6}");
    MMA("m16n8k16.row.col.f32.bf16.bf16.f32", "{%4,%5,%6,%7},{%4,%5}");
    MMA("m16n8k8.row.col.f32.tf32.tf32.f32", "{%4,%5,%6,%7},{%4,%5}");
}

template <int UNROLL, class Action> __global__ void repeat(volatile int *memory, Action action)
{
    const long long start = start_clock();
#pragma unroll UNROLL
    for (int turn = 0; turn < 8 * TURNS; turn++) action(memory + thread_index(), turn);
    stop_clock(start);
}

template <int UNROLL, class Action> void measure_action(const char *name, Action action)
{
    int *memory = allocate<int>(SMS * 2048);
    for (int threads : {32, 64, 128, 256, 512, 1024})
        ROW("statement", ("%s; threads=%d", name, threads), "cycles",
            repeat<UNROLL><<<1, threads>>>(memory, action), cycles() / (8 * TURNS));
    for (int threads : {256, 1024})
        ROW("statement", ("%s; threads=%d on a full card", name, threads), "ns",
            1e3 / (8 * TURNS) * warm_microseconds([&] {
                repeat<UNROLL><<<SMS * 2048 / threads, threads>>>(memory, action);
            }));
}

#define ACTION(unroll, ...) \
    measure_action<unroll>(#__VA_ARGS__, [] __device__(volatile int *p, int turn) { __VA_ARGS__; })

void barriers_and_fences()
{
    ACTION(32, __syncthreads());
    ACTION(8, __threadfence_block());
    ACTION(8, __threadfence());
    ACTION(8, *p = turn, __threadfence_block());
    ACTION(8, *p = turn, __threadfence());
    ACTION(8, *p = turn, __threadfence_system());
}

/// Counts the cycles of a launch that keeps every multiprocessor busy.
__global__ void stay_busy(float x)
{
    const long long start = start_clock();
    float y = threadIdx.x;
    for (int i = 0; i < 1 << 20; i++) y = fmaf(y, x, 0.37f);
    use(y);
    stop_clock(start);
}

int main()
{
    for (int warps : {1, 32}) {
        double us;
        ROW("clock", ("warps=%d", warps), "MHz",
            us = warm_microseconds([&] { stay_busy<<<SMS, 32 * warps>>>(-0.999f); }),
            cycles() / us);
    }
    arithmetic();
    functions_and_conversions();
    warp_instructions();
    tensor_cores();
    barriers_and_fences();
}
