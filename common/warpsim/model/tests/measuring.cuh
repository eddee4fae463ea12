// What the microbenchmarks and the timed kernels share: seeded inputs, a cold L2, and medians.
#ifndef MODEL_MEASURING_CUH
#define MODEL_MEASURING_CUH

#include <initializer_list>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMS = 132, KIB = 1 << 10, MIB = 1 << 20 };
const unsigned ALL_LANES = 0xffffffff;

inline void check(cudaError_t error)
{
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
}

__device__ inline int thread_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int thread_count()
{
    return gridDim.x * blockDim.x;
}

/// Mixes the bits of a number, so that neighbouring numbers give unrelated results.
__host__ __device__ inline unsigned mix(unsigned x)
{
    x = (x ^ x >> 16) * 0x7feb352dU;
    x = (x ^ x >> 15) * 0x846ca68bU;
    return x ^ x >> 16;
}

template <class T> T *allocate(size_t n)
{
    T *array;
    check(cudaMalloc(&array, n * sizeof(T)));
    return array;
}

static __global__ void touch_sectors(int *zeros, int sectors)
{
    int any = 0;
    for (int i = thread_index(); i < sectors; i += thread_count()) any |= zeros[8 * i];
    if (any) zeros[0] = any;
}

/// Pushes everything out of L2. It takes long enough for the host to queue the next launch.
inline void cool_l2()
{
    const int bytes = 192 * MIB;
    static int *zeros;
    if (!zeros) check(cudaMemset(zeros = allocate<int>(bytes / 4), 0, bytes));
    touch_sectors<<<2 * SMS, 1024>>>(zeros, bytes / 32);
}

/// The time between two events, one queued before the job and one after it.
template <class Job> double event_microseconds(Job job)
{
    static cudaEvent_t start, stop;
    if (!start) check(cudaEventCreate(&start)), check(cudaEventCreate(&stop));
    cudaEventRecord(start);
    job();
    cudaEventRecord(stop);
    check(cudaEventSynchronize(stop));
    check(cudaGetLastError());
    float milliseconds;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return milliseconds * 1e3;
}

template <class Job> double cold_microseconds(Job job)
{
    cool_l2();
    return event_microseconds(job);
}

/// Ends a row with the median and the quartiles of what `sample` returns, after a warm-up.
template <class Sample> void print_quartiles(int rounds, Sample sample)
{
    double *sorted = new double[rounds];
    for (int r = 0; r < 2 && rounds > 1; r++) sample();
    for (int r = 0; r < rounds; r++) {
        const double value = sample();
        int place = r;
        for (; place > 0 && sorted[place - 1] > value; place--) sorted[place] = sorted[place - 1];
        sorted[place] = value;
    }
    printf("\t%.5g\t%.5g\t%.5g\n", sorted[rounds / 2], sorted[rounds / 4], sorted[rounds * 3 / 4]);
    fflush(stdout);
    delete[] sorted;
}

#endif
