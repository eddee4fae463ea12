// ptxas is started early, and two of them share a large file. Neither may change what it reports.
#include "grader/build/toolkit.h"
#include "support/text.h"
#include "testing/shell.h"

enum { KERNELS = 5, PADDING = 30000 };

// Kernel k keeps 8 * k values at once, and so needs its own number of registers.
static char *large_module(int greedy_kernel)
{
    text_stream text;
    FILE *out = text_open(&text);
    fputs(".version 8.0\n.target sm_90\n.address_size 64\n", out);
    for (int k = 1; k <= KERNELS; k++) {
        fprintf(out,
                ".visible .entry k%d(.param .u64 p) {\n.reg .u64 a; .reg .u32 r<99>;%*s\n"
                ".shared .u32 s[%d]; ld.param.u64 a, [p];\n",
                k, PADDING, "", k == greedy_kernel ? 99999 : 1);
        for (int i = 0; i < 8 * k; i++) fprintf(out, "ld.volatile.global.u32 r%d, [a];\n", i);
        for (int i = 0; i < 8 * k; i++) fprintf(out, "st.volatile.shared.u32 [s], r%d;\n", i);
        fputs("ret; }\n", out);
    }
    return text_close(&text);
}

// The line with the kernel's registers, or "".
static char *needs_of(const char *report, int kernel)
{
    AUTO_FREE char *title = text_format("Compiling entry function 'k%d'", kernel);
    const char *part = strstr(report, title), *line = part ? strstr(part, "Used ") : "";
    return text_format("%.*s", (int)strcspn(line, "\n"), line);
}

Test(ptxas, halves_report_what_one_run_reports)
{
    assembler tool = toolkit_assembler();
    AUTO_FREE char *ptx = large_module(0), *faulty = large_module(2);
    tool.cache = scratch_folder();
    AUTO_FREE char *halves = assemble(&tool, ptx, 0, NULL),
                   *one_half = assemble(&tool, faulty, 0, NULL);
    tool.cache = NULL;
    AUTO_FREE char *whole = assemble(&tool, ptx, 0, NULL);
    for (int k = 1; k <= KERNELS; k++) {
        AUTO_FREE char *wanted = needs_of(whole, k), *found = needs_of(halves, k);
        assert_contains(wanted, " registers");
        cr_assert_str_eq(found, wanted);
        // The half with the kernel that fits on no card is left for one run for each kernel.
        AUTO_FREE char *beside_fault = needs_of(one_half, k);
        cr_assert_str_eq(beside_fault, k % 2 ? wanted : "");
    }
}

static char *name_the_kernels_chosen(const char *const *command, const char *ptx)
{
    (void)ptx;
    while (*command && !text_equal(*command, "-e")) command++;
    return text_copy(*command ? command[1] : "all");
}

// With a pointer to a function in the file, ptxas gives a half other frames than it gives the
// whole.
Test(ptxas, a_file_with_a_function_is_assembled_whole)
{
    const assembler tool = {toolkit_nvcc(), scratch_folder(), .run = name_the_kernels_chosen};
    AUTO_FREE char *kernels = large_module(0), *more = text_format("%s.func f() {}\n", kernels);
    AUTO_FREE char *halves = assemble(&tool, kernels, 0, NULL),
                   *whole = assemble(&tool, more, 0, NULL);
    cr_assert_str_eq(halves, "k1,k3,k5\nk2,k4");
    cr_assert_str_eq(whole, "all");
}

static char *die_on_second_kernel(const char *const *command, const char *ptx)
{
    char *chosen = name_the_kernels_chosen(command, ptx);
    if (text_starts_with(chosen, "k1")) return chosen;
    free(chosen);
    return NULL;
}

Test(ptxas, a_run_that_was_cut_short_is_not_kept)
{
    const assembler dying = {toolkit_nvcc(), scratch_folder(), .run = die_on_second_kernel};
    const assembler sound = {toolkit_nvcc(), scratch_folder(), .run = name_the_kernels_chosen};
    AUTO_FREE char *large = large_module(0);
    cr_assert_null(assemble(&dying, large, 0, NULL));
    cr_assert_null(assemble(&dying, "small", 0, NULL));
    AUTO_FREE char *halves = assemble(&sound, large, 0, NULL),
                   *whole = assemble(&sound, "small", 0, NULL);
    cr_assert_str_eq(halves, "k1,k3,k5\nk2,k4");
    cr_assert_str_eq(whole, "all");
}

Test(ptxas, a_killed_run_is_told_from_a_refusal)
{
    const assembler tool = toolkit_assembler();
    AUTO_FREE char *refused = tool.run((const char *[]){"false", NULL}, "");
    cr_assert_str_eq(refused, "");
    // A job may not send signals. This is the status with which the sandbox reports SIGKILL.
    cr_assert_null(tool.run((const char *[]){"sh", "-c", "exit 137", NULL}, ""));
}

Test(ptxas, the_early_report_is_the_one_that_the_simulator_looks_for)
{
    if (usable_cores() == 1) skip_because("ptxas starts early only where there is a second core");
    use_empty_cache();
    const char *file = scratch_file("lab1.cu", "__global__ void idle() {}\n");
    const char *reports = "ls $CACHE_FOLDER/ptxas-*.txt | wc -l";
    const char *run = "make lab1 BACKEND=sim FROM";
    cr_assert_str_eq(shell("%s=%s &>/dev/null; %s", run, file, reports).output, "1\n");
    cr_assert_str_eq(shell("%s=solutions &>/dev/null; %s", run, reports).output, "2\n");
}
