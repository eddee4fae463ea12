/**
 * @file traced.h
 * @brief Traces a launch of some PTX inside a test.
 */
#ifndef MODEL_TESTS_TRACED_H
#define MODEL_TESTS_TRACED_H

#include "warpsim/tests/in_process.h"
#include "warpsim/trace/trace.h"

enum { TRACED_BYTES = 64 << 20 };

/** @brief Gives `%r199` the thread's number in the grid, and `%d199` the address of that word. */
#define OWN_WORD                                                                            \
    "mov.u32 %r198, %ctaid.x; mov.u32 %r197, %ntid.x; mad.lo.u32 %r199, %r198, %r197, %me;" \
    "mad.wide.u32 %d199, %r199, 4, %data;"

typedef struct {
    const launch_trace *trace;
    uint64_t instructions;
} traced_launch;

/**
 * @brief Runs a body as parse_kernel() takes it, on TRACED_BYTES of zeros.
 * @return What lasts until the next call.
 */
traced_launch trace_launch(const char *body, uint32_t blocks, uint32_t threads);

#endif
