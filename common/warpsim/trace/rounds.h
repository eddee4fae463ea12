/**
 * @file rounds.h
 * @brief Writes a warp's instructions into its trace, less the later rounds of long loops.
 */
#ifndef TRACE_ROUNDS_H
#define TRACE_ROUNDS_H

#include "warpsim/trace/trace.h"

enum { MOST_ROUNDS = 64, DEEPEST_LOOP = 8 };

/** @brief What all warps know of the loop that starts at one instruction. */
typedef struct {
    uint32_t end;  /**< One past its last instruction; 0 if no loop starts here. */
    uint32_t kept; /**< The same in all warps, so that their barriers still match. */
    bool is_whole; /**< Its warps signal others that are in other loops, so every round is kept. */
} loop_facts;

/** @brief A loop that a warp is in. */
typedef struct {
    uint32_t head, end, depth, rounds;
    uint32_t length_before;           /**< Of the warp's trace. */
    uint32_t first_span[MOST_ROUNDS]; /**< Of each round. */
} open_loop;

/** @brief All zero but for `trace` is a warp that has not started. */
typedef struct {
    warp_trace *trace;
    uint32_t next_pc, loop_count;
    uint32_t cut_end, cut_rounds; /**< Of the last loop that had rounds left out. */
    bool is_muted;                /**< The innermost loop has had its rounds. */
    double muted_weight;          /**< What has run since. */
    open_loop loops[DEEPEST_LOOP];
} warp_writer;

/** @brief One item for each instruction, to free(). */
loop_facts *find_loops(const program *code);

void write_instruction(warp_writer *writer, loop_facts *loops, const warp *w, uint32_t pc);

/** @brief Call it when the warp will run no more. */
void finish_writing(warp_writer *writer);

#endif
