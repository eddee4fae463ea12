#include "harness/arrays.h"

#include <string.h>

#include "harness/backend.h"
#include "harness/cuda_check.h"

#define EACH_ARRAY(array, call)                                                            \
    for (__auto_type array = (call)->arguments; array < (call)->arguments + (call)->count; \
         array++)                                                                          \
        if (array->role != SCALAR)

void *array_place(const argument *array)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the grader keeps simulated addresses there too.
    return (void *)array->address;
}

void array_copy(const argument *array, void *to, const void *from)
{
    CUDA_CHECK(cudaMemcpy(to, from, argument_bytes(array), cudaMemcpyDefault));
}

static void restore(const lab_call *call, const argument *array)
{
    if (call->on_host)
        memcpy(array_place(array), array->before, argument_bytes(array));
    else if (is_input(array))
        array_copy(array, array_place(array), array->before);
    else
        backend_spoil(array_place(array), argument_bytes(array));
}

void arrays_upload(lab_call *call)
{
    EACH_ARRAY (array, call) {
        void *place = array->after;
        if (!call->on_host) CUDA_CHECK(cudaMalloc(&place, argument_bytes(array)));
        array->address = (uintptr_t)place;
        if (array->role == INPUT) restore(call, array);
    }
}

void arrays_reset(const lab_call *call)
{
    EACH_ARRAY (array, call) {
        if (array->role != INPUT) restore(call, array);
    }
}

void arrays_pass_to(void *function, const lab_call *call)
{
    const uint64_t returned = invoke(function, call_invocation(call));
    if (call->result.count) memcpy(call->result.after, &returned, sizeof returned);
}

void arrays_download(const lab_call *call)
{
    EACH_ARRAY (array, call) {
        if (is_output(array) && !call->on_host) array_copy(array, array->after, array_place(array));
    }
}

void arrays_free(const lab_call *call)
{
    EACH_ARRAY (array, call) {
        if (!call->on_host) CUDA_CHECK(cudaFree(array_place(array)));
    }
}
