// Compilers as machines really offer them: behind a script, a link or a setting.
#include "spec/invoke.h"
#include "testing/checkout.h"

// The real compilers are reached only through what a test puts in $SCRATCH/bin.
#define THROUGH_BIN IN_COPY "unset NVCC && export PATH=\"$SCRATCH/bin:$PATH\" && "

static void make_machine(void)
{
    copy_checkout();
    assert_status(shell("mkdir \"$SCRATCH/bin\""), 0);
}

TestSuite(toolkit, .init = make_machine);

/// Makes $SCRATCH/@p script start @p program, which the shell expands now.
static void wrap(const char *script, const char *program)
{
    assert_status(shell("file=\"$SCRATCH/%s\" && mkdir -p \"${file%%/*}\" && "
                        "printf '#!/bin/sh\\nexec \"%%s\" \"$@\"\\n' \"%s\" >\"$file\" && "
                        "chmod +x \"$file\"",
                        script, program),
                  0);
}

static void assert_grades(const char *settings)
{
    const shell_result run = shell(THROUGH_BIN "%s make grade LAB=1 FROM=solutions", settings);
    assert_status(run, 0);
    assert_contains(run.output, "100/100");
}

/// Runs @p command with @p script as the host compiler, where the sandbox's user can reach it.
static shell_result with_host_compiler(const char *script, const char *command)
{
    const char *path = scratch_file("bin/compiler", script);
    return shell(IN_COPY "chmod +x '%s' && chmod 711 \"$SCRATCH\" && NVCC_CCBIN='%s' %s", path,
                 path, command);
}

Test(toolkit, scripts_that_start_the_compilers_from_elsewhere)
{
    wrap("bin/nvcc", "$NVCC");
    wrap("hidden/bin/gcc", "$(common/make/toolkit.sh host)");
    wrap("bin/gcc", "$SCRATCH/hidden/bin/gcc");
    assert_grades("");
}

Test(toolkit, a_link_to_nvcc)
{
    assert_status(shell("ln -s \"$NVCC\" \"$SCRATCH/bin/nvcc\""), 0);
    assert_grades("");
}

// As on a cluster, where the libraries come from modules. The system has no copy under this name.
Test(toolkit, libffi_outside_the_system_folders)
{
    assert_status(shell("mkdir $SCRATCH/lib && chmod a+rx $SCRATCH && "
                        "sed s/libffi.so/libffx.so/ %s >$SCRATCH/lib/libffx.so%s",
                        invoke_library(), strrchr(invoke_library(), '.')),
                  0);
    const shell_result run = shell(IN_COPY "LD_PRELOAD=$(echo $SCRATCH/lib/*) make lab1 grade "
                                           "LAB=1 FROM=solutions/01-simple-sum/lab1.cu");
    assert_status(run, 0);
    assert_contains(run.output, "100/100");
}

Test(toolkit, the_chosen_host_compiler_is_the_one_in_the_sandbox)
{
    const shell_result run =
        with_host_compiler("#!/bin/sh\necho 'picky was asked' >&2; exit 1\n", "make try-compiler");
    assert_status(run, 2);
    assert_contains(run.output, "picky was asked");
}

Test(toolkit, doctor_tries_the_compiler_in_the_sandbox)
{
    const shell_result sound = shell(IN_COPY "make doctor");
    assert_status(sound, 0);
    assert_contains(sound.output, "the grader can compile (isolation: ");

    // This one works only with a setting that the sandbox does not pass on.
    const shell_result broken =
        with_host_compiler("#!/bin/sh\n[ \"$1\" != -v ] && exec \"${REAL:?is needed}\" \"$@\"\n",
                           "REAL=g++ make doctor");
    assert_status(broken, 2);
    assert_contains(broken.output, "nvcc works, but the grader cannot compile");
    assert_contains(broken.output, "is needed");
}

// It warns about the student's file, and then fails on every file.
Test(toolkit, a_compiler_that_breaks_after_a_warning_gives_a_review)
{
    const shell_result run = with_host_compiler(
        "#!/bin/sh\n[ \"$1\" = -v ] && exit\n"
        "case \"$*\" in *' -c '*) echo 'labs/01-simple-sum/lab1.cu:1:1: warning: odd' >&2; "
        "exit 1;; esac\nexec g++ \"$@\"\n",
        "make grade LAB=1");
    assert_contains(run.output, "warning: odd");
    assert_contains(run.output, "100 to review");
}
