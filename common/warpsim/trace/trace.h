/**
 * @file trace.h
 * @brief Records what the warps of a few blocks did: their instructions, and their addresses.
 *
 * A trace is short even when the launch is long. It follows about 20 blocks from all over the grid.
 * Of a long loop it keeps the first rounds, and gives the later half of those a larger weight, so
 * that the weights add up to what really ran. A loop in which warps signal each other is kept
 * whole.
 */
#ifndef TRACE_TRACE_H
#define TRACE_TRACE_H

#include "warpsim/machine/machine.h"

/** @brief Instructions that a warp ran one after another. */
typedef struct {
    uint32_t first, count;
    float weight; /**< How many times this happened, for the once that it is recorded. */
} trace_span;

/** @brief A gate is an mbarrier or a named barrier. */
typedef enum {
    USES_NO_GATE,
    SIGNALS_GATE,       /**< The phase cannot end before this instruction's work has. */
    COPIES_SIGNAL_GATE, /**< The same for the warp's copies so far. */
    WAITS_AT_GATE,
} gate_use;

/** @brief One memory_access, or one use of a gate. */
typedef struct {
    uint32_t position; /**< How many of the warp's recorded instructions came before its own. */
    uint32_t moment;   /**< Puts the requests of all warps and blocks in order. */
    lane_mask lanes;
    uint32_t offsets; /**< If it is dense, the first lane's. Else where the block keeps all 32. */
    uint8_t array;    /**< In the trace's `arrays`, for global memory. */
    uint8_t memory;   /**< region_kind */
    uint8_t kind;     /**< access_kind */
    uint8_t size;
    bool is_dense;
    bool is_idle; /**< A compare-and-swap that offers the value which it expects. */
    uint8_t gate; /**< gate_use. If not 0, `offsets` is the number of a phase, from 1. */
} trace_request;

static inline bool has_match_groups(const instruction *step)
{
    return step->form.role == ROLE_VOTE && step->form.row->timing == TIME_SEQUENCE;
}

typedef struct {
    LIST(trace_span) spans;
    LIST(trace_request) requests;
    LIST(uint8_t) match_groups; /**< The different values that each `match.any` found. */
    uint32_t length;            /**< Recorded instructions. */
} warp_trace;

typedef struct {
    uint64_t number;
    bool has_ended;
    double instructions;  /**< Its warps' weights, added up. */
    uint32_t phase_count; /**< Of all its gates. */
    warp_trace *warps;
    LIST(uint32_t) offsets;
} block_trace;

/** @brief An allocation that the followed blocks used. */
typedef struct {
    uint64_t base, size;
    region_kind kind;
    uint32_t low, high; /**< The offsets that they used lie in here, in every round of a loop. */
} trace_array;

enum { MAX_TRACED_ARRAYS = 64 };

typedef struct {
    const program *code;
    uint64_t block_count;
    uint32_t block_threads, block_warps, shared_bytes;
    LIST(block_trace) blocks; /**< By rising number. */
    LIST(trace_array) arrays;

    /** If every block ran: the instructions of all, and of the block that ran the most. Else 0. */
    uint64_t instructions, most_instructions, busiest_block;
} launch_trace;

typedef struct tracer tracer;

/** @brief Attaches a tracer, which is switched off. */
tracer *tracer_attach(machine *m);
void tracer_switch(tracer *t, bool on);

/** @brief The last launch's trace, until the next launch starts. */
const launch_trace *tracer_result(const tracer *t);

/** @brief Accepts NULL. */
void tracer_destroy(tracer *t);

/** @brief Fills in the lanes, offsets, size and kind of a request that @p b made. */
void trace_unpack(const block_trace *b, const trace_request *r, memory_access *into);

#endif
