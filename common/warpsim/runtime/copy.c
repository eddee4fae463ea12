/**
 * @file copy.c
 * @brief The many spellings of a copy and a fill.
 */
#include "warpsim/ptx/addresses.h"
#include "warpsim/runtime/runtime.h"

/// Stands for the stream of a call that has none, and so waits.
#define BLOCKING ((cudaStream_t)wsr_pointer(UINT64_MAX))

static copy_end end_at(const void *start, size_t pitch, size_t width, size_t height)
{
    const bool on_host = !address_is_device((uintptr_t)start) && width && height;
    return (copy_end){(uintptr_t)start, pitch,
                      on_host ? wsr_host_room(start, pitch * (height - 1) + width) : 0};
}

static cudaError_t transfer(request_type type, copy_end to, copy_end from, size_t width,
                            size_t height, enum cudaMemcpyKind direction, cudaStream_t stream)
{
    const bool is_async = stream != BLOCKING;
    const bool is_early = type == REQUEST_COPY && is_async && height &&
                          wsr_host_function_wrote(from.address, from.pitch * (height - 1) + width);
    return wsr_call(&(wsr_exchange){
        .request = {type, .stream = is_async ? (uintptr_t)stream : 0,
                    .copy = {to, from, width, height, direction, is_async, is_early}}});
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind direction,
                              cudaStream_t stream)
{
    return transfer(REQUEST_COPY, end_at(to, to_pitch, width, height),
                    end_at(from, from_pitch, width, height), width, height, direction, stream);
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind direction)
{
    return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, direction, BLOCKING);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, enum cudaMemcpyKind direction,
                            cudaStream_t stream)
{
    return cudaMemcpy2DAsync(to, size, from, size, size, 1, direction, stream);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, enum cudaMemcpyKind direction)
{
    return cudaMemcpyAsync(to, from, size, direction, BLOCKING);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int byte, size_t width, size_t height,
                              cudaStream_t stream)
{
    return transfer(REQUEST_FILL, (copy_end){(uintptr_t)to, pitch, 0},
                    (copy_end){.address = (uint8_t)byte}, width, height, cudaMemcpyDefault, stream);
}

cudaError_t cudaMemset2D(void *to, size_t pitch, int byte, size_t width, size_t height)
{
    return cudaMemset2DAsync(to, pitch, byte, width, height, BLOCKING);
}

cudaError_t cudaMemsetAsync(void *to, int byte, size_t size, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, size, byte, size, 1, stream);
}

cudaError_t cudaMemset(void *to, int byte, size_t size)
{
    return cudaMemsetAsync(to, byte, size, BLOCKING);
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol)
{
    uint64_t address = 0, size = 0;
    const cudaError_t error = wsr_find_variable(symbol, &address, &size);
    *pointer = wsr_pointer(address);
    return error;
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol)
{
    return wsr_find_variable(symbol, &(uint64_t){0}, size);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, enum cudaMemcpyKind direction,
                                    cudaStream_t stream)
{
    void *to = NULL;
    const cudaError_t error = cudaGetSymbolAddress(&to, symbol);
    return error ? error : cudaMemcpyAsync((char *)to + offset, from, size, direction, stream);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               enum cudaMemcpyKind direction)
{
    return cudaMemcpyToSymbolAsync(symbol, from, size, offset, direction, BLOCKING);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      enum cudaMemcpyKind direction, cudaStream_t stream)
{
    void *from = NULL;
    const cudaError_t error = cudaGetSymbolAddress(&from, symbol);
    return error ? error : cudaMemcpyAsync(to, (char *)from + offset, size, direction, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 enum cudaMemcpyKind direction)
{
    return cudaMemcpyFromSymbolAsync(to, symbol, size, offset, direction, BLOCKING);
}
