#include "grader/tests/sample.h"

#include "grader/report/results.h"
#include "grader/sandbox/command.h"
#include "grader/sandbox/scratch.h"
#include "grader/tests/batch.h"
#include "support/text.h"

static char *apply(char *text, edit change)
{
    const char *from = change.after ? strstr(text, change.after) : text;
    const char *at = from ? strstr(from, change.old) : NULL;
    cr_assert_not_null(at, "the sample has no \"%s\" to replace", change.old);
    char *edited = text_format("%.*s%s%s", (int)(at - text), text, change.replacement,
                               at + strlen(change.old));
    free(text);
    return edited;
}

char *sample_text(const sample *described)
{
    char *name = text_format("%s.cu", described->base);
    char *text = folder_get("grader/tests/answers", name);
    cr_assert_not_null(text, "there is no %s", name);
    for (size_t i = 0; i < COUNT_OF(described->edits) && described->edits[i].old; i++)
        text = apply(text, described->edits[i]);
    free(name);
    return text;
}

graded grade(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    char *arguments = text_format_list(format, list);
    va_end(list);
    graded result = {.run = shell("rm -f \"$SCRATCH/results.json\"; "
                                  "make grade BACKEND=sim REPORT=\"$SCRATCH\" %s",
                                  arguments)};
    result.report = json_get(scratch_folder(), "results.json");
    result.lab = json_array_get(json_object_get(result.report, "labs"), 0);
    free(arguments);
    return result;
}

graded grade_bytes(const char *bytes, size_t size, const char *arguments)
{
    folder_put(scratch_folder(), "lab3.cu", bytes, size);
    const graded result = grade("LAB=3 FROM=\"$SCRATCH/lab3.cu\" %s", arguments);
    assert_status(result.run, 0);
    return result;
}

graded grade_edited(edit change, const char *arguments)
{
    char *text = sample_text(&(sample){.base = "lab3-plain", .edits = {change}});
    const graded result = grade_bytes(text, strlen(text), arguments);
    free(text);
    return result;
}

static const json_t *named(const json_t *whole, const char *parts, const char *name)
{
    EACH_AT (part, whole, parts)
        if (text_equal(text_at(part, "name"), name)) return part;
    cr_assert_fail("the report has no %s", name);
    return NULL;
}

const json_t *exercise_in(const json_t *scored, const char *name)
{
    return named(scored, "exercises", name);
}

const json_t *check_in(const json_t *scored, const char *name, const char *check)
{
    return named(exercise_in(scored, name), "checks", check);
}

static bool lists(const char *list, const char *name)
{
    words each = {0};
    words_split(&each, list);
    const bool found = words_have(&each, name);
    words_free(&each);
    return found;
}

static void assert_statuses(graded result, const sample *described)
{
    EACH_AT (each, result.lab, "exercises") {
        const char *name = text_at(each, "name");
        const bool loses = described->loser && lists(described->loser, name);
        EACH_AT (check, each, "checks") {
            const bool lost = loses && (lists(described->loses, "correct") ||
                                        lists(described->loses, text_at(check, "category")));
            cr_assert(status_is(check, lost ? STATUS_FAIL : STATUS_PASS), "%s, %s: %s\n%s", name,
                      text_at(check, "name"), text_at(check, "status"), result.run.output);
            cr_assert_eq(integer_at(check, "score"), lost ? 0 : integer_at(check, "max_score"));
        }
    }
}

static bool line_has(const char *text, json_int_t line, const char *part)
{
    while (--line > 0 && strchr(text, '\n')) text = strchr(text, '\n') + 1;
    return memmem(text, strcspn(text, "\n"), part, strlen(part));
}

static void assert_site(graded result, const json_t *found, const char *text, const char *part)
{
    EACH_AT (site, found, "sites")
        if (text_equal(text_at(site, "file"), text_at(result.lab, "file")) &&
            line_has(text, integer_at(site, "line"), part))
            return;
    cr_assert_fail("the finding names no line with \"%s\":\n%s", part, result.run.output);
}

// The cause of a wrong answer is in its own check, or else in the safety check.
static void assert_cause(graded result, const sample *described, const char *text)
{
    char *name = text_format("%.*s", (int)strcspn(described->loser, " "), described->loser);
    char *category = text_format("%.*s", (int)strcspn(described->loses, " "), described->loses);
    const json_t *check = check_in(result.lab, name, category);
    const json_t *found = json_array_get(json_object_get(check, "findings"), 0);
    if (!found)
        found = json_array_get(json_object_get(check_in(result.lab, name, "safe"), "findings"), 0);
    cr_assert(strstr(text_at(check, "message"), described->says) ||
                  text_equal(text_at(found, "kind"), described->says),
              "expected \"%s\" in:\n%s", described->says, result.run.output);
    if (described->at) assert_site(result, found, text, described->at);
    free(name);
    free(category);
}

void check_sample(const sample *described)
{
    const batch file = batch_with(described);
    words seeds = {0};
    words_split(&seeds, getenv("SEEDS") ? getenv("SEEDS") : "1");
    LIST_EACH (seed, &seeds) {
        const graded result = grade("%s SEED=%s", file.arguments, *seed);
        assert_status(result.run, 0);
        cr_assert(status_is(result.lab, STATUS_GRADED), "%s", result.run.output);
        assert_statuses(result, described);
        if (described->loser) assert_cause(result, described, file.text);
        if (described->warns) assert_contains(result.run.output, described->warns);
        json_decref(result.report);
    }
    words_free(&seeds);
    free(file.text);
    free(file.arguments);
}

void assert_only_loser(graded result, const char *loser, const char *says)
{
    const sample described = {.loser = loser, .loses = "correct", .says = says};
    cr_assert(status_is(result.lab, STATUS_GRADED), "%s", result.run.output);
    assert_statuses(result, &described);
    assert_cause(result, &described, "");
}
