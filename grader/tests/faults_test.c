// Faults stay small: each ends with a plain message, and costs one exercise. Every sample here is
// bounded, so that it would end by itself, or could do no harm, if its guard were missing.
#include "grader/report/results.h"
#include "grader/tests/sample.h"
#include "support/text.h"

#define HEADERS "#include <stdio.h>\n#include <string.h>\n#include <time.h>\n#include <unistd.h>\n"
#define SPIN "__global__ void spin(volatile double *out) { while (*out == 0); }\n"
#define FAST_START "void sum_fast(const double *x, size_t n, double *out)\n{\n"

#define STOPS(name, code, message)                                              \
    SAMPLE(faults, name, .base = "lab3-plain", .answers = "sum_wrong sum_fast", \
           .loser = "sum_fast", .loses = "correct", .says = message,            \
           .edits = {{NULL, FAST_START, HEADERS SPIN FAST_START code}})

// clang-format off
STOPS(host_loop, "while (clock() < 30 * CLOCKS_PER_SEC);", "after 4 seconds in host code")
STOPS(host_sleep, "sleep(60); exit(1);", "after waiting 5 seconds")
STOPS(loop_of_cuda_calls, "for (int i = 0; i < 1000000; i++) cudaMemset(out, 0, 8);", "endless loop")
STOPS(device_loop, "cudaMemset(out, 0, 8); spin<<<1, 1>>>(out);", "no-progress")
STOPS(crash, "*(volatile int *)8 = 1;", "crashed in host code")
STOPS(exit_zero, "exit(0);", "called exit(0)")
STOPS(flood_of_output, "static char line[1 << 20]; for (int i = 0; i < 100; i++) fwrite(line, 1, sizeof line, stdout);",
      "more than 64 MB of output")
STOPS(huge_host_allocation, "volatile size_t bytes = 3ull << 30; *new char[bytes] = 1;", "bad_alloc")
STOPS(huge_device_allocation, "void *room; cudaError_t status = cudaMalloc(&room, 1ull << 40);\n"
      "if (status) puts(cudaGetErrorString(status)), exit(1);", "out of memory")
STOPS(fork_loop, "for (int i = 0; i < 3; i++) if (fork() == 0) _exit(0);", "another process")
STOPS(junk_on_every_descriptor, "char junk[4096]; memset(junk, 0x7f, sizeof junk);\n"
      "for (int i = 0; i < 16; i++) write(i, junk, sizeof junk);\nreturn;", "sum_fast(")
// clang-format on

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

Test(faults, a_compiler_that_never_ends_is_stopped)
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
    cr_assert(status_is(result.lab, STATUS_BUILD_FAILED), "%s", result.run.output);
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

Test(faults, a_program_that_cannot_start_is_the_machines_fault_and_is_not_remembered)
{
    skip_unless_mounts_work();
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
