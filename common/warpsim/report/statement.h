/**
 * @file statement.h
 * @brief Reads just enough of a source line's statement to tell what its PTX does not.
 *
 * nvcc makes the same PTX of `if (spare) return;` as of an `if` around the rest of the kernel.
 * Only the source tells them apart.
 */
#ifndef WARPSIM_STATEMENT_H
#define WARPSIM_STATEMENT_H

typedef enum {
    STATEMENT_RETURNS, /**< An `if`, loop or `switch` with a `return`, `goto` or `asm` inside. */
    STATEMENT_SKIPS,   /**< One that leads around the barrier, with none of these on the way. */
    STATEMENT_OTHER,   /**< Anything else, such as one that a macro hides. */
} statement_kind;

/**
 * @brief Looks at the statement whose condition is on a line. @p source may be NULL.
 * @param barrier_line That of a barrier in the same function, or 0. Lines count from 1.
 */
statement_kind statement_at(const char *source, unsigned line, unsigned barrier_line);

/**
 * @brief Names the local arrays that a line uses, which PTX does not. @p source may be NULL.
 * @return Such as "`tile`" or "`a` or `b`", to free(); NULL if the source does not tell.
 */
char *local_arrays_used_at(const char *source, unsigned line);

#endif
