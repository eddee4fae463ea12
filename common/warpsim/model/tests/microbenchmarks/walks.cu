// What a store costs if a load from the same cache line is still under way.
#include "stopwatch.cuh"

enum { STEPS = 1024, MOST_BLOCKS = 1056, MARGIN = 64, LONGEST_PITCH = 1473 };

/// A thread walks along a row of its own.
/// Each store lands `behind` elements before its value's place. If AHEAD, it follows the next load.
template <bool AHEAD> __global__ void walk(float *rows, int pitch, int behind)
{
    float *row = rows + thread_index() * pitch;
    float value = row[0];
    const long long start = start_clock();
#pragma unroll 1
    for (int j = 0; j < STEPS; j++) {
        const float next = AHEAD ? row[j + 1] : 0;
        row[j - behind] = value + 1;
        value = AHEAD ? next : row[j + 1];
    }
    use(value);
    stop_clock(start);
}

template <bool AHEAD> void measure_walks(const char *order, float *rows)
{
    for (int blocks : {(int)SMS, 4 * SMS, (int)MOST_BLOCKS})
        for (int pitch : {LONGEST_PITCH - 1, (int)LONGEST_PITCH})
            for (int behind : {0, 8, (int)MARGIN})
                ROW("walk", ("%s; blocks=%d pitch=%d behind=%d", order, blocks, pitch, behind),
                    "cycles/step", cool_l2(), walk<AHEAD><<<blocks, 32>>>(rows, pitch, behind),
                    cycles() / STEPS);
}

/// Neighbouring threads take neighbouring elements, and clear them at once or after they have come.
template <class T, bool AT_ONCE> __global__ void move_out(T *from, T *to)
{
    const T value = from[thread_index()];
    if (!AT_ONCE) use(value);
    from[thread_index()] = {};
    to[thread_index()] = value;
}

template <class T, bool AT_ONCE> void measure_move(float *memory)
{
    for (int mib : {8, 64}) {
        const size_t count = (size_t)mib * MIB / sizeof(T);
        T *from = (T *)memory;
        ROW("move_out", ("width=%zu at_once=%d mib=%d", sizeof(T), AT_ONCE, mib), "us",
            cold_microseconds(
                [&] { move_out<T, AT_ONCE><<<count / 256, 256>>>(from, from + count); }));
    }
}

int main()
{
    float *rows = allocate<float>(MARGIN + MOST_BLOCKS * 32 * LONGEST_PITCH) + MARGIN;
    measure_walks<false>("store first", rows);
    measure_walks<true>("load first", rows);
    measure_move<float, false>(rows), measure_move<float, true>(rows);
    measure_move<float4, false>(rows), measure_move<float4, true>(rows);
}
