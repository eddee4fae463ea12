// The bandwidth of L2 and DRAM. A figure counts the bytes that threads read and write, over the
// time between two events, so a short run includes the cost of its launch.
#include "stopwatch.cuh"

enum Kind { READ, WRITE, COPY };
const char *const KIND_NAMES[] = {"read", "write", "copy"};
const size_t HALF =
    16ULL * KIB * MIB; // Reads are from the first half of memory, writes to the second.
char *memory;

// A pattern turns the number of an access into the index of an element.
struct Strided {
    unsigned stride, mask;
    __device__ unsigned operator()(unsigned i) const
    {
        return i * stride & mask;
    }
};

struct Scattered { // Runs of 2^run_bits neighbouring elements, at random places.
    unsigned run_bits, mask;
    __device__ unsigned operator()(unsigned i) const
    {
        return (mix(i >> run_bits) << run_bits | (i & ((1 << run_bits) - 1))) & mask;
    }
};

struct Repeated { // Passes over `count` elements, again and again.
    unsigned count;
    __device__ unsigned operator()(unsigned i) const
    {
        return i % count;
    }
};

struct Common { // Every block of 1,024 threads goes through the same elements.
    __device__ unsigned operator()(unsigned i) const
    {
        return i / (SMS * 1024) * 1024 + i % 1024;
    }
};

__device__ int fold(int v)
{
    return v;
}
__device__ int fold(int2 v)
{
    return v.x ^ v.y;
}
__device__ int fold(int4 v)
{
    return v.x ^ v.y ^ v.z ^ v.w;
}

/// In each step a thread starts LOADS independent accesses, which go past L1, and waits for all.
template <Kind KIND, class T, int LOADS, class Pattern>
__global__ void __launch_bounds__(1024, 2)
    stream(const T *in, T *out, T value, Pattern pattern, int steps)
{
    const unsigned threads = thread_count();
    unsigned first = thread_index();
    int any = 0;
#pragma unroll 1
    for (int s = 0; s < steps; s++, first += LOADS * threads) {
        T v[LOADS];
        for (int k = 0; k < LOADS; k++)
            v[k] = KIND == WRITE ? value : __ldcg(in + pattern(first + k * threads));
        for (int k = 0; k < LOADS; k++) {
            if (KIND == READ)
                any ^= fold(v[k]);
            else
                out[pattern(first + k * threads)] = v[k];
        }
    }
    use(any);
}

struct Run {
    int blocks, threads, steps;
    bool cold;
};

template <Kind KIND, class T, int LOADS, class Pattern>
double gigabytes_per_second(Run run, Pattern pattern)
{
    const auto job = [&] {
        stream<KIND, T, LOADS><<<run.blocks, run.threads>>>((T *)memory, (T *)(memory + HALF),
                                                            T{0x3c96a55a}, pattern, run.steps);
    };
    const double bytes =
        (KIND == COPY ? 2. : 1.) * sizeof(T) * LOADS * run.blocks * run.threads * run.steps;
    return bytes / 1e3 / (run.cold ? cold_microseconds(job) : warm_microseconds(job));
}

template <Kind KIND> void against_size()
{
    for (bool cold : {true, false})
        for (int mib : {1, 2, 4, 8, 16, 24, 32, 48, 64, 128, 256, 1024})
            ROW("size", ("%s %s mib=%d", KIND_NAMES[KIND], cold ? "cold" : "warm", mib), "GB/s",
                gigabytes_per_second<KIND, int4, 2>({mib * 128, 256, 1, cold}, Strided{1, ~0U}));
}

const unsigned L2_SIZES[] = {4, 8, 16, 20, 24, 28, 32, 36, 40, 44, 48, 56, 64, 96}; // MiB

/// One launch passes over an array many times, and each element stays with one multiprocessor.
template <Kind KIND> void l2_capacity()
{
    for (unsigned mib : L2_SIZES)
        ROW("l2_capacity", ("%s mib=%u", KIND_NAMES[KIND], mib), "GB/s",
            gigabytes_per_second<KIND, int4, 4>({128, 1024, 256, false},
                                                Repeated{mib * (MIB / 16)}));
}

/// Reads an array once, after an earlier launch has read or written it in blocks of another size.
template <Kind EARLIER> void l2_reuse()
{
    int4 *const array = (int4 *)memory;
    for (int mib : L2_SIZES)
        ROW("l2_reuse", ("read after %s mib=%d", KIND_NAMES[EARLIER], mib), "GB/s", cool_l2(),
            stream<EARLIER, int4, 2>
            <<<mib * 256, 128>>>(array, array, int4{0x3c96a55a}, Strided{1, ~0U}, 1),
            gigabytes_per_second<READ, int4, 2>({mib * 128, 256, 1, false}, Strided{1, ~0U}));
}

/// Every multiprocessor reads the same array at the same time, as in a matrix product.
void common_reads()
{
    for (bool cold : {false, true})
        for (int mib : {1, 16})
            ROW("common_reads", ("%s mib=%d", cold ? "cold" : "warm", mib), "GB/s",
                gigabytes_per_second<READ, int4, 4>({SMS, 1024, mib * 16, cold}, Common{}));
}

