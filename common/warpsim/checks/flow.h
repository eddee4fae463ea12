/**
 * @file flow.h
 * @brief Where the values in a kernel can get to. The answers come from its code, not from a run.
 */
#ifndef CHECKS_FLOW_H
#define CHECKS_FLOW_H

#include "warpsim/ptx/program.h"

/**
 * @brief Whether the value that a load brings can change what a block does.
 *
 * A merge reads its bounds from a table, and does other work if they are wrong. A scan only adds a
 * table's totals to its results, and does the same work whatever they are.
 * @param load If NULL, any load from global memory.
 * @param access If not NULL, only the address of this instruction counts.
 * @return False only if the value can reach no address and no guard. Calls are not followed.
 */
bool load_steers(const program *code, const instruction *load, const instruction *access);

/** @brief Whether a kernel can pass on a number that has been a float, or only a part of a word. */
bool stores_narrow_numbers(const program *code);

#endif
