/**
 * @file sheet.h
 * @brief A CSV file that remembers where each cell lies, so that one can change and no other byte.
 */
#ifndef CLASS_SHEET_H
#define CLASS_SHEET_H

#include <stdbool.h>
#include <stdio.h>

#include "support/memory.h"

typedef struct {
    char *text;        /**< Without its quotes and the spaces around it. */
    size_t begin, end; /**< Its bytes in the file. */
    char *replacement; /**< What to write in their place, or NULL. */
} cell;

typedef LIST(cell) sheet_row;

typedef struct {
    const char *label; /**< What messages call it. */
    char *bytes;
    size_t size;
    char separator;
    LIST(sheet_row) rows; /**< The header, and those below it. */
} sheet;

/** @brief Takes commas, semicolons or tabs, whichever gives most columns. Gives up on bad CSV. */
sheet sheet_read(const char *path, const char *label);
void sheet_free(sheet *made);

/** @brief A cell's text; empty if the row is too short. Row 0 is the header. */
const char *sheet_text(const sheet *from, size_t row_index, size_t column);

size_t sheet_columns(const sheet *from);

/** @brief The first column whose heading is_one_of() @p headings; -1 if there is none. */
long sheet_column(const sheet *from, const char *headings);

/** @brief A row's text under that column; empty if there is none. */
const char *sheet_under(const sheet *from, size_t row_index, const char *headings);

/** @brief A cell's number, such as 100, 10.00 or 10,00; -1 for anything else. */
double number_in(const char *text);

/** @brief Writes the file as it came, but for the replacements. */
void sheet_write(FILE *out, const sheet *from);

#endif
