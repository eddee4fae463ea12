// Runs the cases that a program lists in its function cases().
//   program               lists them, and says which are kept out of all fitting
//   program NAME          runs one, once and untimed, and prints the shape of each of its kernels
//   program NAME ROUNDS   prints its microseconds with a cold L2: the median and the quartiles
// NAME may be `all`. Inputs are made on the host, so only the case's own kernels are launched.
#ifndef MODEL_CASES_CUH
#define MODEL_CASES_CUH

#include "../measuring.cuh"

#include <cuda_profiler_api.h>

const int N = 1 << 24, M = 1 << 22; // The usual numbers of elements.

static const char *wanted;
static int rounds, cases_run;
static struct {
    char name[80];
    struct {
        void *data, *backup;
        size_t bytes_to_restore;
    } arrays[16];
    const void *kernels[16];
    int array_count, kernel_count;
} current;

/// An array that the case writes before it reads.
template <class T = float> T *output(size_t n)
{
    T *array = allocate<T>(n);
    current.arrays[current.array_count++] = {array};
    return array;
}

/// An array that holds element(i) at index i, at the start of every round.
template <class T, class Element> T *made(size_t n, Element element)
{
    static T piece[MIB];
    T *array = allocate<T>(n), *backup = rounds > 1 ? allocate<T>(n) : NULL;
    for (size_t first = 0; first < n; first += MIB) {
        const size_t count = n - first < MIB ? n - first : MIB;
        for (size_t i = 0; i < count; i++) piece[i] = element(first + i);
        check(cudaMemcpy(array + first, piece, count * sizeof(T), cudaMemcpyHostToDevice));
    }
    if (backup) check(cudaMemcpy(backup, array, n * sizeof(T), cudaMemcpyDeviceToDevice));
    current.arrays[current.array_count++] = {array, backup, n * sizeof(T)};
    return array;
}

template <class T = float> T *zeros(size_t n)
{
    return made<T>(n, [](unsigned) { return T{}; });
}

/// Random numbers from 0 to 1.
template <class T = float> T *reals(size_t n)
{
    return made<T>(n, [](unsigned i) { return (int)(mix(i + 1) >> 8) * 0x1p-24f; });
}

/// Random whole numbers from 0 to span - 1.
template <class T = int> T *ints(size_t n, size_t span = 100)
{
    return made<T>(n, [=](unsigned i) { return mix(~i) * span >> 32; });
}

struct Shape {
    dim3 grid, block;
    int shared_bytes;
};

/// A thread for each of n elements.
inline Shape each(int n, int block = 256)
{
    return {(n + block - 1) / block, block};
}

inline Shape plane(int width, int height, int across, int down)
{
    return {dim3((width + across - 1) / across, (height + down - 1) / down), dim3(across, down)};
}

/// Launches a kernel. An untimed run describes and profiles the first launch of each.
template <class... P, class... A> void launch(void (*kernel)(P...), Shape s, A... arguments)
{
    bool first = rounds == 0;
    for (int k = 0; k < current.kernel_count; k++) first &= current.kernels[k] != (void *)kernel;
    if (first) {
        cudaFuncAttributes a;
        check(cudaFuncGetAttributes(&a, kernel));
        printf("%s\t%d\t%ux%ux%u\t%ux%ux%u\t%d\t%zu\t%zu\n", current.name, current.kernel_count,
               s.grid.x, s.grid.y, s.grid.z, s.block.x, s.block.y, s.block.z, a.numRegs,
               a.sharedSizeBytes + s.shared_bytes, a.localSizeBytes);
        current.kernels[current.kernel_count++] = (void *)kernel;
        cudaProfilerStart();
    }
    kernel<<<s.grid, s.block, s.shared_bytes>>>(arguments...);
    if (first) cudaProfilerStop();
}

/// A hash of the function's name decides, so all sizes and variants of a kernel stay together.
inline const char *set_of(const char *name)
{
    unsigned hash = 0;
    for (; *name && *name != '/'; name++) hash = mix(hash + *name);
    return hash % 3 ? "fitted" : "kept_out";
}

/// Names the case after its function, less any template arguments. Says whether to run it.
inline bool begin_case(const char *function, const char *variant)
{
    snprintf(current.name, sizeof current.name, "%.*s%s%s", (int)strcspn(function, "<"), function,
             *variant ? "/" : "", variant);
    if (!wanted) printf("%s\t%s\n", current.name, set_of(current.name));
    return wanted && (!strcmp(wanted, current.name) || !strcmp(wanted, "all"));
}

template <class Job, class... A> void run_job(Job job, A... arguments)
{
    if (rounds == 0)
        job(arguments...), check(cudaGetLastError()), check(cudaDeviceSynchronize());
    else {
        printf("%s\t%s", current.name, set_of(current.name));
        print_quartiles(rounds, [&] {
            for (const auto &a : current.arrays)
                if (a.backup)
                    check(
                        cudaMemcpy(a.data, a.backup, a.bytes_to_restore, cudaMemcpyDeviceToDevice));
            return cold_microseconds([&] { job(arguments...); });
        });
    }
    for (const auto &a : current.arrays) cudaFree(a.data), cudaFree(a.backup);
    current = {}, cases_run++;
}

template <class... P, class... A> void run_kernel(void (*kernel)(P...), Shape shape, A... arguments)
{
    run_job([&] { launch(kernel, shape, arguments...); });
}

/// The name of a variant, such as "grid_128".
inline const char *label(const char *setting, int value)
{
    static char text[32];
    snprintf(text, sizeof text, "%s_%d", setting, value);
    return text;
}

/// A case of one launch. The kernel's shape and arguments follow the name of the variant.
#define CASE(kernel, variant, ...) \
    if (begin_case(#kernel, variant)) run_kernel(kernel, __VA_ARGS__)

/// A case that a host function runs, with launches of kernels that are its own.
#define JOB(function, variant, ...) \
    if (begin_case(#function, variant)) run_job(function, __VA_ARGS__)

template <class T> __device__ T warp_sum(T value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_xor_sync(ALL_LANES, value, distance);
    return value;
}

/// Gives every thread of the block the sum of their values.
template <class T> __device__ T block_sum(T value)
{
    __shared__ T sums[32];
    const unsigned lane = threadIdx.x % 32;
    value = warp_sum(value);
    __syncthreads();
    if (lane == 0) sums[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_sum(lane < blockDim.x / 32 ? sums[lane] : 0);
}

__device__ inline int thread_row()
{
    return blockIdx.y * blockDim.y + threadIdx.y;
}

void cases();

int main(int argc, char **argv)
{
    wanted = argc > 1 ? argv[1] : NULL;
    rounds = argc > 2 ? atoi(argv[2]) : 0;
    if (rounds >= 0) cases();
    if (!wanted || cases_run) return 0;
    fprintf(stderr, "usage: %s [NAME [ROUNDS]]; with no arguments it lists the names\n", argv[0]);
    return 2;
}

#endif
