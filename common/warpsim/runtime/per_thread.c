/**
 * @file per_thread.c
 * @brief The names that calls have under `--default-stream=per-thread`, where stream 0 means
 * cudaStreamPerThread. All host threads share that stream here, which can only hide a fault.
 */
#include "warpsim/runtime/nvcc_calls.h"
#include "warpsim/runtime/runtime.h"

_Thread_local cudaStream_t wsr_default_stream;

/// Defines a twin of a call, which makes that call with the other default stream.
#define TWIN(name, suffix, parameters, arguments) \
    __typeof__(name) name##suffix;                \
    cudaError_t name##suffix parameters           \
    {                                             \
        wsr_default_stream = cudaStreamPerThread; \
        const cudaError_t error = name arguments; \
        wsr_default_stream = NULL;                \
        return error;                             \
    }

typedef enum cudaMemcpyKind way;

// clang-format off
// NOLINTBEGIN(performance-no-int-to-ptr): cudaStreamPerThread is a number.
TWIN(cudaMemcpy, _ptds, (void *to, const void *from, size_t size, way how), (to, from, size, how))
TWIN(cudaMemcpyAsync, _ptsz, (void *to, const void *from, size_t size, way how, cudaStream_t s), (to, from, size, how, s))
TWIN(cudaMemcpy2D, _ptds, (void *to, size_t to_pitch, const void *from, size_t pitch, size_t width, size_t height, way how), (to, to_pitch, from, pitch, width, height, how))
TWIN(cudaMemcpy2DAsync, _ptsz, (void *to, size_t to_pitch, const void *from, size_t pitch, size_t width, size_t height, way how, cudaStream_t s), (to, to_pitch, from, pitch, width, height, how, s))
TWIN(cudaMemcpyToSymbol, _ptds, (const void *to, const void *from, size_t size, size_t offset, way how), (to, from, size, offset, how))
TWIN(cudaMemcpyToSymbolAsync, _ptsz, (const void *to, const void *from, size_t size, size_t offset, way how, cudaStream_t s), (to, from, size, offset, how, s))
TWIN(cudaMemcpyFromSymbol, _ptds, (void *to, const void *from, size_t size, size_t offset, way how), (to, from, size, offset, how))
TWIN(cudaMemcpyFromSymbolAsync, _ptsz, (void *to, const void *from, size_t size, size_t offset, way how, cudaStream_t s), (to, from, size, offset, how, s))
TWIN(cudaMemset, _ptds, (void *to, int byte, size_t size), (to, byte, size))
TWIN(cudaMemsetAsync, _ptsz, (void *to, int byte, size_t size, cudaStream_t s), (to, byte, size, s))
TWIN(cudaMemset2D, _ptds, (void *to, size_t pitch, int byte, size_t width, size_t height), (to, pitch, byte, width, height))
TWIN(cudaMemset2DAsync, _ptsz, (void *to, size_t pitch, int byte, size_t width, size_t height, cudaStream_t s), (to, pitch, byte, width, height, s))
TWIN(cudaMallocAsync, _ptsz, (void **pointer, size_t size, cudaStream_t s), (pointer, size, s))
TWIN(cudaFreeAsync, _ptsz, (void *pointer, cudaStream_t s), (pointer, s))
TWIN(cudaStreamSynchronize, _ptsz, (cudaStream_t s), (s))
TWIN(cudaStreamQuery, _ptsz, (cudaStream_t s), (s))
TWIN(cudaStreamIsCapturing, _ptsz, (cudaStream_t s, enum cudaStreamCaptureStatus *status), (s, status))
TWIN(cudaStreamWaitEvent, _ptsz, (cudaStream_t s, cudaEvent_t event, unsigned flags), (s, event, flags))
TWIN(cudaStreamAddCallback, _ptsz, (cudaStream_t s, cudaStreamCallback_t function, void *argument, unsigned flags), (s, function, argument, flags))
TWIN(cudaStreamAttachMemAsync, _ptsz, (cudaStream_t s, void *pointer, size_t size, unsigned flags), (s, pointer, size, flags))
TWIN(cudaEventRecord, _ptsz, (cudaEvent_t event, cudaStream_t s), (event, s))
TWIN(cudaEventRecordWithFlags, _ptsz, (cudaEvent_t event, cudaStream_t s, unsigned flags), (event, s, flags))
TWIN(cudaLaunchHostFunc, _ptsz, (cudaStream_t s, cudaHostFn_t function, void *argument), (s, function, argument))
TWIN(cudaLaunchKernelExC, _ptsz, (const cudaLaunchConfig_t *config, const void *kernel, void **arguments), (config, kernel, arguments))
#define LAUNCH(name) TWIN(name, _ptsz, (const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared, cudaStream_t s), (kernel, grid, block, arguments, shared, s))
LAUNCH(cudaLaunchKernel)
LAUNCH(cudaLaunchCooperativeKernel)
LAUNCH(__cudaLaunchKernel)
// NOLINTEND(performance-no-int-to-ptr)
// clang-format on
