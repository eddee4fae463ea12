// For `make doctor`: builds and runs a small program in the sandbox, as a lab would be.
// It prints the isolation if that works, and the message if not.
#include <stdio.h>
#include <string.h>

#include "grader/build/build.h"
#include "grader/commands/commands.h"
#include "grader/sandbox/scratch.h"

enum { CPU_SECONDS = 15 };

static bool works_in(const sandbox_job *job, const words *command)
{
    char *log = NULL;
    const bool works = succeeded(toolkit_run(job, command, &log));
    if (!works) fputs(log, stdout);
    free(log);
    return works;
}

int command_try_compiler(UNUSED char **arguments)
{
    const char trial[] = "__global__ void nothing() {}\nint main() { nothing<<<1, 1>>>(); }\n";
    char *folder = scratch_create();
    folder_put(folder, "trial.cu", trial, strlen(trial));
    words compile = {0}, run = {0};
    build_add_nvcc(&compile, NULL, BACKEND_SIM);
    words_add(&compile, "trial.cu");
    words_add(&run, "./a.out");

    printf("isolation: %s\n", sandbox_isolation());
    sandbox_job job = toolkit_job(folder, CPU_SECONDS);
    const bool builds = works_in(&job, &compile), works = builds && works_in(&job, &run);
    if (builds && !works)
        puts("It builds, but does not start. Is TMPDIR, or /tmp, mounted noexec?");

    toolkit_done(&job);
    words_free(&compile);
    words_free(&run);
    scratch_destroy(folder);
    return works ? EXIT_SUCCESS : EXIT_FAILURE;
}
