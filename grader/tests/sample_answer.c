#include "grader/tests/sample_answer.h"

#include <glob.h>
#include <string.h>

#include "grader/build/lines.h"
#include "support/text.h"

// The rest of the line after `// KEY: `, or NULL.
static char *value_of(char *line, const char *key)
{
    char *start = text_format("// %s: ", key);
    char *value = text_starts_with(line, start) ? text_copy(line + strlen(start)) : NULL;
    free(start);
    return value;
}

static void read_expectation(const line_reader *reader, char *rest, sample_answer *answer)
{
    words names = {0}, outcome = {0};
    words_split(&names, strsep(&rest, ":"));
    words_split(&outcome, rest ? rest : "");
    expectation wanted = {.status = status_named(outcome.count ? outcome.items[0] : ""),
                          .check = outcome.count > 1 ? check_named(outcome.items[1]) : 0};
    const bool is_right = outcome.count == 1 && text_equal(outcome.items[0], "right");
    if (is_right) wanted.status = STATUS_PASS;
    wanted.any_time = is_right || wanted.check == CHECK_SAFE;
    const bool is_known = wanted.status == STATUS_FAIL
                              ? outcome.count == 2 && wanted.check < SIMULATED_CHECKS
                              : outcome.count == 1 && (wanted.status == STATUS_PASS ||
                                                       wanted.status == STATUS_REVIEW);
    if (!is_known || names.count == 0)
        lines_reject(reader,
                     "write `// expect: NAMES: pass`, `: right`, `: fail CHECK` or `: review`");
    LIST_EACH (name, &names) {
        wanted.exercise = *name;
        LIST_PUSH(&answer->expected, wanted);
    }
    LIST_FREE(&names);
    words_free(&outcome);
}

static sample_answer read_answer(const lab *which, const char *path)
{
    sample_answer answer = {.lab = which, .name = text_copy(basename(path))};
    *strrchr(answer.name, '.') = '\0';
    answer.text = file_read(path, SIZE_MAX, NULL);
    line_reader reader = lines_open(path);
    for (char *line; (line = lines_next(&reader));) {
        char *expected = value_of(line, "expect");
        if (expected) read_expectation(&reader, expected, &answer);
        if (!answer.says) answer.says = value_of(line, "says");
        if (!answer.mentions) answer.mentions = value_of(line, "mentions");
        if (!answer.warns) answer.warns = value_of(line, "warns");
        if (!answer.largest) answer.largest = value_of(line, "largest");
        if (text_ends_with(line, "// <- here")) LIST_PUSH(&answer.marked_lines, reader.number);
        free(expected);
    }
    if (answer.expected.count == 0) lines_reject(&reader, "the file has no `// expect:` line");
    if (first_loss(&answer) && !answer.says && !answer.mentions)
        lines_reject(&reader, "an answer that loses points needs a `// says:` line");
    lines_close(&reader);
    return answer;
}

sample_answers sample_answers_of(const lab *which)
{
    sample_answers answers = {0};
    char *pattern = text_format("solutions/%s/answers/*.cu", which->name);
    glob_t found = {0};
    glob(pattern, 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        LIST_PUSH(&answers, read_answer(which, found.gl_pathv[i]));
    globfree(&found);
    free(pattern);
    return answers;
}

const expectation *first_loss(const sample_answer *answer)
{
    LIST_EACH (each, &answer->expected)
        if (each->status != STATUS_PASS) return each;
    return NULL;
}
