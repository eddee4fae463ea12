// Files as students save them, and files that do not build.
#include "grader/report/results.h"
#include "grader/tests/graded.h"
#include "support/text.h"

static void assert_build_failed(graded result, const char *says)
{
    cr_assert(status_is(result.lab, STATUS_BUILD_FAILED), "%s", result.run.output);
    cr_assert_eq(integer_at(result.lab, "score"), 0);
    assert_contains(text_at(result.lab, "message"), says);
    assert_contains(result.run.output, says);
}

Test(files, saved_on_windows_grades_like_the_clean_file)
{
    char *text = edited(plain_answer(), (edit){"atomic_kernel", "i < n", "i <= n"});
    const graded clean = grade_bytes(text, strlen(text), "");
    assert_contains(clean.run.output, "lab3.cu:27: error:");
    free(text);
    // A byte-order mark, a Latin-1 comment, CRLF, and no last newline.
    shell(
        "cd $SCRATCH && sed -i '1s/^/\\xef\\xbb\\xbf/; 1s/$/ caf\\xe9 \\xa0/; s/$/\\r/' lab3.cu && "
        "truncate -s -2 lab3.cu");
    const graded saved = grade("LAB=3 FROM=$SCRATCH/lab3.cu");
    cr_assert_str_eq(saved.run.output, clean.run.output);
    cr_assert_str_neq(text_at(saved.lab, "source_sha256"), text_at(clean.lab, "source_sha256"));
}

Test(files, utf16_is_named)
{
    const char *const encodings[] = {"UTF-16", "UTF-16LE", "UTF-16BE"};
    for (int i = 0; i < 3; i++) {
        shell("iconv -t %s solutions/03-atomic-sum/answers/plain.cu >$SCRATCH/lab3.cu",
              encodings[i]);
        assert_build_failed(grade("LAB=3 FROM=$SCRATCH/lab3.cu"), "saved as UTF-16");
    }
}

Test(files, pasted_characters_are_named_at_their_line)
{
    assert_build_failed(grade_edited((edit){NULL, "enum {", "/* \u201c */ enum\u00a0{"}, ""),
                        "lab3.cu:5: error: this line has a non-breaking space");
    assert_build_failed(grade_edited((edit){NULL, "\"lab.h\"", "\u201clab.h\u201d"}, ""),
                        "lab3.cu:3: error: this line has a curly quote");
}

Test(files, an_error_in_inline_ptx_is_named_at_its_line)
{
    const graded unknown =
        grade_edited((edit){"atomic_kernel", "if (i < n)", "asm(\"frob; frob;\"); if (i < n)"}, "");
    assert_build_failed(unknown, "lab3.cu(27): error: in the PTX: Not a name of any known");
    cr_assert_null(strstr(unknown.run.output, ".ptx"), "%s", unknown.run.output);
    assert_build_failed(
        grade_edited((edit){"atomic_kernel", "if (i < n)", "asm(\"add.u32 1 2\"); if (i < n)"}, ""),
        "lab3.cu(27): error: in the PTX: Parsing error");
}

Test(files, empty_huge_and_packed_files_are_named)
{
    assert_build_failed(grade_bytes("", 0, ""), "is empty");
    assert_build_failed(grade_bytes("\xef\xbb\xbf\r\n", 5, ""), "is empty");
    assert_build_failed(grade_bytes("PK\3\4\24\0\0\0", 8, ""), "is not plain text");
    shell("truncate -s 2G $SCRATCH/lab3.cu");
    assert_build_failed(grade("LAB=3 FROM=$SCRATCH/lab3.cu"), "over the limit of 1 MB");
}

Test(files, a_leftover_main_is_named_and_costs_nothing)
{
    const graded result = grade_edited((edit){NULL, "enum", "int main() { }\nenum"}, "");
    cr_assert_eq(integer_at(result.lab, "score"), 100, "%s", result.run.output);
    assert_contains(result.run.output, "has a `main` of its own");
}

