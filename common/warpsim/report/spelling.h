/**
 * @file spelling.h
 * @brief Repairs the paths in a program's host line table.
 *
 * Recent versions of nvcc write each byte that is not ASCII as its octal digits, with no backslash:
 * `zoë` becomes `zo303253`. A name may hold digits of its own, so only the disk can say which it
 * was.
 */
#ifndef WARPSIM_SPELLING_H
#define WARPSIM_SPELLING_H

/** @brief The path that nvcc would have written as @p path, or else a copy. The caller frees it. */
char *path_as_on_disk(const char *path);

#endif
