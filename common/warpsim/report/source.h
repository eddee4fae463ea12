/**
 * @file source.h
 * @brief Quotes the program's source.
 */
#ifndef WARPSIM_SOURCE_H
#define WARPSIM_SOURCE_H

#include "warpsim/report/finding.h"

/** @brief Where a program's source comes from. All zero reads it from the disk. */
typedef struct {
    /** Returns the text, to free(), of a file as the compiler recorded its name; or NULL. */
    char *(*read)(const void *context, const char *file);
    const void *context;
} source_reader;

/** @return A file's text, to free(); NULL if it cannot be had. */
char *source_read(const source_reader *sources, const char *file);

/** @return A file's text, to free(); NULL if @p style does not allow it, or it cannot be read. */
char *source_text(const finding_style *style, const char *file);

/** @return Where the line after the one at @p text starts; NULL after the last. Accepts NULL. */
const char *source_next_line(const char *text);

/** @return The line at @p text, cut to a readable length, safe to print and without tabs; free()
 * it. */
char *source_quote(const char *text);

#endif
