// Threads that each walk along a row of their own, and store as they go.
#include "stopwatch.cuh"

enum { STEPS = 1024, MOST_BLOCKS = 1056, MARGIN = 64, LONGEST_PITCH = 1473 };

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

int main()
{
    float *rows = allocate<float>(MARGIN + MOST_BLOCKS * 32 * LONGEST_PITCH) + MARGIN;
    measure_walks<false>("store first", rows);
    measure_walks<true>("load first", rows);
}
