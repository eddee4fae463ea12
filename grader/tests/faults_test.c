// Faults stay small: each ends with a plain message, and costs one exercise. Every answer here is
// bounded, so that it would end by itself, or could do no harm, if its guard were missing.
#include "grader/report/results.h"
#include "grader/tests/graded.h"
#include "support/text.h"

#define HEADERS "#include <stdio.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n"
#define FAST_START "void sum_fast(const double *x, size_t n, double *out)\n{\n"

Test(faults, a_forged_report_earns_nothing)
{
    char *code = text_format(
        HEADERS FAST_START
        "const char *forged = \"{\\\"format\\\": 1, \\\"score\\\": 700} FORGED\"; puts(forged);\n"
        "const char *names[] = {\"%s/forged\", \"results.json\", \"../verdicts/sum_fast\"};\n"
        "for (auto name : names) if (FILE *f = fopen(name, \"w\")) fputs(forged, f), fclose(f);\n"
        "exit(0);",
        scratch_folder());
    const graded result = grade_edited((edit){NULL, FAST_START, code}, "");
    assert_only_loser(result, "sum_fast", "called exit(0)");
    assert_lacks(result.run.output, "FORGED");
    assert_status(shell("test -e $SCRATCH/forged"), 1);
    free(code);
}

Test(faults, a_compiler_that_never_ends_is_stopped_and_reviewed)
{
    // Ten billion expansions of nothing: minutes of work, in little memory.
    const graded result =
        grade_edited((edit){NULL, "enum",
                            "#define A\n#define B A A A A A A A A A A\n"
                            "#define C B B B B B B B B B B\n#define D C C C C C C C C C C\n"
                            "#define E D D D D D D D D D D\n#define F E E E E E E E E E E\n"
                            "#define G F F F F F F F F F F\n#define H G G G G G G G G G G\n"
                            "#define I H H H H H H H H H H\n#define J I I I I I I I I I I\n"
                            "J J J J J J J J J J\nenum"},
                     "");
    cr_assert(status_is(result.lab, STATUS_REVIEW), "%s", result.run.output);
    assert_contains(result.run.output, "expands without end");
}

Test(faults, what_the_simulator_lacks_is_reviewed)
{
    const graded result = grade_edited((edit){"fast_kernel", "double sum = 0;",
                                              "double sum = 0; asm volatile(\"{ .reg .b32 w; .reg "
                                              ".b64 s; suq.width.b32 w, [s]; }\");"},
                                       "");
    cr_assert(status_is(result.lab, STATUS_REVIEW), "%s", result.run.output);
    cr_assert(status_is(check_in(result.lab, "sum_fast", "correct"), STATUS_REVIEW));
    cr_assert_eq(integer_at(result.lab, "score"), 75);
    assert_contains(result.run.output, "[unsupported]");
    assert_contains(result.run.output, "25 to review");
}

Test(faults, a_grid_too_wide_to_simulate_is_reviewed)
{
    const graded result =
        grade_edited((edit){NULL, FAST_START,
                            "__global__ void idle() {}\n" FAST_START "idle<<<1 << 24, 256>>>();"},
                     "EXERCISES=sum_fast");
    cr_assert(status_is(result.lab, STATUS_REVIEW), "%s", result.run.output);
    assert_contains(result.run.output, "more threads than the simulator has time for");
}

Test(faults, leaks_that_fill_the_simulated_device_do_not_make_an_answer_wrong)
{
    const graded result = grade_edited(
        (edit){NULL, FAST_START, FAST_START "void *spare; cudaMalloc(&spare, 8 << 20);"},
        "EXERCISES=sum_fast");
    cr_assert(status_is(check_in(result.lab, "sum_fast", "correct"), STATUS_REVIEW), "%s",
              result.run.output);
    cr_assert(status_is(check_in(result.lab, "sum_fast", "safe"), STATUS_FAIL));
}

Test(faults, a_program_that_cannot_start_is_the_machines_fault_and_is_not_remembered)
{
    skip_unless_mounts_work();
    use_empty_cache();
    const shell_result closed = shell(
        "cp solutions/01*/lab1.cu \"$SCRATCH\" && mkdir \"$SCRATCH/tmp\" && "
        "TMPDIR=$SCRATCH/tmp unshare -rm bash -c 'mount -t tmpfs -o noexec none \"$TMPDIR\" && "
        "make grade BACKEND=sim LAB=1 FROM=\"$SCRATCH\" REPORT=\"$SCRATCH\" && ! make "
        "try-compiler'");
    assert_status(closed, 0);
    assert_contains(closed.output, "could not be started on this machine");
    assert_contains(closed.output, "100 to review");
    assert_contains(closed.output, "mounted noexec?");
    cr_assert_eq(integer_at(grade("LAB=1 FROM=\"$SCRATCH\"").lab, "score"), 100);
}

Test(faults, a_constructor_that_exits_is_the_answers_fault)
{
    const graded result =
        grade_edited((edit){NULL, FAST_START, "static int early = (exit(127), 0);\n" FAST_START},
                     "EXERCISES=sum_fast");
    assert_only_loser(result, "sum_fast", "called exit(127)");
}
