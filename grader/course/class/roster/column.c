#include "grader/course/class/roster/column.h"

#include <ctype.h>
#include <string.h>

#include "grader/build/lines.h"
#include "grader/course/class/intake/file_names.h"
#include "support/text.h"

double number_in(const char *text)
{
    char *copy = text_copy(text), *comma = strchr(copy, ','), *end = NULL;
    if (comma) *comma = '.';
    const double value = strtod(copy, &end);
    const bool is_number = isdigit((unsigned char)*copy) && !*end;
    free(copy);
    return is_number ? value : -1;
}

// The last row with no id, ahead of the students.
size_t points_row(const sheet *book)
{
    const long id = sheet_column(book, "ID");
    size_t found = 0;
    for (size_t i = 1; id >= 0 && i < book->rows.count && !*sheet_text(book, i, id); i++)
        for (size_t column = 0; column < sheet_columns(book); column++)
            if (*sheet_text(book, i, column) &&
                (column == 0 || number_in(sheet_text(book, i, column)) >= 0))
                found = i;
    return found;
}

// Canvas ends an assignment's heading with its id, and Moodle with the way it is shown.
static char *title_of(const char *heading)
{
    const char *bracket = strrchr(heading, '(');
    size_t length =
        bracket && text_ends_with(heading, ")") ? (size_t)(bracket - heading) : strlen(heading);
    while (length && heading[length - 1] == ' ') length--;
    return text_format("%.*s", (int)length, heading);
}

// As in "Pre-lab 3", "Lab3Quiz" or "Test: Lab 3".
static bool names_other_work(const char *heading)
{
    words others = {0};
    words_split(&others, "pre post prelab postlab quiz test exam report essay survey reading demo "
                         "questions attendance writeup write review reflection bonus extra");
    bool found = false;
    for (const char *word = heading; *word && !found; word++) {
        if (word > heading && isalpha((unsigned char)word[-1])) continue;
        LIST_EACH (other, &others) {
            const size_t length = strlen(*other);
            found = found ||
                    (!strncasecmp(word, *other, length) && !isalpha((unsigned char)word[length]));
        }
    }
    words_free(&others);
    return found;
}

// As in "Lab 3", "Lab 3: atomics" or "Assignment: Lab 3", but not "Lab 3 again".
static bool is_titled_for(const char *title, const lab *which)
{
    char *copy = text_copy(title), *rest = copy;
    bool found = is_lab_title(title, which->number);
    for (char *part; !found && (part = strsep(&rest, ":-"));)
        found = is_lab_title(trimmed(part), which->number);
    free(copy);
    return found;
}

static bool has_grades(const sheet *book, size_t column)
{
    for (size_t i = points_row(book) + 1; i < book->rows.count; i++)
        if (number_in(sheet_text(book, i, column)) >= 0) return true;
    return false;
}

// Canvas's totals for a group of assignments, and Moodle's other ways to show a grade.
static bool is_derived(const sheet *book, size_t column)
{
    const char *heading = sheet_text(book, 0, column);
    return (points_row(book) && *sheet_text(book, points_row(book), column) == '(') ||
           text_ends_with(heading, "(Feedback)") || text_ends_with(heading, "(Percentage)") ||
           text_ends_with(heading, "(Letter)");
}

// Beside columns for labs, "Grade" is that of the whole course.
static bool is_only_grade(const sheet *book, size_t column)
{
    if (sheet_column(book, "Grade") != (long)column || points_row(book)) return false;
    for (size_t other = 0; other < sheet_columns(book); other++)
        if (lab_mentioned(sheet_text(book, 0, other))) return false;
    return true;
}

typedef enum { UNRELATED, LIKELY, PLAIN } fitness;

static fitness fitness_of(const sheet *book, size_t column, const lab *which)
{
    const char *heading = sheet_text(book, 0, column), *asked = setting("COLUMN");
    char *title = title_of(heading);
    fitness fit = UNRELATED;
    if (asked)
        fit = !strcasecmp(asked, heading) ? PLAIN : !strcasecmp(asked, title) ? LIKELY : UNRELATED;
    else if (lab_mentioned(title) == which->number && !names_other_work(heading))
        fit = is_lab_title(title, which->number) ? PLAIN : LIKELY;
    else if (is_only_grade(book, column))
        fit = PLAIN;
    free(title);
    return is_derived(book, column) ? UNRELATED : fit;
}

// A column that only mentions the lab must be empty.
static bool may_be_filled(const sheet *book, size_t column, const lab *which)
{
    char *title = title_of(sheet_text(book, 0, column));
    const bool may = setting("COLUMN") || is_only_grade(book, column) ||
                     is_titled_for(title, which) || !has_grades(book, column);
    free(title);
    return may;
}

size_t column_for(const sheet *book, const lab *which)
{
    fitness best = UNRELATED;
    size_t found = 0, ties = 0;
    words headings = {0};
    for (size_t column = 1; column < sheet_columns(book); column++) {
        const fitness fit = fitness_of(book, column, which);
        words_add(&headings, "\"%.80s\"", sheet_text(book, 0, column));
        if (fit > best) best = fit, found = column, ties = 0;
        ties += fit == best;
    }
    if (best == UNRELATED || ties > 1 || !may_be_filled(book, found, which))
        give_up("ROSTER=%s has %s column that is plainly lab %d's. Name one with COLUMN=. It "
                "has:\n  %s",
                book->path, best != UNRELATED && ties > 1 ? "more than one" : "no", which->number,
                text_printable_line(words_join(&headings, ", ")));
    words_free(&headings);
    return found;
}
