#include "grader/sandbox/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/text.h"

void words_add(words *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    LIST_RESERVE(list, list->count + 2);
    list->items[list->count++] = text_format_list(format, arguments);
    list->items[list->count] = NULL;
    va_end(arguments);
}

void words_add_once(words *list, const char *word)
{
    if (!words_have(list, word)) words_add(list, "%s", word);
}

void words_append(words *list, ...)
{
    va_list arguments;
    va_start(arguments, list);
    for (const char *word; (word = va_arg(arguments, const char *));) words_add(list, "%s", word);
    va_end(arguments);
}

void words_split(words *list, const char *text)
{
    const char *spaces = " \t\r\n";
    while (*(text += strspn(text, spaces))) {
        const int length = (int)strcspn(text, spaces);
        words_add(list, "%.*s", length, text);
        text += length;
    }
}

words words_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    AUTO_FREE char *text = text_format_list(format, arguments);
    va_end(arguments);
    words list = {0};
    words_split(&list, text);
    return list;
}

void words_extend(words *list, const words *more)
{
    LIST_EACH (word, more) words_add(list, "%s", *word);
}

char *words_join(const words *list, const char *separator)
{
    text_stream built;
    FILE *out = text_open(&built);
    LIST_EACH (word, list) fprintf(out, "%s%s", word == list->items ? "" : separator, *word);
    return text_close(&built);
}

bool words_have(const words *list, const char *word)
{
    LIST_EACH (each, list)
        if (text_equal(*each, word)) return true;
    return false;
}

void words_free(words *list)
{
    LIST_EACH (word, list) free(*word);
    LIST_FREE(list);
}

void command_exec(const words *command)
{
    execvp(command->items[0], command->items);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", command->items[0], strerror(errno));
    _exit(127);
}

pid_t child_start(void)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) give_up("cannot start a process: %s", strerror(errno));
    if (child == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child;
}

pid_t quiet_child_start(void)
{
    const pid_t child = child_start();
    if (child == 0) dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    return child;
}

int child_status(pid_t child)
{
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

static int run(words command, const char *folder, char **printed, bool with_errors)
{
    const int capture = capture_open();
    const pid_t child = child_start();
    if (child == 0) {
        if (printed) dup2(capture, STDOUT_FILENO);
        if (printed && with_errors) dup2(capture, STDERR_FILENO);
        if (chdir(folder) != 0) _exit(EXIT_FAILURE);
        command_exec(&command);
    }
    const int status = child_status(child);
    if (printed) *printed = capture_read(capture, 0, capture_size(capture));
    close(capture);
    words_free(&command);
    return status;
}

int command_status(words command, const char *folder, char **printed)
{
    return run(command, folder, printed, true);
}

char *command_output(words command)
{
    char *printed = NULL;
    if (run(command, ".", &printed, false) == 0) return printed;
    free(printed);
    return NULL;
}

int capture_open(void)
{
    const int capture = memfd_create("output", MFD_CLOEXEC);
    if (capture < 0) give_up("cannot make a temporary file: %s", strerror(errno));
    fcntl(capture, F_SETFL, O_APPEND);
    return capture;
}

char *capture_read(int capture, size_t offset, size_t limit)
{
    AUTO_FREE char *bytes = allocate(limit + 1, 1);
    const ssize_t size = pread(capture, bytes, limit, (off_t)offset);
    for (ssize_t i = 0; i < size; i++)
        if (!bytes[i]) bytes[i] = '?';
    return text_printable(bytes);
}

size_t capture_size(int capture)
{
    struct stat info;
    return fstat(capture, &info) == 0 ? (size_t)info.st_size : 0;
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

unsigned usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void give_up(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(2);
}
