#include "warpsim/cli/tools.h"

#include <errno.h>
#include <libgen.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/memory.h"
#include "support/text.h"

const char *installation_folder(void)
{
    static char *folder;
    if (!folder) folder = dirname(dirname(must_have(realpath("/proc/self/exe", NULL))));
    return folder;
}

/// Takes over @p path, and gives it back if it is a program.
static char *if_program(char *path)
{
    if (access(path, X_OK) == 0) return path;
    free(path);
    return NULL;
}

static char *on_path(const char *name)
{
    if (strchr(name, '/')) return if_program(text_copy(name));
    char *found = NULL;
    for (const char *rest = getenv("PATH"); rest && *rest && !found; rest += *rest == ':') {
        const int length = (int)strcspn(rest, ":");
        found = if_program(text_format("%.*s/%s", length, rest, name));
        rest += length;
    }
    return found;
}

const char *find_nvcc(void)
{
    static char *found;
    const char *chosen = getenv("NVCC"), *prefix = installation_folder();
    if (!found && chosen && *chosen) return found = on_path(chosen);
    if (!found) found = if_program(text_format("%s/../.toolkit/bin/nvcc", prefix));
    if (!found) found = on_path("nvcc");
    if (!found) found = if_program(text_format("%s/lib/warpsim-toolkit/bin/nvcc", prefix));
    if (!found) found = on_path("/usr/local/cuda/bin/nvcc");
    return found;
}

/// Returns the exit status, or -1 if the command did not run to its end.
static int run_with_files(const char *const *command, int input, int output)
{
    LIST(const char *) words = {0};
    while (*command) LIST_PUSH(&words, *command++);
    LIST_PUSH(&words, "/dev/stdin");
    LIST_PUSH(&words, NULL);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    const int error =
        posix_spawn(&child, words.items[0], &files, NULL, (char **)words.items, environ);
    posix_spawn_file_actions_destroy(&files);
    LIST_FREE(&words);
    const bool ended = !error && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child;
    return ended && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

static char *run_ptxas(const char *const *command, const char *ptx)
{
    const int input = memfd_create("ptx", MFD_CLOEXEC), output = memfd_create("log", MFD_CLOEXEC);
    const int status = dprintf(input, "%s", ptx) < 0 ? -1 : run_with_files(command, input, output);
    char *path = text_format("/proc/self/fd/%d", output);
    char *report = status < 0 ? NULL : status ? text_copy("") : file_read(path, SIZE_MAX, NULL);
    free(path);
    close(input);
    close(output);
    return report;
}

assembler find_assembler(void)
{
    static char *path;
    char *nvcc = find_nvcc() ? realpath(find_nvcc(), NULL) : NULL;
    if (nvcc) path = if_program(text_format("%s/ptxas", dirname(nvcc)));
    free(nvcc);
    // What is called nvcc may be a script or a cache, which starts the real one from elsewhere.
    if (!path) path = on_path("ptxas");
    if (!path) path = on_path("/usr/local/cuda/bin/ptxas");
    const char *cache = getenv("WARPSIM_CACHE");
    return (assembler){path, cache && *cache ? cache : NULL, run_ptxas, false};
}
