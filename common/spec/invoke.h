/**
 * @file invoke.h
 * @brief Calls a function whose parameters are known only at run time, through libffi.
 *
 * It needs nothing else from this folder, so the grader's driver links it and no lab's answer.
 */
#ifndef SPEC_INVOKE_H
#define SPEC_INVOKE_H

#include <stdint.h>

enum { MAX_ARGUMENTS = 12 };

typedef enum { C_VOID, C_INT, C_UNSIGNED, C_LONG, C_FLOAT, C_DOUBLE, C_POINTER } c_type;

/** @brief A function's type, and the values to pass. A value fills the first bytes of its word.
 * It has no padding, which could carry something of the grader's to the driver. */
typedef struct {
    c_type returns;
    unsigned count;
    c_type types[MAX_ARGUMENTS];
    uint64_t values[MAX_ARGUMENTS];
} invocation;

/** @brief The program's own function of that name; it must be linked with `-rdynamic`. */
void *function_named(const char *name);

/** @return What @p function returned, in the first bytes of a word. */
uint64_t invoke(void *function, invocation how);

/** @brief The file of the libffi that this program has loaded. */
const char *invoke_library(void);

#endif
