#include "grader/course/class/store/migrate.h"

#include <string.h>

#include "grader/course/class/intake/limits.h"
#include "grader/course/class/roster/sheet.h"
#include "grader/course/class/store/records.h"
#include "grader/course/class/store/store.h"
#include "grader/report/results.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

static const char done_mark[] = "received/.whole";

// A cell's text, without the apostrophes that keep a spreadsheet from running it.
static char *cell_under(const sheet *grades, size_t row_index, const char *heading)
{
    const char *text = sheet_text(grades, row_index, (size_t)sheet_column(grades, heading));
    char *plain = text_printable_line(text), *to = plain;
    for (const char *at = plain; *at; at++)
        if (*at != '\'' || !at[1] || !strchr("=+-@", at[1])) *to++ = *at;
    *to = '\0';
    return plain;
}

static void copy_cell(json_t *to, const char *key, const sheet *grades, size_t row_index,
                      const char *heading)
{
    char *text = cell_under(grades, row_index, heading);
    set_text(to, key, text);
    free(text);
}

// Each run adds the sentences about a review and an override again, so they are cut off.
static char *note_on_files(const sheet *grades, size_t row_index)
{
    char *note = cell_under(grades, row_index, "note"), *cut = strstr(note, " points are settled.");
    while (cut && cut > note && cut[-1] != ' ') cut--;
    if (cut) *cut = '\0';
    if ((cut = strstr(note, "The instructor"))) *cut = '\0';
    if (text_ends_with(note, " ")) note[strlen(note) - 1] = '\0';
    return note;
}

static json_t *work_of_row(const char *report, const lab *which, const student *who,
                           const sheet *grades, size_t row_index)
{
    char *file = cell_under(grades, row_index, "file"), *note = note_on_files(grades, row_index);
    char *status = cell_under(grades, row_index, "status");
    bundled_file stored = {.name = text_format("lab%d.cu", which->number)};
    char *path = text_format("%s/students/%s/%s", report, who->folder, stored.name);
    // Under an override, the student's own file was not kept.
    if (!text_starts_with(file, "overrides/"))
        stored.bytes = file_read(path, SOURCE_MEGABYTES << 20, &stored.size);
    json_t *work = record_keep(report, who, &(bundle){&stored, stored.bytes != NULL, 1});
    set_text(work, "file", stored.bytes ? file : "");
    if (text_starts_with(file, "overrides/")) json_object_set_new(work, "is_unknown", json_true());
    set_text(work, "note", note);
    if (!stored.bytes)
        set_text(work, "status", is_one_of(status, "ambiguous|unreadable") ? status : "missing");
    char *const texts[] = {file, note, status, path, stored.name, stored.bytes};
    for (size_t i = 0; i < COUNT_OF(texts); i++) free(texts[i]);
    return work;
}

static void migrate_row(const char *report, const lab *which, const sheet *grades, size_t row_index)
{
    const char *folder = sheet_text(grades, row_index, (size_t)sheet_column(grades, "folder"));
    if (!*folder || *folder == '.' || strchr(folder, '/'))
        give_up("%s does not name the folder of each student.", grades->label);
    json_t *record = json_object();
    copy_cell(record, "name", grades, row_index, "student");
    copy_cell(record, "id", grades, row_index, "id");
    student who = student_of_record(folder, record);
    who.late =
        is_one_of(sheet_text(grades, row_index, (size_t)sheet_column(grades, "late")), "true");
    const double score =
        number_in(sheet_text(grades, row_index, (size_t)sheet_column(grades, "score")));
    if (score >= 0 && has_entry(report, ".import.csv")) LIST_PUSH(&who.written, score);
    json_object_set_new(record, "work", work_of_row(report, which, &who, grades, row_index));
    record_save(report, &who);
    student_free(&who);
}

void migrate_run(const char *report, const lab *which)
{
    if (has_entry(report, done_mark)) return;
    // The hidden twin is as it was written, even if the instructor has edited the table.
    const char *name = has_entry(report, ".grades.csv") ? ".grades.csv" : "grades.csv";
    if (has_entry(report, name)) {
        char *path = text_format("%s/%s", report, name);
        sheet grades = sheet_read(path, path);
        for (size_t i = 1; i < grades.rows.count; i++) migrate_row(report, which, &grades, i);
        sheet_free(&grades);
        free(path);
    }
    folder_put(report, done_mark, "", 0);
}
