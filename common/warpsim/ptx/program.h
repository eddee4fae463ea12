/**
 * @file program.h
 * @brief A kernel and the functions that it can call, decoded once and ready to run.
 *
 * Every operand is a slot: 32 adjacent lanes of 32 or 64 bits. Literals, parameters and special
 * registers are slots too, so that no instruction has to ask what kind of operand it has.
 *
 * The code is laid out so that a loop is contiguous and comes before what follows it, and both
 * arms of a branch come before the place where they join. Running the lanes with the lowest
 * address first therefore brings a warp back together as early as possible.
 */
#ifndef PTX_PROGRAM_H
#define PTX_PROGRAM_H

#include "warpsim/ptx/module.h"

/** @brief Twice the number of the slot's first 128-byte row, plus one if its lanes are 64 bits. */
typedef uint32_t slot;

/** @brief Reads as zero. As a guard, it means that there is none. */
enum { SLOT_ZERO = 0, ROW_BYTES = 128 };

static inline bool slot_is_wide(slot s)
{
    return s & 1;
}

static inline uint32_t slot_row(slot s)
{
    return s >> 1;
}

/** @brief Works out all 32 lanes of a result at once. */
typedef void lane_function(void *result, const void *a, const void *b, const void *c);

/** @brief Gives the lanes in which a comparison holds. */
typedef uint32_t test_function(const void *a, const void *b);

/** @brief A slot, taken apart beforehand. */
typedef struct {
    uint32_t offset, is_own;
} fast_slot;

/** @brief The instructions that a warp can run with few questions asked, if nobody watches it. */
typedef enum {
    SHORTCUT_NONE,
    SHORTCUT_ARITHMETIC,
    SHORTCUT_TEST_AND_BRANCH, /**< A comparison, which only the branch after it reads. */
    SHORTCUT_BRANCH,
    SHORTCUT_ACCESS,
    SHORTCUT_BARRIER,
    SHORTCUT_EXIT
} shortcut_kind;

struct warp;
struct instruction;
typedef void access_function(struct warp *w, const struct instruction *step, uint32_t lanes);

typedef struct instruction {
    // The first few are the machine's to fill in.
    lane_function *fast;          /**< NULL where it has no such function. */
    test_function *fast_test;     /**< Likewise. */
    access_function *fast_access; /**< Likewise. */
    fast_slot fast_out, fast_in[3], fast_guard;
    /** Where a branch goes if `fast_guard` is false, and if it is true. */
    const struct instruction *ways[2];
    shortcut_kind shortcut;

    uint32_t pc;     /**< Its place in the code. */
    slot *out, *in;  /**< Each has at least PADDED_OPERANDS; the spare ones are SLOT_ZERO. */
    input_use *uses; /**< One for each input. */
    ptx_form form;
    slot guard;
    bool guard_negated;
    bool uses_up_guard; /**< A branch, after which nothing reads its guard. */
    uint16_t out_count, in_count;
    uint32_t target, otherwise; /**< Where a branch goes if its guard holds, and if not. */
    uint32_t first_argument, argument_count; /**< A call's part of the program's `arguments`. */
    uint32_t place;                          /**< For a barrier or a call, see ptx_place(). */
    uint32_t location;                       /**< In the module's `locations`. */
    uint32_t text_offset;                    /**< Its statement's. */
    site *where;
    const char *unsupported;
} instruction;

/** @brief A slot that holds its value before the first instruction. */
typedef struct {
    slot destination;
    ptx_operand value; /**< A literal, a special register or a parameter's value. */
} preset;

typedef struct {
    bool is_linked;
    uint32_t entry, frame_bytes;
    uint32_t card_bytes;   /**< Its frame on a card; without ptxas, the least that it can be. */
    LIST(slot) parameters; /**< Each gets the address of one of the caller's arguments. */
} linked_function;

typedef struct {
    const char *name; /**< Mangled. */
    uint32_t offset, size;
    bool is_dynamic;  /**< Its size comes with the launch. */
    bool is_reserved; /**< The card keeps it for libraries, beside what the kernel asks for. */
} shared_array;

typedef struct {
    uint32_t offset, size; /**< In its frame. */
} local_array;

/** @brief What a thread needs on the card, as ptxas reports it. All are 0 where it is unknown. */
typedef struct {
    uint32_t registers, stack_bytes;
    uint32_t spill_store_bytes, spill_load_bytes; /**< Summed over its code, not over a run. */
} kernel_resources;

typedef struct program {
    const ptx_module *module;
    const ptx_function *kernel;
    LIST(instruction) code; /**< The kernel starts at 0. */
    LIST(uint32_t) arguments;
    linked_function *functions; /**< By their numbers in the module. */
    size_t function_count;
    uint32_t frame_bytes;       /**< The kernel's own part of each thread's stack. */
    uint64_t fixed_stack_bytes; /**< What all its functions that are not recursive need, at most. */
    LIST(local_array) local_arrays; /**< Number k is item k - 1; see LOCAL_WINDOW. */

    kernel_resources resources;

    uint32_t common_rows; /**< Rows below this are the same for all warps, and never written. */
    uint32_t rows;
    bool may_read_unwritten; /**< Some way through the code reads a register before its write. */
    slot stack_pointer;
    LIST(preset) presets;

    LIST(shared_array) shared_arrays;
    uint64_t static_shared_bytes; /**< As a card would count them. */
    uint32_t dynamic_shared_offset;
    bool from_library;
    const char *unsupported; /**< Why the simulator cannot launch it, or NULL. */
} program;

/**
 * @brief Decodes a kernel. The module must outlive the program.
 * @param addresses Where each of the module's global and constant variables is.
 */
program *program_link(ptx_module *module, size_t kernel, const uint64_t *addresses);
void program_destroy(program *code);

#endif
