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

static void make_small_checkout(const char *change)
{
    assert_status(
        shell(
            "cd \"$SCRATCH\" && rm -rf ./* && mkdir -p common docs grader/course/release solutions "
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
}

Test(contents, a_lab_is_its_usual_files_and_what_they_name)
{
    make_small_checkout("true");
    cr_assert_eq(chdir(scratch_folder()), 0);
    const words contents = contents_with(&(const lab *){all_labs()->items}, 1);
    const words left_out = contents_left_out(&contents);
    cr_assert_str_eq(words_join(&left_out, " "),
                     "common/b.h " SHIPPED_LIST " labs/01-a/answer.cu labs/01-a/examples/mine.cu "
                     "labs/01-a/figures/key.svg");
    cr_assert_not(words_have(&contents, "labs/02-b/lab.h"));
    cr_assert_not(words_have(&contents, "labs/02-b/data.bin"));
}

Test(contents, a_release_is_refused_with_the_cause)
{
    const char *const cases[][2] = {
        {"ln -sf ../../../solutions/lab1.cu examples/a.cu", "examples/a.cu leads to"},
        {"mv figures ../../solutions && ln -s ../../solutions/figures .", "a.svg leads to"},
        {"echo '#include \"b.h\"' >spec.c", "spec.c needs common/b.h"},
        {"echo '\\snippet ../../solutions/lab1.cu x' >handout.md", "needs solutions/lab1.cu"},
        {"rm hints.txt", "Students need labs/01-a/hints.txt"},
        {"printf '\\nsolutions/lab1.cu' >>../../" SHIPPED_LIST, "keeps solutions/lab1.cu from"},
        {"printf '\\ndocs' >>../../" SHIPPED_LIST, "docs is not a regular file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        make_small_checkout(cases[i][0]);
        const shell_result run =
            shell("cd \"$SCRATCH\" && LABS=1 \"$OLDPWD/build/bin/grade\" release");
        assert_status(run, 2);
        assert_contains(run.output, cases[i][1]);
    }
}
