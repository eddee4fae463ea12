// Which files are meant for students: in this checkout, and in a small one full of stray files.
#include "grader/course/release/contents.h"

#include <fnmatch.h>
#include <unistd.h>

#include "testing/shell.h"

static words with_every_lab(void)
{
    LIST(const lab *) labs = {0};
    LIST_EACH (each, all_labs()) LIST_PUSH(&labs, each);
    const words contents = contents_with(labs.items, labs.count);
    LIST_FREE(&labs);
    return contents;
}

Test(contents, the_list_has_every_source_and_page_of_this_checkout)
{
    const char *ours = "*.@(c|h|cu|cuh|def|inc|mk|sh|txt|md|css|js|html|svg|png|dot|cfg|tex)";
    words contents = with_every_lab(), left_out = contents_left_out(&contents);
    LIST_EACH (path, &left_out)
        cr_expect_neq(fnmatch(ours, *path, FNM_EXTMATCH), 0,
                      "Add %s to " SHIPPED_LIST ", with `!` before it if students do not need it.",
                      *path);
    LIST_EACH (path, &contents) require_plain_file(*path);
    require_complete(&contents);
    words_free(&left_out);
    words_free(&contents);
}

static void enter_small_checkout(const char *change)
{
    assert_status(
        shell("cd \"$SCRATCH\" && mkdir -p common docs grader/course/release solutions "
              "labs/01-a/{examples,figures} labs/02-b && "
              "printf '\\xef\\xbb\\xbf!solutions\\r\\n ./common/a.h \\r\\nlabs/01-a/data.bin\\r\\n"
              "labs/02-b/data.bin' >" SHIPPED_LIST " && "
              "touch common/{a,b}.h solutions/lab1.cu labs/02-b/{lab.h,data.bin} && cd labs/01-a && "
              "touch lab.h lab1.cu harness.c spec.c rubric.txt hints.txt data.bin deep.cuh "
              "paper.pdf answer.cu {examples/mine.cu,figures/{a,key}.svg} && "
              "printf '#include \"a.h\"\\n// #include \"answer.cu\"\\n' >harness.c && "
              "echo '  #  include \"../deep.cuh\"' >examples/a.cu && "
              "printf '%%s\\r\\n' '\\snippet examples/a.cu x' 'Hand in answer.cu.' "
              "'![a [b]](figures/a.svg) [c](paper.pdf#p) [d](../02-b/lab.h)' >handout.md && %s",
              change),
        0);
    cr_assert_eq(chdir(scratch_folder()), 0);
}

static words checked_first_lab(void)
{
    const words contents = contents_with(&(const lab *){all_labs()->items}, 1);
    LIST_EACH (path, &contents) require_plain_file(*path);
    require_complete(&contents);
    return contents;
}

Test(contents, a_lab_is_its_usual_files_and_what_they_name)
{
    enter_small_checkout("true");
    words contents = checked_first_lab(), left_out = contents_left_out(&contents);
    cr_assert_str_eq(words_join(&left_out, " "),
                     "common/b.h " SHIPPED_LIST " labs/01-a/answer.cu labs/01-a/examples/mine.cu "
                     "labs/01-a/figures/key.svg");
    cr_assert_not(words_have(&contents, "labs/02-b/lab.h"));
    cr_assert_not(words_have(&contents, "labs/02-b/data.bin"));
}

#define REFUSED(name, change)                   \
    Test(contents, name, .exit_code = 2)        \
    {                                           \
        enter_small_checkout(change);           \
        cr_assert(freopen("log", "w", stderr)); \
        checked_first_lab();                    \
    }

REFUSED(a_linked_file_is_refused, "ln -sf ../../../solutions/lab1.cu examples/a.cu")
REFUSED(a_linked_folder_is_refused, "mv figures ../../solutions && ln -s ../../solutions/figures .")
REFUSED(an_unlisted_header_is_refused, "echo '#include \"b.h\"' >spec.c")
REFUSED(a_snippet_of_a_solution_is_refused, "echo '\\snippet ../../solutions/lab1.cu x' >handout.md")
REFUSED(a_missing_file_is_refused, "rm hints.txt")
REFUSED(a_listed_solution_is_refused, "printf '\\nsolutions/lab1.cu' >>../../" SHIPPED_LIST)
