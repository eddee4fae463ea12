/**
 * @file streams.c
 * @brief Streams, events and waiting. Work is done when it is asked for, so a query is a wait.
 */
#include "warpsim/runtime/runtime.h"

static wsr_exchange about_order(order_action action, cudaStream_t stream, cudaEvent_t event)
{
    return (wsr_exchange){.request = {REQUEST_ORDER, .stream = (uintptr_t)stream,
                                      .order = {(uintptr_t)event, .action = action}}};
}

static cudaError_t order(order_action action, cudaStream_t stream, cudaEvent_t event)
{
    wsr_exchange x = about_order(action, stream, event);
    return wsr_call(&x);
}

static cudaError_t create(order_action action, unsigned flags, void *handle)
{
    if (!handle) return wsr_result(cudaErrorInvalidValue);
    wsr_exchange x = about_order(action, NULL, NULL);
    x.request.order.flags = flags;
    const cudaError_t error = wsr_call(&x);
    if (!error) memcpy(handle, &x.reply.values[0], sizeof(void *));
    return error;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return order(ORDER_WAIT_FOR_DEVICE, NULL, NULL);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return create(ORDER_CREATE_STREAM, flags, stream);
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return cudaStreamCreateWithFlags(stream, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least) *least = 0;
    if (greatest) *greatest = 0;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return order(ORDER_DESTROY_STREAM, stream, NULL);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return order(ORDER_WAIT_FOR_STREAM, stream, NULL);
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return cudaStreamSynchronize(stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    (void)flags;
    return order(ORDER_STREAM_WAITS_FOR_EVENT, stream, event);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    (void)stream;
    *status = cudaStreamCaptureStatusNone;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    return create(ORDER_CREATE_EVENT, flags, event);
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    return order(ORDER_DESTROY_EVENT, NULL, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return order(ORDER_RECORD_EVENT, stream, event);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags)
{
    (void)flags;
    return cudaEventRecord(event, stream);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return order(ORDER_WAIT_FOR_EVENT, NULL, event);
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return cudaEventSynchronize(event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end)
{
    wsr_exchange x = about_order(ORDER_TIME_BETWEEN_EVENTS, NULL, start);
    x.request.order.other_event = (uintptr_t)end;
    const cudaError_t error = wsr_call(&x);
    if (!error) *milliseconds = (float)((double)(int64_t)x.reply.values[0] / 1e6);
    return error;
}
