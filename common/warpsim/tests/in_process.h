/**
 * @file in_process.h
 * @brief Parses, links and runs PTX inside a test, with no nvcc and no server.
 */
#ifndef TESTS_IN_PROCESS_H
#define TESTS_IN_PROCESS_H

#include <criterion/criterion.h>

#include "warpsim/machine/machine.h"

enum { TEST_WORDS = 256 };

/**
 * @brief Parses a kernel with this body, after which the module has one function.
 *
 * The body may use `%p0`, `%h0`, `%r0` and `%d0` to 199 of each. `%data` points to TEST_WORDS words
 * of global memory, and `%mine` to the word of the thread, whose number is `%me`.
 */
ptx_module *parse_kernel(const isa_row *const *families, const char *body);

/** @brief What the kernel's first unsupported statement is, or NULL if it has none. */
const char *first_unsupported(const ptx_module *module);

/** @brief Links the kernel, with or without vector code. Destroy the program before the module. */
program *link_kernel(ptx_module *module, bool with_vector_code);

/** @brief Runs one warp on a copy of @p data, and copies it back. */
launch_outcome run_warp(const program *code, uint32_t data[TEST_WORDS]);

/** @brief The next of a seeded sequence of random numbers. */
uint64_t next_number(uint64_t *state);

#endif
