#include "grader/course/class/report/tally.h"

#include <string.h>

#include "grader/course/class/store/overrides.h"
#include "grader/course/class/store/store.h"
#include "grader/report/checks.h"
#include "grader/report/results.h"
#include "support/text.h"

enum { CAUSE_LENGTH = 300 };

static void count_one(count_list *counts, const char *what)
{
    LIST_EACH (each, counts) {
        if (!text_equal(each->what, what)) continue;
        each->students++;
        return;
    }
    LIST_PUSH(counts, (count){text_copy(what), 1});
}

static int by_frequency(const void *a, const void *b)
{
    const count *first = a, *second = b;
    return first->students != second->students ? second->students - first->students
                                               : strcmp(first->what, second->what);
}

static void sort_counts(count_list *counts)
{
    if (counts->count) qsort(counts->items, counts->count, sizeof(count), by_frequency);
}

// A kind counts once for a student, and only as the cause of a failure.
static void count_faults(tally *sums, const json_t *scored)
{
    words kinds = {0};
    EACH_AT (exercise, scored, "exercises") {
        EACH_AT (check, exercise, "checks") {
            if (!status_is(check, STATUS_FAIL) ||
                !check_needs_explaining(check, correct_check(exercise)))
                continue;
            char *name = text_format("%s: %s", text_at(exercise, "name"), text_at(check, "name"));
            count_one(&sums->failures, name);
            free(name);
            const char *kind =
                text_at(json_array_get(json_object_get(check, "findings"), 0), "kind");
            if (*kind && !words_have(&kinds, kind)) words_add(&kinds, "%s", kind);
        }
    }
    LIST_EACH (kind, &kinds) count_one(&sums->findings, *kind);
    words_free(&kinds);
}

static const char *review_cause(const json_t *scored)
{
    EACH_AT (exercise, scored, "exercises")
        EACH_AT (check, exercise, "checks")
            if (status_is(check, STATUS_REVIEW)) return text_at(check, "message");
    return "the grader was stopped while it graded this file. Run the same command again.";
}

// The compiler's first error, or else the first line of the message.
static void note_build_failure(student *who, const char *message)
{
    const char *line = strstr(message, "error");
    while (line && line > message && line[-1] != '\n') line--;
    if (!line) line = message;
    student_remark(who, "%.*s", (int)MIN(strcspn(line, "\n"), CAUSE_LENGTH), line);
}

// The score is the grader's own, whatever an override made of it.
static void read_results(tally *sums, const char *report, student *who)
{
    char *folder = store_folder(report, who);
    json_t *results = json_get(folder, "results.json");
    const json_t *scored = json_array_get(json_object_get(results, "labs"), 0);
    const json_t *overridden = json_object_get(scored, "override");
    const grade_status status = scored ? status_of(scored) : STATUS_REVIEW;
    who->has_report = scored;
    if (!who->status) {
        who->status = text_copy(status_name(status));
        who->score = overridden ? real_at(overridden, "graded_score") : real_at(scored, "score");
        who->has_score = status != STATUS_REVIEW;
        if (!who->has_score)
            student_note(who, "%g points are settled. For the rest: %.*s", who->score, CAUSE_LENGTH,
                         review_cause(scored));
        if (status == STATUS_BUILD_FAILED) note_build_failure(who, text_at(scored, "message"));
        if (!*text_at(scored, "message")) count_faults(sums, scored);
    }
    json_decref(results);
    free(folder);
}

static char *standing(bool has_score, double score, const char *status)
{
    return has_score ? text_format("%g", score) : text_copy(status);
}

// Takes over both standings.
static void compare(tally *sums, const char *label, char *before, char *after)
{
    if (!text_equal(before, after)) {
        LIST_PUSH(&sums->moves, (move){text_printable_line(label), before, after});
        return;
    }
    free(before);
    free(after);
}

static char *earlier_standing(const json_t *entry)
{
    return standing(json_object_get(entry, "score"), real_at(entry, "score"),
                    entry ? text_at(entry, "status") : "absent");
}

static void find_moves(tally *sums, const char *report)
{
    json_t *earlier = store_earlier_scores(report), *entry;
    const bool is_regrade = json_object_size(earlier) > 0;
    LIST_EACH (who, &sums->class->students) {
        char *label = student_label(who);
        if (is_regrade)
            compare(sums, label, earlier_standing(json_object_get(earlier, who->folder)),
                    standing(who->has_score, who->score, who->status));
        json_object_del(earlier, who->folder);
        free(label);
    }
    const char *folder;
    json_object_foreach (earlier, folder, entry)
        compare(sums, text_at(entry, "name"), earlier_standing(entry), text_copy("absent"));
    json_decref(earlier);
}

tally tally_class(const char *report, course *class)
{
    tally sums = {.class = class};
    LIST_EACH (who, &class->students) {
        read_results(&sums, report, who);
        override_settle(who);
    }
    sort_counts(&sums.findings);
    sort_counts(&sums.failures);
    find_moves(&sums, report);
    return sums;
}

bool needs_attention(const student *who)
{
    return !who->has_score || who->has_remark;
}
