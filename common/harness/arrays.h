/**
 * @file arrays.h
 * @brief A call's arrays on their way to the device and back. A failure ends the process.
 *
 * These are the steps of any CUDA host program, in order. If a call takes host pointers, its
 * arrays stay on the host.
 */
#ifndef HARNESS_ARRAYS_H
#define HARNESS_ARRAYS_H

#include "spec/call.h"

/** @brief Allocates each array, and copies the inputs there. */
void arrays_upload(lab_call *call);

/** @brief Makes the arrays that a call changes hold again what they must hold on entry. */
void arrays_reset(const lab_call *call);

/** @brief Calls @p function on them, and keeps what it returns. */
void arrays_pass_to(void *function, const lab_call *call);

/** @brief Copies each output to its `after`. */
void arrays_download(const lab_call *call);

void arrays_free(const lab_call *call);

/** @brief The pointer that the function gets. */
void *array_place(const argument *array);

/** @brief cudaMemcpy() of a whole array, in any direction. */
void array_copy(const argument *array, void *to, const void *from);

#endif
