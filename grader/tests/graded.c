#include "grader/tests/graded.h"

#include "grader/report/results.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

char *edited(char *text, edit change)
{
    const char *from = change.after ? strstr(text, change.after) : text;
    const char *at = from ? strstr(from, change.old) : NULL;
    cr_assert_not_null(at, "the answer has no \"%s\" to replace", change.old);
    char *result = text_format("%.*s%s%s", (int)(at - text), text, change.replacement,
                               at + strlen(change.old));
    free(text);
    return result;
}

char *plain_answer(void)
{
    char *text = folder_get("solutions/03-atomic-sum/answers", "plain.cu");
    cr_assert_not_null(text);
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
    char *text = edited(plain_answer(), change);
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

void assert_only_loser(graded result, const char *loser, const char *says)
{
    cr_assert(status_is(result.lab, STATUS_GRADED), "%s", result.run.output);
    EACH_AT (each, result.lab, "exercises") {
        const bool lost = text_equal(text_at(each, "name"), loser);
        EACH_AT (check, each, "checks") {
            cr_assert(status_is(check, lost ? STATUS_FAIL : STATUS_PASS), "%s", result.run.output);
            cr_assert_eq(integer_at(check, "score"), lost ? 0 : integer_at(check, "max_score"));
        }
    }
    assert_contains(text_at(check_in(result.lab, loser, "correct"), "message"), says);
}
