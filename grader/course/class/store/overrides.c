#include "grader/course/class/store/overrides.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>

#include "grader/build/lines.h"
#include "grader/course/class/intake/limits.h"
#include "grader/course/class/store/records.h"
#include "grader/judge/rubric.h"
#include "grader/report/results.h"
#include "support/digest.h"
#include "support/text.h"

static const char digits[] = "0123456789";

static char *override_path(const char *report, const student *who, const char *kind)
{
    return text_format("%s/overrides/%s.%s", report, who->folder, kind);
}

// NULL if the student has no override of this kind.
static char *override_bytes(const char *report, const student *who, const char *kind, size_t *size)
{
    char *path = override_path(report, who, kind);
    char *bytes = file_read(path, SOURCE_MEGABYTES << 20, size);
    if (!bytes && errno != ENOENT) give_up("cannot read %s: %s", path, strerror(errno));
    free(path);
    return bytes;
}

// score: DIGITS [("." | ",") DIGIT [DIGIT]] ["%" | "/100"]. Returns what follows it.
static char *read_score(const line_reader *reader, char *line, double *score)
{
    char *rest = line + strspn(line, digits);
    const bool has_digits = rest > line;
    const size_t decimals = *rest && strchr(".,", *rest) ? strspn(rest + 1, digits) : 0;
    if (decimals) *rest = '.', rest += 1 + decimals;
    *score = strtod(line, NULL);
    char *after = rest + strspn(rest, " \t");
    if (text_starts_with(after, "out of ") || *after == '/') {
        if (strtod(after + (*after == '/' ? 1 : strlen("out of ")), &rest) != LAB_POINTS)
            lines_reject(reader,
                         "give the points out of %d; the gradebook's scale is applied later",
                         LAB_POINTS);
    } else if (*after == '%') {
        rest = after + 1;
    }
    const bool goes_on = *rest && (!strchr(" \t,.;:", *rest) || (*rest != ' ' && *rest != '\t' &&
                                                                 isdigit((unsigned char)rest[1])));
    if (!has_digits || decimals > 2 || goes_on || *score > LAB_POINTS)
        lines_reject(reader, "start with the points, from 0 to %d, as in `58.5 ran it on a card`",
                     LAB_POINTS);
    return rest + strspn(rest, " \t,.;:-");
}

// Empty lines, and those that start with `#`, are passed over. The others are one text.
static score_override read_override(const char *path)
{
    line_reader reader = lines_open(path);
    score_override given = {.score = -1};
    words reason = {0};
    for (char *line; (line = lines_next(&reader));) {
        for (char *at = line; (at = strstr(at, "\u00a0"));) at[0] = at[1] = ' ';
        line = trimmed(line);
        if (!*line || *line == '#') continue;
        words_split(&reason, given.score < 0 ? read_score(&reader, line, &given.score) : line);
    }
    if (given.score < 0) lines_reject(&reader, "there is no score in this file");
    given.reason = words_join(&reason, " ");
    words_free(&reason);
    lines_close(&reader);
    return given;
}

static void attach(const char *report, student *who, const char *kind)
{
    size_t size = 0;
    char *bytes = override_bytes(report, who, kind, &size);
    char *hash = bytes ? sha256_hex(bytes, size) : NULL;
    const json_t *tie = json_object_get(who->record, kind);
    // An opened run may not know the work that its override is about, until the next download.
    const bool is_unknown = json_object_get(json_object_get(who->record, "work"), "is_unknown");
    if (!hash)
        json_object_del(who->record, kind);
    else if (!text_equal(hash, text_at(tie, "hash")) || !json_object_get(tie, "version"))
        json_object_set_new(
            who->record, kind,
            json_pack("{ssss*}", "hash", hash, "version", is_unknown ? NULL : record_version(who)));
    free(hash);
    free(bytes);
}

void overrides_attach(const char *report, student *who)
{
    attach(report, who, "cu");
    attach(report, who, "txt");
    char *path = override_path(report, who, "txt");
    free(who->override.reason);
    who->override = json_object_get(who->record, "txt") ? read_override(path) : (score_override){0};
    free(path);
    record_save(report, who);
}

static bool is_for_earlier_work(const student *who, const char *kind)
{
    return !text_equal(text_at(json_object_get(who->record, kind), "version"), record_version(who));
}

void overrides_apply(const char *report, const lab *which, student *who, bundle *files)
{
    who->override.is_for_earlier_work = who->override.reason && is_for_earlier_work(who, "txt");
    size_t size = 0;
    char *bytes = override_bytes(report, who, "cu", &size);
    if (!bytes) return;
    if (files->count == 0)
        LIST_PUSH(files, (bundled_file){.name = text_format("lab%d.cu", which->number)});
    free(files->items->bytes);
    files->items->bytes = bytes;
    files->items->size = size;
    free(who->status);
    who->status = NULL;
    free(who->file);
    who->file = text_format("overrides/%s.cu", who->folder);
    student_remark(who, "The instructor's choice, %s, is graded, whatever was handed in.",
                   who->file);
    if (is_for_earlier_work(who, "cu"))
        student_note(who, "The student has handed in other work since that override was made. "
                          "Delete the override to grade it.");
}

bool override_holds(const score_override *given, double graded_score)
{
    return given->reason && !(given->is_for_earlier_work && graded_score > given->score);
}

void override_settle(student *who)
{
    const score_override *given = &who->override;
    if (!given->reason) return;
    if (!override_holds(given, who->score)) {
        student_remark(
            who,
            "The override of %g was for earlier work. The resubmission earns %g, and "
            "counts instead. Delete overrides/%s.txt, or edit it to make it count again.",
            given->score, who->score, who->folder);
        return;
    }
    student_remark(who, "The instructor gave %g points.%s%s", given->score,
                   *given->reason ? " " : "", given->reason);
    if (given->score < who->score)
        student_note(who, "(This override is below the %g points that the grader settled.)",
                     who->score);
    if (given->is_for_earlier_work)
        student_note(who, "(This override was for earlier work. The resubmission has %g points%s.)",
                     who->score, who->has_score ? "" : " so far");
    free(who->status);
    who->status = text_copy("awarded");
    who->score = given->score;
    who->has_score = true;
}

static bool belongs_to_someone(const course *class, const char *name)
{
    if (text_equal(name, "groups.csv")) return true;
    const char *dot = strrchr(name, '.');
    if (!dot || (!text_equal(dot, ".cu") && !text_equal(dot, ".txt"))) return false;
    LIST_EACH (who, &class->students)
        if (text_starts_with(name, who->folder) && name + strlen(who->folder) == dot) return true;
    return false;
}

void overrides_check(const char *report, course *class)
{
    char *folder = text_format("%s/overrides", report);
    DIR *listing = opendir(folder);
    for (const struct dirent *each; listing && (each = readdir(listing));) {
        if (*each->d_name == '.' || belongs_to_someone(class, each->d_name)) continue;
        char *name = text_printable_line(each->d_name);
        words_add(&class->strays,
                  "overrides/%s is not FOLDER.cu or FOLDER.txt for any folder in grades.csv.",
                  name);
        free(name);
    }
    if (listing) closedir(listing);
    free(folder);
}
