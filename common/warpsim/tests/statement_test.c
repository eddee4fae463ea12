#include "warpsim/report/statement.h"

#include <criterion/criterion.h>

#include "support/memory.h"

Test(statements, are_told_apart_however_they_are_typed)
{
    static const struct {
        const char *text;
        statement_kind kind;
    } cases[] = {
        {"if (a) return;", STATEMENT_RETURNS},
        {"\tif(a)\r\n\t\treturn ;\r\n", STATEMENT_RETURNS},
        {"if (a) { x(); } else\n{\n return; }", STATEMENT_RETURNS},
        {"if (a) x = 1; if (b) return;", STATEMENT_RETURNS},
        {"} else if (a &&\n b) goto done;", STATEMENT_RETURNS},
        {"if (a) LEAVE;", STATEMENT_RETURNS},
        {"if (a) { x(); }\nreturn;", STATEMENT_STAYS},
        {"if (a) { /* return */ f(\"return\", '}'); // return\n returned = 1; }", STATEMENT_STAYS},
        {"for (i = 0; i < N; i += BLOCK)\n if (a) break;\nreturn;", STATEMENT_STAYS},
        {"GUARD(i);", STATEMENT_OTHER},
        {"\nif (a) x();", STATEMENT_OTHER},
        {"", STATEMENT_OTHER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(statement_at(cases[i].text, 1), cases[i].kind, "%s", cases[i].text);
    cr_expect_eq(statement_at("x;\nif (a) return;", 2), STATEMENT_RETURNS);
    cr_expect_eq(statement_at("if (a) return;", 2), STATEMENT_OTHER);
}

Test(statements, a_text_cut_short_returns_only_once_the_word_is_whole)
{
    const char whole[] = "while (a['\\''] /* ; */) { f(\"\\\"}\"); return";
    for (size_t length = sizeof "while"; length < sizeof whole; length++) {
        char *cut = strndup(whole, length);
        cr_expect_eq(statement_at(cut, 1), whole[length] ? STATEMENT_STAYS : STATEMENT_RETURNS);
        free(cut);
    }
}
