/**
 * @file assembler.h
 * @brief Asks ptxas how many registers and how much stack each kernel needs on the card.
 *
 * The simulator assembles the same text that it runs, as a card's driver does. So a program has no
 * way to claim other numbers than its own. Only the report of `ptxas -v` is used, not the code.
 */
#ifndef SERVER_ASSEMBLER_H
#define SERVER_ASSEMBLER_H

#include <stdbool.h>
#include <stdint.h>

struct program;

typedef struct {
    const char *path;  /**< Of ptxas. With NULL, what kernels need stays unknown. */
    const char *cache; /**< A folder in which reports are kept; may be NULL. */
    /**
     * Runs @p command, which ends with NULL, with a file that holds @p ptx as one more word.
     * Returns all that it printed; or "" if it refused the text; or NULL if it could not finish.
     */
    char *(*run)(const char *const *command, const char *ptx);
    /** For a grader: the program's own options are ignored, and an unknown kernel does not run. */
    bool is_strict;
} assembler;

/**
 * @param max_registers From `-maxrregcount`, or 0.
 * @param kernel The only one to assemble, or NULL for all.
 * @return The report, to free(), which lacks the kernels that ptxas refused. NULL if ptxas is
 * missing or could not finish.
 */
char *assemble(const assembler *tool, const char *ptx, uint32_t max_registers, const char *kernel);

/** @brief Gives a kernel its resources, and its functions their frames. False if it is not there.
 */
bool take_resources(struct program *code, const char *report);

#endif
