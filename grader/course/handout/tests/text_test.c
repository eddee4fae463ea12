// `make read`, and whether a handout's own words are enough to solve its lab.
#include "grader/build/lab.h"
#include "support/text.h"
#include "testing/checkout.h"

Test(reading, the_command_in_a_skeleton_gives_a_finished_page)
{
    copy_checkout();
    const shell_result run = shell(IN_COPY "$(grep -o 'make read.*' labs/03*/lab3.cu)");
    assert_status(run, 0);
    const char *const parts[] = {"__shared__ int squares[64];",   "lane 0 got 102",
                                 "void sum_tree(const double *x", "| `sum_fast` |",
                                 "After a launch, write",         "build/read/html/lab3.html"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) assert_contains(run.output, parts[i]);
    assert_lacks(run.output, "\n\\");
    assert_status(shell(IN_COPY "grep -q 'class=\"params\"' build/read/html/lab3.html"), 0);

    const char *answers = strstr(run.output, "## Answers to the puzzles");
    cr_assert(answers && answers > strstr(run.output, "## Stretch"));
    cr_assert_gt(strstr(run.output, "[barrier-divergence]"), answers);
}

Test(reading, a_built_page_needs_no_tool_however_the_lab_is_named)
{
    scratch_file("lab3.md", "the text\n");
    const char *const cases[][2] = {{"3", "the text"},
                                    {"03-atomic-sum", "the text"},
                                    {"lab3", "the text"},
                                    {"", "Say which lab"},
                                    {"08", "no lab 08"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            shell("LAB=%s grader/course/handout/read.sh \"$SCRATCH\"", cases[i][0]).output,
            cases[i][1]);
}

#define CONSTRUCTS                                                                        \
    "\\b(__[a-z_]+|cuda[A-Z]\\w+|atomic[A-Z]\\w+|(u?int|float|double)[24]|dim3|volatile|" \
    "gridDim|INT_MIN)\\b"

// What the skeleton, the hints or the plain answer uses must be in the prose, or be recalled there.
// Code that a page only shows does not count.
Test(reading, a_handout_explains_every_construct_that_its_lab_needs)
{
    enum { LAST_OF_OURS = 17 };
    LIST_EACH (which, all_labs()) {
        if (which->number > LAST_OF_OURS) continue;
        const shell_result unexplained = shell(
            "lab=%s; page=labs/$lab/handout.md; "
            "recalled=$(sed -n 's/^.recall //p' $page | tr ' ' '|'); "
            "text=$(cat $page; awk -v about=\"^- .*[^a-z]($recalled)\" '/^[^ ]/ { on = $0 ~ about "
            "} "
            "on' $([[ $recalled ]] && echo docs/site/constructs.md) </dev/null); "
            "cat labs/$lab/{lab*.cu,hints.txt} solutions/$lab/answers/plain.cu | grep -oE '%s' | "
            "sort -u | grep -vE '^__(global|device|align)__$' | "
            "while read -r word; do [[ $text == *$word* ]] || echo $word; done",
            which->name, CONSTRUCTS);
        cr_expect_str_empty(unexplained.output, "lab %d: %s", which->number, unexplained.output);
    }
}
