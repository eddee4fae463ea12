/**
 * @file dataflow.h
 * @brief Questions about where a value in a kernel's code comes from.
 *
 * The answers come from a short look backwards through the code, not from a run.
 */
#ifndef CHECKS_DATAFLOW_H
#define CHECKS_DATAFLOW_H

#include "warpsim/ptx/program.h"

/** @brief A slot, as one instruction reads it. */
typedef struct {
    const instruction *user;
    slot which;
} operand_use;

/** @brief The instructions from `head` to `latch`, which branches back to it. */
typedef struct {
    const instruction *head, *latch;
} code_loop;

/** @brief The nearest earlier instruction that writes the slot, or NULL. */
const instruction *definition_of(const program *code, operand_use use);

/** @brief Whether two operands are computed in the same way from the same values. */
bool same_value(const program *code, operand_use a, operand_use b);

/** @brief Whether an operand is a number in the code. If so, @p value gets it. */
bool is_literal(const program *code, operand_use use, uint64_t *value);

/** @brief Whether two memory instructions are sure to use one address. */
bool same_address(const program *code, const instruction *a, const instruction *b);

/** @brief Whether a value is computed only from literals, parameters and what they point to. */
bool is_uniform(const program *code, operand_use use);

/** @brief The same, but `blockIdx` may go into it too. */
bool is_same_in_block(const program *code, operand_use use);

/** @brief Whether arithmetic leads from `blockIdx` to a value. */
bool comes_from_block_index(const program *code, operand_use use);

/** @brief The innermost loop around an instruction. Its `latch` is NULL if there is none. */
code_loop loop_around(const program *code, const instruction *step);

/** @brief Whether an operand has the same value in every round of a loop. */
bool is_invariant(const program *code, code_loop around, operand_use use);

#endif
