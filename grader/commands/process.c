#include "grader/commands/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/sandbox/scratch.h"

static pid_t start_child(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) give_up("cannot start a process: %s", strerror(errno));
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

static int status_of_child(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int run_to_end(const words *command)
{
    const pid_t child = start_child();
    if (child == 0) command_exec(command);
    return status_of_child(child);
}

bool run_make(const char *arguments)
{
    // The job slots of the make that started us are closed here. Its variables are not lost.
    words command = {0};
    words_split(&command, "env -u MAKEFLAGS -u MAKELEVEL -u MFLAGS make");
    words_split(&command, arguments);
    const int status = run_to_end(&command);
    words_free(&command);
    return status == 0;
}

static volatile pid_t worker;

static void pass_on(int number)
{
    kill(worker, number);
}

void use_own_temporary_folder(void)
{
    char *folder = scratch_create();
    chmod(folder, 0711); // A job in the sandbox may run as another user.
    if ((worker = start_child()) == 0) {
        setenv("TMPDIR", folder, 1);
        free(folder);
        return;
    }
    const int endings[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT_OF(endings); i++) signal(endings[i], pass_on);
    const int status = status_of_child(worker);
    scratch_destroy(folder);
    exit(status);
}
