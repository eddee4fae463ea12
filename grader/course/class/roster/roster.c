#include "grader/course/class/roster/roster.h"

#include <string.h>

#include "grader/course/class/intake/folder_names.h"
#include "grader/judge/rubric.h"
#include "support/table.h"
#include "support/text.h"

// In place of a row or a student, where two have a claim.
#define SEVERAL UINT64_MAX

// Names, ids and addresses are in the first few columns.
enum { IDENTITY_COLUMNS = 8 };

roster roster_read(const char *path, const lab *which)
{
    roster list = {.book = sheet_read(path)};
    list.shape = layout_of(&list.book, which);
    const size_t columns = sheet_columns(&list.book);
    for (size_t i = 1; i < list.book.rows.count; i++) {
        const size_t cells = list.book.rows.items[i].count;
        // A cell too many or too few would put the score under another heading.
        if (is_student_row(&list.book, &list.shape, i) &&
            (cells <= list.shape.grade_column || *sheet_text(&list.book, i, columns)))
            give_up("ROSTER=%s: the row of %s has %zu cells, under %zu headings.", path,
                    text_printable_line(sheet_text(&list.book, i, 0)), cells, columns);
    }
    return list;
}

static void claim(uint64_t *holder, uint64_t claimant)
{
    *holder = *holder && *holder != claimant ? SEVERAL : claimant;
}

// Its letters and digits in lower case, so that "Doe, Jane" and "doejane" are one.
static char *name_key(const char *name)
{
    char *safe = safe_name(name), *key = caseless_name(safe), *to = key;
    for (const char *at = key; *at; at++)
        if (!strchr("_.-", *at)) *to++ = *at;
    *to = '\0';
    free(safe);
    return key;
}

static void index_name(table *names, size_t row_index, const char *first, const char *second)
{
    char *whole = text_format("%s %s", first, second), *key = name_key(whole);
    if (*first) claim(table_at(names, key, strlen(key)), row_index);
    free(whole);
    free(key);
}

// A folder may be named for a login, an address, or a name in either order.
static void index_names(table *names, const roster *list, size_t row_index)
{
    const sheet *book = &list->book;
    for (size_t column = 0; column < MIN(list->shape.grade_column, IDENTITY_COLUMNS); column++) {
        char *text = text_copy(sheet_text(book, row_index, column));
        index_name(names, row_index, text, "");
        char *cut = strpbrk(text, "@,");
        const bool is_address = cut && *cut == '@';
        if (cut) *cut++ = '\0';
        if (cut) index_name(names, row_index, is_address ? text : cut, is_address ? "" : text);
        free(text);
    }
    if (list->shape.platform != PLATFORM_NONE) return;
    index_name(names, row_index, sheet_text(book, row_index, 0), sheet_text(book, row_index, 1));
    index_name(names, row_index, sheet_text(book, row_index, 1), sheet_text(book, row_index, 0));
}

// Moodle names a group's files as it does a student's, but the number is the group's. The name is
// then somewhere in the worksheet, and not that of the participant with the same number.
static bool is_groups_number(const roster *list, const student *who, uint64_t row_index,
                             const char *key)
{
    if (who->platform != PLATFORM_MOODLE || list->shape.platform != PLATFORM_MOODLE) return false;
    if (!row_index || row_index == SEVERAL) return false;
    char *participant = name_key(sheet_text(&list->book, row_index, 1));
    const bool differs = !text_equal(participant, key);
    free(participant);
    return differs;
}

// Each student's row: 0 for none, or SEVERAL. Where both sides have ids, names do not count.
static uint64_t *find_rows(const roster *list, const course *class)
{
    table ids = {0}, names = {0};
    for (size_t i = 0; i < list->book.rows.count; i++) {
        if (!is_student_row(&list->book, &list->shape, i)) continue;
        const char *id = row_id(&list->book, &list->shape, i);
        claim(table_at(&ids, id, strlen(id)), i);
        index_names(&names, list, i);
    }
    uint64_t *rows = NEW_ARRAY(uint64_t, class->students.count);
    for (size_t i = 0; i < class->students.count; i++) {
        const student *who = &class->students.items[i];
        char *key = name_key(who->name);
        const uint64_t named = table_get(&names, key, strlen(key));
        rows[i] = *who->id && who->platform == list->shape.platform
                      ? table_get(&ids, who->id, strlen(who->id))
                      : named;
        if (named && is_groups_number(list, who, rows[i], key)) rows[i] = SEVERAL;
        free(key);
    }
    table_free(&ids);
    table_free(&names);
    return rows;
}

static char *grade_text(const roster *list, int score)
{
    char *number = text_format("%.6g", score * list->shape.maximum / LAB_POINTS);
    char *point = strchr(number, '.');
    if (point && list->shape.has_decimal_comma) *point = ',';
    char *text = text_format(strchr(number, list->book.separator) ? "\"%s\"" : "%s", number);
    free(number);
    return text;
}

// Returns why the student's score was not filled in, or NULL if it was.
static const char *fill_row(roster *list, const student *who, uint64_t row_index,
                            const uint64_t *owners)
{
    if (!row_index) return "matches no row";
    if (row_index == SEVERAL) return "matches more than one row";
    if (owners[row_index] == SEVERAL) return "matches the same row as someone else";
    if (!who->has_score) return "has no score yet; the cell is left as it was";
    cell *grade = &list->book.rows.items[row_index].items[list->shape.grade_column];
    if (!strcasecmp(grade->text, "EX")) return "is excused; the cell is left as it was";
    grade->replacement = grade_text(list, who->score);
    return NULL;
}

static void note_absent(words *notes, const roster *list, const uint64_t *owners)
{
    const size_t name_column = list->shape.platform == PLATFORM_MOODLE;
    for (size_t i = 0; i < list->book.rows.count; i++) {
        if (owners[i] || !is_student_row(&list->book, &list->shape, i)) continue;
        char *name = text_format("%s %s", sheet_text(&list->book, i, name_column),
                                 sheet_text(&list->book, i, !name_column));
        char *shown = text_printable_line(name);
        words_add(notes, "%s has no submission; the cell is left as it was.", shown);
        free(name);
        free(shown);
    }
}

static void note_replaced(words *notes, const roster *list)
{
    size_t replaced = 0;
    LIST_EACH (cells, &list->book.rows)
        LIST_EACH (each, cells) replaced += each->replacement && strpbrk(each->text, "0123456789");
    if (replaced) words_add(notes, "%zu cells held a grade already, which is replaced.", replaced);
}

words roster_fill(roster *list, const course *class)
{
    uint64_t *rows = find_rows(list, class), *owners = NEW_ARRAY(uint64_t, list->book.rows.count);
    for (size_t i = 0; i < class->students.count; i++)
        if (rows[i] && rows[i] != SEVERAL) claim(&owners[rows[i]], i + 1);
    words notes = {0};
    size_t filled = 0;
    for (size_t i = 0; i < class->students.count; i++) {
        const char *obstacle = fill_row(list, &class->students.items[i], rows[i], owners);
        char *label = student_label(&class->students.items[i]);
        if (obstacle) words_add(&notes, "%s %s.", label, obstacle);
        filled += !obstacle;
        free(label);
    }
    note_absent(&notes, list, owners);
    note_replaced(&notes, list);
    char *heading = text_printable_line(sheet_text(&list->book, 0, list->shape.grade_column));
    words_add(&notes, "import.csv has %zu scores under \"%s\", out of %g.", filled, heading,
              list->shape.maximum);
    free(heading);
    free(rows);
    free(owners);
    return notes;
}
