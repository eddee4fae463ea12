#include "grader/course/class/roster/layout.h"

#include <ctype.h>
#include <string.h>

#include "grader/course/class/intake/file_names.h"
#include "grader/course/class/roster/column.h"
#include "grader/judge/rubric.h"
#include "support/text.h"

static const char *trailing_digits(const char *text)
{
    const char *start = text + strlen(text);
    while (start > text && isdigit((unsigned char)start[-1])) start--;
    return start;
}

// Every row starts with one word for "participant", and a number.
static bool has_numbered_rows(const sheet *book)
{
    if (book->rows.count < 2) return false;
    const char *first = sheet_text(book, 1, 0);
    const size_t length = (size_t)(trailing_digits(first) - first);
    for (size_t i = 1; i < book->rows.count; i++) {
        const char *text = sheet_text(book, i, 0);
        if (strncmp(text, first, length) != 0 || trailing_digits(text) != text + length ||
            !text[length])
            return false;
    }
    return length > 0;
}

static bool is_constant_number(const sheet *book, size_t column)
{
    bool is_constant = number_in(sheet_text(book, 1, column)) > 0;
    for (size_t i = 2; is_constant && i < book->rows.count; i++)
        is_constant = text_equal(sheet_text(book, i, column), sheet_text(book, 1, column));
    return is_constant;
}

// "Last modified (grade)", in any language: a bracket in the heading, over dates and dashes.
static bool is_last_modified(const sheet *book, size_t column)
{
    const char *heading = sheet_text(book, 0, column);
    bool fits = text_ends_with(heading, ")") || text_ends_with(heading, "\uff09");
    for (size_t i = 1; fits && i < book->rows.count; i++)
        fits = *sheet_text(book, i, column) && number_in(sheet_text(book, i, column)) < 0;
    return fits && !lab_mentioned(heading);
}

// The maximum grade in Moodle's worksheet; 0 if this is none. Logins such as s101 and a column of
// full marks look much the same, so foreign headings must also have the worksheet's order.
static size_t worksheet_maximum(const sheet *book)
{
    if (!has_numbered_rows(book)) return 0;
    const long named = sheet_column(book, "Maximum Grade");
    if (named > 1) return (size_t)named;
    bool precedes_date = false;
    for (size_t column = sheet_columns(book) - 1; column > 1; column--) {
        if (lab_mentioned(sheet_text(book, 0, column))) return 0;
        if (precedes_date && is_constant_number(book, column)) return column;
        precedes_date = precedes_date || is_last_modified(book, column);
    }
    return 0;
}

// A spreadsheet may have made 4211.0 or 4,211 of an id. Only the first is beyond doubt.
static void tidy_ids(const sheet *book, size_t column)
{
    for (size_t i = 1; i < book->rows.count; i++) {
        if (!*sheet_text(book, i, column)) continue;
        char *id = book->rows.items[i].items[column].text, *end = id + strspn(id, "0123456789");
        if (*end && !text_equal(end, ".0"))
            give_up("ROSTER=%s: `%s` is not a Canvas id. Export it again.", book->path,
                    text_printable_line(id));
        *end = '\0';
    }
}

layout layout_of(const sheet *book, const lab *which)
{
    layout shape = {.maximum = LAB_POINTS};
    const char *maximum = "";
    const size_t beside_grade = worksheet_maximum(book);
    if (sheet_column(book, "Student") >= 0 && sheet_column(book, "ID") >= 0) {
        shape.platform = PLATFORM_CANVAS;
        shape.id_column = (size_t)sheet_column(book, "ID");
        tidy_ids(book, shape.id_column);
        shape.grade_column = column_for(book, which);
        if (points_row(book)) maximum = sheet_text(book, points_row(book), shape.grade_column);
    } else if (beside_grade) {
        shape.platform = PLATFORM_MOODLE;
        const long named = sheet_column(book, "Grade");
        shape.grade_column = setting("COLUMN") ? column_for(book, which)
                             : named > 0       ? (size_t)named
                                               : beside_grade - 1;
        maximum = sheet_text(book, 1, beside_grade);
    } else {
        shape.platform = sheet_column(book, "Identifier") == 0 ? PLATFORM_MOODLE : PLATFORM_NONE;
        shape.grade_column = column_for(book, which);
    }
    if (*maximum && number_in(maximum) <= 0)
        give_up("ROSTER=%s says that the lab is worth `%s`, which is not a number of points.",
                book->path, text_printable_line(maximum));
    if (*maximum) shape.maximum = number_in(maximum);
    shape.has_decimal_comma =
        strchr(maximum, ',') || (book->separator == ';' && !strchr(maximum, '.'));
    return shape;
}

const char *row_id(const sheet *book, const layout *shape, size_t row_index)
{
    return shape->platform == PLATFORM_NONE
               ? ""
               : trailing_digits(sheet_text(book, row_index, shape->id_column));
}

bool is_student_row(const sheet *book, const layout *shape, size_t row_index)
{
    return row_index > 0 && (shape->platform == PLATFORM_NONE || *row_id(book, shape, row_index));
}
