#include "grader/commands/process.h"

#include <signal.h>
#include <sys/stat.h>

#include "grader/sandbox/command.h"
#include "grader/sandbox/scratch.h"

static volatile pid_t worker;

static void pass_on(int number)
{
    kill(worker, number);
}

void use_own_temporary_folder(void)
{
    char *folder = scratch_create();
    chmod(folder, 0711); // A job in the sandbox may run as another user.
    if ((worker = child_start()) == 0) {
        setenv("TMPDIR", folder, 1);
        free(folder);
        return;
    }
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(endings); i++) signal(endings[i], pass_on);
    const int status = child_status(worker);
    scratch_destroy(folder);
    exit(status);
}
