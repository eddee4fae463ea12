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
    STATEMENT_OTHER,   /**< No `if`, loop or `switch`, or one that a macro hides. */
    STATEMENT_STAYS,   /**< One of those, with no way out of the function inside it. */
    STATEMENT_RETURNS, /**< One of those, with a `return`, a `goto` or an `asm` inside it. */
} statement_kind;

/** @brief Looks at the statement that starts a line, counted from 1. @p source may be NULL. */
statement_kind statement_at(const char *source, unsigned line);

/**
 * @brief Names the local arrays that a line uses, which PTX does not. @p source may be NULL.
 * @return Such as "`tile`" or "`a` or `b`", to free(); NULL if the source does not tell.
 */
char *local_arrays_used_at(const char *source, unsigned line);

#endif
