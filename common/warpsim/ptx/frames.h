/**
 * @file frames.h
 * @brief What a function keeps on the stack: its local arrays, and values that outlive a call.
 */
#ifndef PTX_FRAMES_H
#define PTX_FRAMES_H

#include "warpsim/ptx/slots.h"

/**
 * @brief Finds where each of a function's local variables starts.
 *
 * nvcc puts them all in one PTX array, and takes the address of each with `add.u64 r, %SP, start`.
 * It reaches elements and members from that address, never from `%SP` by another `add.u64`. Each
 * such start becomes an OPERAND_LOCAL_START, so that a pointer knows the variable it was made for.
 */
void find_local_arrays(ptx_function *function);

/** @brief The size of the local variable that starts at `local_starts.items[number]`. */
uint32_t local_array_size(const ptx_function *function, size_t number);

typedef struct {
    LIST(uint32_t) registers; /**< Those that some call must not overwrite. */
    /** The least that a card's frame can be, if the function is recursive. ptxas may need more. */
    uint32_t card_bytes;
} kept_values;

kept_values values_kept_over_calls(const ptx_function *function, const block_layout *layout,
                                   const register_use *uses);

/** @brief False only if every way through the function writes each register before it reads it. */
bool may_read_unwritten(const ptx_function *function, const block_layout *layout,
                        const register_use *uses);

#endif
