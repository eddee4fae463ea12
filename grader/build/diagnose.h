/**
 * @file diagnose.h
 * @brief Plain words for mistakes that a compiler or a linker reports obscurely, or not at all.
 */
#ifndef GRADER_DIAGNOSE_H
#define GRADER_DIAGNOSE_H

#include "grader/build/source.h"

/** @brief What the compiler is told to call a student's own `main`, so that it links. */
#define LEFTOVER_MAIN "leftover_main"

/** @brief The compiler's message for a failed build, after the likely cause if one is known. */
char *explain_build_error(const source *file, const char *log);

/** @param symbols What `nm -C --print-size` prints for the object. */
bool defines_function(const char *symbols, const char *function);

/** @brief The size of all that the object defines. Only variables can make it large. */
double bytes_of_variables(const char *symbols);

/** @brief The cuBLAS functions that the object calls. */
words cublas_calls(const char *symbols);

/** @brief Why the object lacks a function of the contract, or NULL if it has it. */
char *explain_missing_function(const source *file, const char *symbols, const char *function);

/** @brief A note that the file has a `main` which is ignored, or NULL. */
char *explain_leftover_main(const source *file, const char *symbols);

#endif