template <Kind KIND, class T, int LOADS> void measure_in_flight(int sms, int warps)
{
    const int blocks_each = warps > 32 ? 2 : 1;
    for (bool cold : {false, true}) {
        const unsigned mask = (cold ? 2048U : KIND == COPY ? 8U : 16U) * MIB / sizeof(T) - 1;
        const Run run = {sms * blocks_each, 32 * warps / blocks_each,
                         (KIND == WRITE ? 32768 / warps : 1024) / LOADS, cold};
        ROW("in_flight",
            ("%s %s sms=%d warps=%d loads=%d width=%zu", KIND_NAMES[KIND], cold ? "dram" : "l2",
             sms, warps, LOADS, sizeof(T)),
            "GB/s", gigabytes_per_second<KIND, T, LOADS>(run, Strided{1, mask}));
    }
}

template <Kind KIND, class T, int LOADS> void against_warps()
{
    for (int warps : {1, 8, 32}) measure_in_flight<KIND, T, LOADS>(1, warps);
    for (int warps : {1, 4, 8, 16, 32, 64}) measure_in_flight<KIND, T, LOADS>(SMS, warps);
}

template <Kind KIND> void against_loads_in_flight()
{
    against_warps<KIND, int, 1>();
    against_warps<KIND, int4, 1>();
    if (KIND == WRITE) return;
    against_warps<KIND, int2, 1>();
    against_warps<KIND, int, 4>();
    against_warps<KIND, int, 8>();
    against_warps<KIND, int4, 4>();
}

/// Every access is of 4 bytes, so these show what a part of a sector, or of a line, costs.
template <Kind KIND> void against_pattern()
{
    const char *const kind = KIND_NAMES[KIND];
    for (unsigned stride : {1, 2, 4, 8, 16, 32, 64, 128, 256, 1024, 1056}) {
        const int steps = stride > 64 ? 4 : 16; // So that no element is met twice.
        ROW("stride", ("%s dram stride=%u", kind, stride), "GB/s",
            gigabytes_per_second<KIND, int, 4>({2 * 120, 1024, steps, true}, Strided{stride, ~0U}));
        ROW("stride", ("%s l2 stride=%u", kind, stride), "GB/s",
            gigabytes_per_second<KIND, int, 4>({2 * SMS, 1024, 16, false},
                                               Strided{stride, 2 * MIB - 1}));
        ROW("stride", ("%s l2 sms=1 stride=%u", kind, stride), "GB/s",
            gigabytes_per_second<KIND, int, 4>({1, 1024, 256, false},
                                               Strided{stride, 2 * MIB - 1}));
    }
    const auto scattered = [&](unsigned mib, unsigned run_bits) {
        ROW("scatter", ("%s mib=%u run_bytes=%d", kind, mib, 4 << run_bits), "GB/s",
            gigabytes_per_second<KIND, int, 4>({2 * SMS, 1024, 16, mib > 8},
                                               Scattered{run_bits, mib * (MIB / 4) - 1}));
    };
    for (unsigned mib : {8, 1024})
        for (unsigned run_bits = 0; run_bits <= 8; run_bits++) scattered(mib, run_bits);
    for (unsigned mib : {16, 32, 64, 128, 256, 4096, 16384}) scattered(mib, 0);
}

/// Blocks go to the multiprocessors in an order of the card's own, so some may share a path to L2.
template <Kind KIND> void against_multiprocessors()
{
    for (unsigned mib : {4, 16, 2048})
        for (int sms : {1, 2, 4, 8, 16, 32, 66, 99})
            ROW("sms", ("%s mib=%u sms=%d", KIND_NAMES[KIND], mib, sms), "GB/s",
                gigabytes_per_second<KIND, int4, 4>({sms, 1024, 256, mib > 16},
                                                    Strided{1, mib * (MIB / 16) - 1}));
}

/// Each lane reads a random word, so a warp waits for the slowest of 32 sectors.
void scattered_in_flight()
{
    for (unsigned mib : {8, 2048})
        for (int sms : {1, 132})
            for (int warps : {1, 2, 4, 8, 16, 32})
                ROW("scatter_in_flight", ("read mib=%u sms=%d warps=%d", mib, sms, warps), "GB/s",
                    gigabytes_per_second<READ, int, 1>({sms, 32 * warps, 512, mib > 8},
                                                       Scattered{0, mib * (MIB / 4) - 1}));
}

template <Kind KIND> void measure()
{
    against_size<KIND>();
    against_loads_in_flight<KIND>();
    against_multiprocessors<KIND>();
    if constexpr (KIND != COPY) l2_capacity<KIND>(), l2_reuse<KIND>(), against_pattern<KIND>();
}

__global__ void fill_randomly(unsigned *words, size_t n)
{
    for (size_t i = thread_index(); i < n; i += thread_count()) words[i] = mix(i);
}

int main()
{
    memory = allocate<char>(2 * HALF);
    fill_randomly<<<8 * SMS, 256>>>((unsigned *)memory, 2 * HALF / 4);
    measure<READ>();
    common_reads();
    scattered_in_flight();
    measure<COPY>();
    measure<WRITE>();
}
