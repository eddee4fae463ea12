// The programs with which a student tries a lab's helpers one by one.
#include "testing/shell.h"

static void assert_steps_pass(const char *lab, const char *answer, const char *last_line)
{
    const shell_result run = shell("WARPSIM_CACHE=build/cache build/bin/warpsim -I. -Ilabs/%s "
                                   "-DANSWER='\"solutions/%s/%s\"' labs/%s/steps.cu",
                                   lab, lab, answer, lab);
    assert_status(run, 0);
    assert_contains(run.output, last_line);
}

Test(steps, of_the_convolution_pass_with_the_handouts_recipe)
{
    assert_steps_pass("12-convolution", "answers/plain.cu", "add_column: ok\n");
}

Test(steps, of_the_sparse_product_pass_with_the_handouts_recipe)
{
    assert_steps_pass("13-sparse", "answers/plain.cu", "sum_in_row: ok\n");
}

Test(steps, of_the_radix_sort_pass_with_the_handouts_recipe)
{
    assert_steps_pass("14-radix-sort", "answers/plain.cu", "take_place: ok\n");
}

Test(steps, of_softmax_pass_with_the_handouts_recipe)
{
    assert_steps_pass("15-softmax", "answers/plain.cu", "two calls: ok\n");
}

Test(steps, of_the_tensor_cores_pass_with_the_solution)
{
    assert_steps_pass("16-tensor-cores", "lab16.cu", "start_slice twice: ok\n");
}

Test(steps, of_attention_pass_with_the_solution)
{
    assert_steps_pass("17-attention", "lab17.cu", "store_rows: ok\n");
}

Test(steps, name_each_helper_that_is_wrong)
{
    const shell_result run =
        shell("WARPSIM_CACHE=build/cache build/bin/warpsim labs/12-convolution/steps.cu");
    assert_status(run, 1);
    assert_contains(run.output, "load_tile: WRONG in row 0, column 0: nothing was written");
    assert_contains(run.output, "add_column: WRONG at index 0: it is 1000, and should be 1024");
}
