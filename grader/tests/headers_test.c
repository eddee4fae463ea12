// A submission's own headers: which are taken, and that the compiler gets those alone.
#include "grader/build/build.h"
#include "grader/build/headers.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"
#include "testing/shell.h"

static void put(const char *name, const char *text)
{
    folder_put(scratch_folder(), name, text, strlen(text));
}

static source open_answer(const char *from)
{
    char *path = text_format("%s/%s", scratch_folder(), from);
    const source file = source_open(lab_named("1"), path);
    free(path);
    return file;
}

static void assert_takes(const char *from, const char *expected)
{
    source file = open_answer(from);
    words names = {0};
    LIST_EACH (each, &file.headers) words_add(&names, "%s", each->name);
    char *taken = words_join(&names, " ");
    cr_assert_str_eq(taken, expected);
    free(taken);
    words_free(&names);
    source_close(&file);
}

static void assert_builds_as(build_status status, const char *says)
{
    source file = open_answer("mine");
    build made = build_compile(&file, BACKEND_SIM);
    cr_assert_eq(made.status, status, "%s", made.message);
    assert_contains(made.message, says);
    assert_lacks(made.message, "SECRET");
    build_free(&made);
    source_close(&file);
}

Test(headers, those_that_are_included_are_taken_once)
{
    put("mine/lab1.cu",
        "#include \"./util.cuh\"\n  #  include <inc/a.h>\n#include \"kernels.cu\"\n");
    put("mine/util.cuh", "#include \"util.cuh\"\n");
    put("mine/inc/a.h", "#include \"b.hpp\"\n#include \"../up.h\"\n#include \"top.h\"\n");
    const char *const others[] = {"inc/b.hpp", "up.h", "top.h", "kernels.cu", "unused.h"};
    for (size_t i = 0; i < COUNT_OF(others); i++) shell("touch $SCRATCH/mine/%s", others[i]);
    assert_takes("mine", "util.cuh inc/a.h kernels.cu inc/b.hpp up.h top.h");
    // A file of another name may lie among classmates' answers.
    shell("cp $SCRATCH/mine/{lab1,zoe}.cu");
    assert_takes("mine/zoe.cu", "util.cuh inc/a.h inc/b.hpp up.h top.h");
}

Test(headers, nothing_of_anyone_else_is_taken)
{
    const char *const theirs[] = {"bob/util.cuh",       "mine/bob/util.cuh", "mine/bob/lab1.cu",
                                  "mine/solutions/x.h", "mine/lab2.cu",      "mine/grades.csv"};
    for (size_t i = 0; i < COUNT_OF(theirs); i++) put(theirs[i], "SECRET");
    shell("printf '#include \"%%s\"\\n' ../bob/util.cuh x/../../bob/util.cuh $SCRATCH/bob/util.cuh "
          "bob/{util.cuh,lab1.cu} solutions/x.h lab2.cu grades.csv >$SCRATCH/mine/lab1.cu");
    assert_takes("mine", "");
    assert_builds_as(BUILD_FAILED, "must lie beside or below labN.cu");
}

Test(headers, a_link_is_not_followed)
{
    put("bob/util.cuh", "SECRET");
    put("mine/lab1.cu", "#include \"util.cuh\"\n#include \"inc/util.cuh\"\n");
    shell("cd $SCRATCH/mine && ln -s ../bob/util.cuh util.cuh && ln -s ../bob inc");
    assert_builds_as(BUILD_FAILED, "symbolic link");
}

Test(headers, a_changed_header_is_compiled_again_and_named_in_the_error)
{
    put("mine/lab1.cu", "#include \"lab.h\"\n#include \"inc/lab.h\"\n#include \"inc/add.cuh\"\n");
    put("mine/lab.h", "#error SECRET\n");
    put("mine/inc/lab.h", "#error SECRET\n");
    put("mine/inc/add.cuh", "\xef\xbb\xbf#pragma once\r\nint one = 1;");
    assert_builds_as(BUILD_DONE, "");
    put("mine/inc/add.cuh", "\nint one = two;\n");
    assert_builds_as(BUILD_FAILED, "/mine/inc/add.cuh(2): error");
    put("mine/inc/add.cuh", "\nint\u00a0one = 1;\n");
    assert_builds_as(BUILD_FAILED, "/mine/inc/add.cuh:2: error: this line has a non-breaking");
    shell("echo 'int one;' | iconv -t UTF-16 >$SCRATCH/mine/inc/add.cuh");
    assert_builds_as(BUILD_FAILED, "saved as UTF-16");
}

Test(headers, too_many_are_refused)
{
    shell("mkdir $SCRATCH/mine && cd $SCRATCH/mine && for i in {0..%d}; do touch $i.h; "
          "echo \"#include <$i.h>\"; done >lab1.cu",
          HEADER_COUNT_LIMIT);
    assert_builds_as(BUILD_FAILED, "more than 100 headers");
}

Test(headers, they_are_run_graded_quoted_and_handed_in)
{
    put("mine/inc/add.cuh", "__global__ void add(int a, int b, int *o) { o[1] = o[0] = a + b; }\n");
    put("mine/lab1.cu", "#include \"inc/add.cuh\"\nint simple_sum(int a, int b) { int *o, sum;\n"
                        "cudaMalloc(&o, 4); add<<<1, 1>>>(a, b, o);\n"
                        "cudaMemcpy(&sum, o, 4, cudaMemcpyDefault); cudaFree(o); return sum; }\n");
    const char *const goals[] = {"lab1", "grade"};
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        const shell_result run =
            shell("make %s BACKEND=sim LAB=1 FROM=$SCRATCH/mine REPORT=$SCRATCH", goals[i]);
        assert_contains(run.output, "/mine/inc/add.cuh:1: error: a thread writes past the end");
        assert_contains(run.output, "1 | __global__ void add(");
    }
    assert_status(shell("make submit BACKEND=sim LAB=1 FROM=$SCRATCH/mine && "
                        "unzip build/submission-lab1.zip -d $SCRATCH/back && "
                        "rm build/submission-lab1.zip && diff -r $SCRATCH/{mine,back}"),
                  0);
}
