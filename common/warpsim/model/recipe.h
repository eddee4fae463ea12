/**
 * @file recipe.h
 * @brief What each PTX instruction becomes on the card.
 *
 * The simulator runs PTX, but a card runs what ptxas makes of it. ptxas merges some instructions,
 * turns short branches into predicates, widens neighbouring accesses to shared memory, and unrolls
 * short loops. A recipe says what it is likely to do with one instruction.
 */
#ifndef MODEL_RECIPE_H
#define MODEL_RECIPE_H

#include "warpsim/ptx/program.h"

/** @brief How many rounds of a short loop ptxas puts into one. */
enum { UNROLLED_ROUNDS = 4 };

typedef struct {
    isa_cost cost;   /**< With no issues, it is part of some other instruction. */
    uint32_t leader; /**< If not 0: one more than the shared access that does its work too. */
    uint8_t width;   /**< If not 0: the bytes of the shared access that does others' work too. */
    uint16_t flops;  /**< For each lane. */
    uint16_t live_words;  /**< The registers that hold values before it. */
    bool is_boundary;     /**< ptxas moves no instruction past it. */
    bool is_predicate;    /**< A branch that is replaced by predicates. */
    bool is_unrolled;     /**< It counts or ends a round, in a loop that ptxas unrolls. */
    bool waits_for_block; /**< A barrier for all its warps. */
    bool is_poll;         /**< A loop reads the same place until another thread has changed it. */
    bool is_uniform;      /**< The compiler can see that all lanes use one address. */
    bool adds_one;        /**< An atomic that counts. */
    bool skips_l1, is_read_only;
} recipe;

/** @brief One for each instruction, to free(). */
recipe *recipes_for(const program *code);

/** @brief A `match` takes the lanes that hold one value at a time. */
isa_cost match_cost(unsigned groups);

/** @name The steps of recipes_for(), in their order
 * @{ */
void recipes_merge(const program *code, recipe *recipes);
void recipes_shape_control(const program *code, recipe *recipes);
void recipes_count_registers(const program *code, recipe *recipes);
/** @} */

#endif
