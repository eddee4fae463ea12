// `make labN` and `make grade`, on a real card.
#include "testing/shell.h"

#define PLAIN "solutions/03-atomic-sum/answers/plain.cu"

TestSuite(gpu_grader, .init = skip_without_card);

static void assert_prints(const char *arguments, const char *pattern)
{
    const shell_result run = shell("make BACKEND=gpu REPORT=$SCRATCH %s >$SCRATCH/log 2>&1 && "
                                   "grep -Eq '%s' $SCRATCH/log || ! cat $SCRATCH/log",
                                   arguments, pattern);
    cr_assert_eq(run.status, 0, "make %s should print %s:\n%.20000s", arguments, pattern,
                 run.output);
}

static void replace_fast_launch(const char *launch)
{
    const shell_result run = shell("sed 's|fast_kernel<<<.*|%s|' " PLAIN
                                   " >$SCRATCH/lab3.cu && ! cmp " PLAIN " $SCRATCH/lab3.cu",
                                   launch);
    assert_status(run, 0);
}

Test(gpu_grader, the_solutions_are_right_at_full_size)
{
    assert_prints("grade FROM=solutions", "total +([0-9]+)/\\1");
    assert_status(shell("grep -E '\"status\": \"(fail|review)\"' $SCRATCH/results.json"), 1);
    assert_prints("lab3 FROM=" PLAIN, "on the GPU");
}

// The simulator's card is called `warpsim`, and there this answer is right.
Test(gpu_grader, an_answer_that_is_wrong_only_on_the_card_fails_there)
{
    replace_fast_launch("cudaDeviceProp card; cudaGetDeviceProperties(\\&card, 0); "
                        "fast_kernel<<<32, BLOCK>>>(x, card.name[0] == *\"w\" ? n : n / 2, out);");
    assert_prints("grade LAB=3 FROM=$SCRATCH/lab3.cu", "sum_fast +[0-9]+ +fail");
}

// One block needs far longer than the reference.
Test(gpu_grader, work_on_a_side_stream_is_timed)
{
    replace_fast_launch(
        "cudaStream_t side; cudaStreamCreateWithFlags(\\&side, cudaStreamNonBlocking); "
        "cudaDeviceSynchronize(); fast_kernel<<<n < 1 << 24 ? 32 : 1, BLOCK, 0, side>>>(x, n, "
        "out);");
    scratch_file("lab3.txt", "sum_wrong correct 20\nsum_atomic correct 20\nsum_tree correct 20\n"
                             "sum_fast correct 20\nsum_fast gpu-speed 20 10%\n");
    assert_prints("grade LAB=3 FROM=$SCRATCH/lab3.cu RUBRICS=$SCRATCH", "gpu-speed: fail");
    assert_prints("grade LAB=3 FROM=solutions RUBRICS=$SCRATCH", "gpu-speed: pass");
}
