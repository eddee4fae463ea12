// What it costs to start blocks and kernels, to wait for them, and to call the runtime.
#include "registers.cuh"
#include "stopwatch.cuh"

#include <cooperative_groups.h>
#include <time.h>

__global__ void nothing(volatile int * = NULL)
{
}

template <class Job> double host_microseconds(Job job)
{
    timespec start, stop;
    check(cudaDeviceSynchronize());
    clock_gettime(CLOCK_MONOTONIC, &start);
    job();
    clock_gettime(CLOCK_MONOTONIC, &stop);
    return (stop.tv_sec - start.tv_sec) * 1e6 + (stop.tv_nsec - start.tv_nsec) / 1e3;
}

void block_starts(void (*kernel)(volatile int *), int threads, int shared_kib)
{
    const int blocks = 1000 * SMS;
    cudaFuncAttributes a;
    check(cudaFuncGetAttributes(&a, kernel));
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, 227 * KIB));
    ROW("block_start", ("threads=%d shared_kib=%d registers=%d", threads, shared_kib, a.numRegs),
        "ns/block", 1e3 / blocks * warm_microseconds([&] {
                        kernel<<<blocks, threads, shared_kib * KIB>>>(NULL);
                    }));
}

void blocks()
{
    for (int threads : {1, 32, 64, 128, 192, 256, 384, 512, 768, 1024})
        block_starts(nothing, threads, 0);
    for (int threads : {32, 256, 1024}) {
        for (int shared_kib : {4, 16, 48, 100, 200}) block_starts(nothing, threads, shared_kib);
        block_starts(hold_registers<64>, threads, 0);
    }
    block_starts(hold_registers<128>, 256, 0), block_starts(hold_registers<255>, 256, 0);
    // What a wave takes beyond its blocks' own life is the time to replace a finished block.
    for (int threads : {64, 256, 1024})
        for (int life : {500, 2000, 8000})
            ROW("wave", ("threads=%d life_cycles=%d", threads, life), "us",
                warm_microseconds([&] { spin<<<200 * SMS * 2048 / threads, threads>>>(life); }) /
                    200);
}

/// Times a statement between two events, and by the clock of the host, which may not wait for it.
#define CALL(settings, ...)                                            \
    do {                                                               \
        const auto job = [&] { __VA_ARGS__; };                         \
        ROW("call_by_events", settings, "us", cold_microseconds(job)); \
        ROW("call_on_host", settings, "us", host_microseconds(job));   \
    } while (0)

void launches()
{
    CALL(("no work"));
    for (int blocks : {1, 132, 1056, 8448})
        CALL(("launch; blocks=%d", blocks), nothing<<<blocks, 256>>>());
    for (int count : {2, 4, 16, 64, 256})
        for (int blocks : {1, 1056}) {
            const auto many = [&] {
                for (int i = 0; i < count; i++) nothing<<<blocks, 256>>>();
            };
            CALL(("launches=%d blocks=%d", count, blocks), many());
            ROW("call_queued", ("launches=%d blocks=%d", count, blocks), "us",
                warm_microseconds(many, 4000000));
        }
    for (int count : {1, 2, 16})
        CALL(("launch and synchronise; times=%d", count),
             for (int i = 0; i < count; i++) nothing<<<1, 32>>>(), cudaDeviceSynchronize());
    CALL(("synchronise"), cudaDeviceSynchronize());
    int answer;
    cudaDeviceProp properties;
    CALL(("cudaDeviceGetAttribute"),
         cudaDeviceGetAttribute(&answer, cudaDevAttrMultiProcessorCount, 0));
    CALL(("cudaGetDeviceProperties"), cudaGetDeviceProperties(&properties, 0));
    CALL(("occupancy"), cudaOccupancyMaxActiveBlocksPerMultiprocessor(&answer, nothing, 256, 0));
}

void copies()
{
    const int most = 64 * MIB;
    char *device = allocate<char>(2 * most), *pageable = new char[most](), *pinned;
    check(cudaMallocHost(&pinned, most));
    for (int bytes : {4, 4 * KIB, 64 * KIB, 1 * MIB, 16 * MIB, most}) {
        const auto copy = [&](const char *name, void *to, const void *from) {
            CALL(("cudaMemcpy %s; bytes=%d", name, bytes),
                 cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
        };
        CALL(("cudaMemset; bytes=%d", bytes), cudaMemset(device, 1, bytes));
        CALL(("cudaMemset and launch; bytes=%d", bytes), cudaMemset(device, 1, bytes),
             nothing<<<1, 32>>>());
        copy("on the device", device + most, device);
        copy("from pageable", device, pageable), copy("to pageable", pageable, device);
        copy("from pinned", device, pinned), copy("to pinned", pinned, device);
        CALL(("cudaMemcpyAsync from pinned; bytes=%d", bytes),
             cudaMemcpyAsync(device, pinned, bytes, cudaMemcpyDefault));
        CALL(("cudaMemcpyAsync to pinned; bytes=%d", bytes),
             cudaMemcpyAsync(pinned, device, bytes, cudaMemcpyDefault));
    }
    CALL(("cudaMemcpyToSymbol and launch"), cudaMemcpyToSymbol(never_written, pageable, 4),
         nothing<<<1, 32>>>());
    CALL(("launch and cudaMemcpy to pageable"), nothing<<<1, 32>>>(),
         cudaMemcpy(pageable, device, 4, cudaMemcpyDefault));
    delete[] pageable;
}

void allocations(const char *state)
{
    for (int bytes : {4, 256 * KIB, 4 * MIB, 64 * MIB}) {
        void *p;
        double us;
        ROW("call_on_host", ("cudaMalloc; %s bytes=%d", state, bytes), "us",
            us = host_microseconds([&] { cudaMalloc(&p, bytes); }), cudaFree(p), us);
        CALL(("cudaMalloc, launch, cudaFree; %s bytes=%d", state, bytes), cudaMalloc(&p, bytes),
             nothing<<<1, 32>>>(), cudaFree(p));
        CALL(("cudaMallocAsync, launch, cudaFreeAsync; %s bytes=%d", state, bytes),
             cudaMallocAsync(&p, bytes, 0), nothing<<<1, 32>>>(), cudaFreeAsync(p, 0));
    }
}

__global__ void sync_grid(int times)
{
    for (int i = 0; i < times; i++) cooperative_groups::this_grid().sync();
}

void grid_syncs()
{
    for (dim3 shape : {dim3(1, 256), dim3(SMS, 256), dim3(2 * SMS, 1024), dim3(8 * SMS, 256),
                       dim3(32 * SMS, 64)})
        for (int times : {0, 100}) {
            void *arguments[] = {&times};
            ROW("grid_sync", ("blocks=%d threads=%d times=%d", shape.x, shape.y, times), "us",
                warm_microseconds(
                    [&] { cudaLaunchCooperativeKernel(sync_grid, shape.x, shape.y, arguments); }));
        }
}

int main()
{
    blocks();
    launches();
    grid_syncs();
    // The runtime takes small arrays from a larger piece, which it keeps while any of them lives.
    allocations("alone");
    void *pooled;
    allocate<int>(1), check(cudaMallocAsync(&pooled, 4, 0));
    allocations("beside a small array");
    copies();
}
