#include "grader/report/style.h"

#include <string.h>
#include <unistd.h>

#include "grader/build/lab.h"
#include "grader/judge/check.h"
#include "support/text.h"

enum { WIDTH = 100 };

bool uses_colour(void)
{
    const char *terminal = setting("TERM");
    return isatty(STDOUT_FILENO) && !setting("NO_COLOR") &&
           !(terminal && text_equal(terminal, "dumb"));
}

const char *colour_of(const char *status)
{
    if (!uses_colour()) return "";
    if (text_equal(status, "pass")) return "\033[32m";
    if (text_equal(status, "review")) return "\033[33m";
    return strstr(status, "fail") ? "\033[31m" : "";
}

const char *bold(void)
{
    return uses_colour() ? "\033[1m" : "";
}

const char *plain(void)
{
    return uses_colour() ? "\033[0m" : "";
}

void print_score(const json_t *scored)
{
    printf("%3lld/%-3lld", integer_at(scored, "score"), integer_at(scored, "max_score"));
    if (integer_at(scored, "review_score"))
        printf(" %s+ %lld to review%s", colour_of("review"), integer_at(scored, "review_score"),
               plain());
}

void print_wrapped(const char *indent, const char *text)
{
    const size_t room = WIDTH - strlen(indent);
    while (*text) {
        size_t length = strcspn(text, "\n");
        const char *space = length > room ? memrchr(text, ' ', room) : NULL;
        if (space) length = (size_t)(space - text);
        printf("%s%.*s\n", indent, (int)length, text);
        text += length + (text[length] != '\0');
    }
}
