/**
 * @file runtime.h
 * @brief What the parts of the stand-in for libcudart share.
 *
 * This code runs inside the program, so it is trusted with nothing: it only forwards requests.
 * Its names start with `wsr_` to keep clear of the program's own.
 */
#ifndef RUNTIME_RUNTIME_H
#define RUNTIME_RUNTIME_H

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "warpsim/protocol.h"

/** @brief One request and what came back. */
typedef struct {
    request request;
    const void *payload;
    reply reply;
    void *answer; /**< The reply's payload, to free(). */
    int file;     /**< A descriptor that came with the reply, or -1. */
} wsr_exchange;

/** @brief Addresses and handles cross the socket as numbers. */
static inline void *wsr_pointer(uint64_t number)
{
    return (void *)(uintptr_t)number; // NOLINT(performance-no-int-to-ptr)
}

// connection.c
/** @brief Makes a request, with the caller's stack if it has none yet, and records any error. */
cudaError_t wsr_call(wsr_exchange *x);
/** @brief wsr_call() for a request with only its type and a payload. */
cudaError_t wsr_call_with_text(wsr_exchange *x, request_type type, const char *text);
/** @brief Asks about a fault. Safe in a signal handler. */
reply wsr_call_from_handler(request *fault);
/** @brief Adds the program's own frames of the current stack. */
void wsr_add_stack(request *r);
cudaError_t wsr_unsupported(const char *what);

// errors.c
/** @brief Remembers an error for cudaGetLastError(), and returns it. */
cudaError_t wsr_result(cudaError_t error);

// guards.c
void wsr_set_guards(const guard *guards, uint32_t count);
/** @brief Whether some of the program's own memory, which it has registered, is protected. */
bool wsr_has_guards(void);

// host_functions.c
/** @brief Whether a host function that has not been waited for changed some of these bytes. */
bool wsr_host_function_wrote(uint64_t address, uint64_t size);
void wsr_host_has_waited(void);

// host_blocks.c
// The C library's own, under the names that it exports for programs that wrap them.
void *__libc_malloc(size_t size);
void __libc_free(void *block);
/** @brief Fills new memory with UNSET_HOST_WORD, and returns it. Accepts NULL. */
void *wsr_mark_unset(void *start, size_t size);
/** @brief The size of a block from malloc(), or 0 if it is not known. */
size_t wsr_host_block_size(const void *start);
/** @brief Gives each known block in turn. @p position starts at 0. */
bool wsr_next_host_block(size_t *position, const void **start, size_t *size);
/** @brief How many of @p wanted bytes of ordinary host memory are known to be at an address. */
uint64_t wsr_host_room(const void *start, uint64_t wanted);

// per_thread.c
/** @brief What stream 0 stands for in the call in hand. */
extern _Thread_local cudaStream_t wsr_default_stream;

// registration.c
typedef struct {
    uint64_t handle;
    parameter_place *parameters;
    size_t parameter_count;
    int architecture; /**< As in 90. */
} wsr_kernel;

cudaError_t wsr_find_kernel(const void *host_function, const wsr_kernel **found);
cudaError_t wsr_find_variable(const void *symbol, uint64_t *address, uint64_t *size);

// memory.c
cudaError_t wsr_allocate_shared(void **pointer, size_t size, memory_kind kind);

#endif
