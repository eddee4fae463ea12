// Set-up runs in a copy whose only needs are made up, with stand-ins for the package tools.

#include "support/memory.h"
#include "testing/shell.h"

static void make_mock_machine(void)
{
    scratch_file("needs.txt", "# goal probe argument package purpose\n"
                              "labs command bash   bash       is here already\n"
                              "labs command hammer hammer-pkg drives nails\n"
                              "lint command ruler  ruler-pkg  measures\n");
    scratch_file("apt-get", "#!/bin/bash\n"
                            "echo \"apt-get $*\" >>\"$SCRATCH/log\"\n"
                            "for word; do\n"
                            "  [[ $word != *-pkg ]] || ln -s /bin/true \"$SCRATCH/${word%-pkg}\"\n"
                            "done\n");
    scratch_file("apt-cache", "#!/bin/bash\n[[ $2 != \"$NOT_OFFERED\" ]] && echo 'Version: 1'\n");
    scratch_file("sudo", "#!/bin/bash\nexec \"$@\"\n");
    scratch_file("old-nvcc",
                 "#!/bin/bash\necho 'Cuda compilation tools, release 11.8, V11.8.89'\n");
    const shell_result copied =
        shell("copy=\"$SCRATCH/my labs\"; mkdir -p \"$copy/common\" && touch \"$SCRATCH/log\" && "
              "cp -r common/make common/setup \"$copy/common\" && "
              "mv \"$SCRATCH/needs.txt\" \"$copy/common/setup\" && "
              "cd \"$SCRATCH\" && chmod +x apt-get apt-cache sudo old-nvcc");
    assert_status(copied, 0);
}

TestSuite(setup, .init = make_mock_machine);

static shell_result on_mock_machine(const char *command)
{
    return shell("export NVCC=$(common/make/toolkit.sh nvcc) PATH=\"$SCRATCH:$PATH\"; "
                 "cd \"$SCRATCH/my labs\" && %s",
                 command);
}

static const char *apt_log(void)
{
    return shell("cat \"$SCRATCH/log\"").output;
}

Test(setup, announces_and_installs_only_what_a_student_lacks)
{
    const shell_result first = on_mock_machine("common/setup/setup.sh lab3 grade");
    assert_status(first, 0);
    assert_contains(first.output, "as root: hammer-pkg\n");
    assert_contains(apt_log(), "hammer-pkg");
    assert_lacks(apt_log(), "ruler-pkg");
    assert_lacks(apt_log(), "bash");
}

Test(setup, a_second_run_does_nothing)
{
    assert_status(on_mock_machine("common/setup/setup.sh"), 0);
    const char *before = apt_log();
    cr_assert_str_eq(on_mock_machine("common/setup/setup.sh").output, "Nothing to install.\n");
    cr_assert_str_eq(apt_log(), before);
}

Test(setup, a_goal_adds_its_own_needs)
{
    assert_contains(on_mock_machine("common/setup/setup.sh lint").output, "hammer-pkg ruler-pkg\n");
}

Test(setup, names_a_package_that_could_not_be_had)
{
    const shell_result run = on_mock_machine("NOT_OFFERED=ruler-pkg common/setup/setup.sh lint");
    assert_status(run, 1);
    assert_contains(run.output, "still missing: ruler-pkg.");
}

Test(setup, does_not_override_a_chosen_nvcc)
{
    const shell_result run = on_mock_machine("NVCC=old-nvcc common/setup/setup.sh");
    assert_status(run, 1);
    assert_contains(run.output, "version 11.8.89, not 12.4 to 13.x");
    assert_status(on_mock_machine("test -e .toolkit"), 1);
}

Test(setup, doctor_names_each_lack_and_installs_nothing)
{
    const shell_result run = on_mock_machine("NVCC=old-nvcc common/setup/doctor.sh");
    assert_status(run, 1);
    assert_contains(run.output,
                    "(drives nails): package hammer-pkg\n         remedy: make setup\n");
    assert_contains(run.output, "remedy: unset NVCC, then make setup\n");
    assert_contains(run.output, "remedy: make setup lint");
    cr_assert_str_empty(apt_log());
}

Test(setup, doctor_passes_without_linters_or_a_card)
{
    assert_status(on_mock_machine("common/setup/setup.sh"), 0);
    const shell_result run = on_mock_machine("CUDA_VISIBLE_DEVICES=-1 common/setup/doctor.sh true");
    assert_status(run, 0);
    assert_contains(run.output, "labs run on the simulator: none is needed");
}

Test(setup, doctor_fails_when_the_grader_cannot_compile)
{
    assert_status(on_mock_machine("common/setup/setup.sh"), 0);
    const shell_result run = on_mock_machine("common/setup/doctor.sh ls /no-such-header");
    assert_status(run, 1);
    assert_contains(run.output, "the grader does not work here\n");
    assert_contains(run.output, "no-such-header");
    assert_lacks(run.output, "Ready");
}

Test(setup, a_system_too_new_for_one_toolkit_gets_the_other)
{
    scratch_file("gcc", "#!/bin/sh\necho \"$GCC\"\n");
    scratch_file("getconf", "#!/bin/sh\necho \"glibc $GLIBC\"\n");
    const char *const cases[][3] = {{"11.4.0", "2.35", "13.0"},
                                    {"15", "2.41", "13.0"},
                                    {"15", "2.42", "13.5"},
                                    {"16", "2.41", "13.5"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("GCC", cases[i][0], 1);
        setenv("GLIBC", cases[i][1], 1);
        const shell_result run =
            on_mock_machine("chmod +x ../gcc ../getconf && source common/setup/needs.sh && "
                            "ls \"common/setup/wheels/$(suited_toolkit).txt\"");
        assert_status(run, 0);
        assert_contains(run.output, cases[i][2]);
    }
}