Test(files, changed_parameters_cost_that_exercise)
{
    assert_only_loser(grade_edited((edit){"void sum_tree", "size_t n", "int n"}, ""), "sum_tree",
                      "`sum_tree(double const*, int, double*)`, whose signature differs");
}

Test(files, a_changed_return_type_is_named)
{
    assert_build_failed(grade_edited((edit){NULL, "void sum_tree", "int sum_tree"}, ""),
                        "signature differs from the one in lab.h");
}

Test(files, a_deleted_function_costs_that_exercise)
{
    assert_only_loser(grade_edited((edit){NULL, "void sum_atomic", "void renamed"}, ""),
                      "sum_atomic", "does not define `sum_atomic`");
    const shell_result run = shell("make lab3 BACKEND=sim FROM=$SCRATCH/lab3.cu");
    assert_status(run, 0);
    assert_contains(run.output, "does not define `sum_atomic`");
    assert_contains(run.output, "sum_fast");
}

Test(files, a_build_error_costs_that_lab_alone)
{
    shell("cp solutions/01-simple-sum/answers/plain.cu $SCRATCH/lab1.cu && "
          "sed 's/c\\[i\\] = a/d[i] = a/' solutions/02-vector-add/answers/plain.cu "
          ">$SCRATCH/lab2.cu");
    const graded result = grade("FROM=$SCRATCH");
    assert_status(result.run, 0);
    const json_t *labs = json_object_get(result.report, "labs");
    cr_assert_eq(integer_at(result.lab, "score"), 100);
    cr_assert(status_is(json_array_get(labs, 1), STATUS_BUILD_FAILED));
    assert_contains(text_at(json_array_get(labs, 1), "message"),
                    "lab2.cu(15): error: identifier \"d\" is undefined");
    cr_assert(status_is(json_array_get(labs, 2), STATUS_NOT_STARTED));
}

Test(files, any_name_will_do)
{
    const char *name = "\"$SCRATCH\"/'Zo\xc3\xab'\\''s \"lab\" $(x) #1.txt'";
    shell("sed 's/cudaFree(device_sum);//' solutions/01-simple-sum/answers/plain.cu >%s", name);
    const graded result = grade("LAB=1 FROM=%s", name);
    cr_assert_eq(integer_at(result.lab, "score"), 70, "%s", result.run.output);
    assert_contains(result.run.output, "/Zo\xc3\xab's \"lab\" $(x) #1.txt:15: ");
    assert_contains(result.run.output, "cudaMalloc(&device_sum");
}

// The first is past the simulator's memory, and the second past what the host's program may have.
Test(files, a_device_array_that_only_a_card_has_room_for_is_reviewed)
{
    const char *const arrays[] = {"__device__ char room[512 << 20];\nenum",
                                  "__device__ char room[1536 << 20];\nenum"};
    for (size_t i = 0; i < 2; i++) {
        const graded result = grade_edited((edit){NULL, "enum", arrays[i]}, "EXERCISES=sum_atomic");
        cr_assert(status_is(result.lab, STATUS_REVIEW), "%s", result.run.output);
        cr_assert_eq(integer_at(result.lab, "review_score"), 25);
        assert_contains(result.run.output, "room for");
    }
}

Test(files, a_device_lambda_needs_no_flag)
{
    const char text[] =
        "template <class F> __global__ void run(F work) { work(); }\n"
        "int simple_sum(int a, int b) { int *out, sum; cudaMalloc(&out, 4);\n"
        "  run<<<1, 1>>>([=] __device__ { *out = a + b; });\n"
        "  cudaMemcpy(&sum, out, 4, cudaMemcpyDefault); cudaFree(out); return sum; }\n";
    const graded result = grade("LAB=1 FROM='%s'", scratch_file("lab1.cu", text));
    cr_assert_eq(integer_at(result.lab, "score"), 100, "%s", result.run.output);
}
