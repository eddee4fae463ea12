#include "testing/timing.h"

#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "support/memory.h"
#include "support/text.h"

static pid_t start(const char *command)
{
    scratch_folder();
    unsetenv("BXFI_MAP");
    const pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child > 0) return child;
    execlp("bash", "bash", "-c", "exec &>\"$SCRATCH/log\"; eval \"$0\"", command, NULL);
    _exit(127);
}

static const char *output_if_sound(int status)
{
    const char *log = shell("cat \"$SCRATCH/log\"").output;
    cr_assert_eq(status, 0, "%.20000s", log);
    return log;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

timing timed(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *command = text_format_list(format, arguments);
    va_end(arguments);
    struct rusage usage;
    int status = -1;
    const double from = seconds_now();
    wait4(start(command), &status, 0, &usage);
    const double seconds = seconds_now() - from;
    free(command);
    return (timing){seconds, (double)usage.ru_maxrss / 1024, strtod(output_if_sound(status), NULL)};
}

static FILE *open_about(pid_t process, const char *name)
{
    char *path = text_format("/proc/%d/task/%d/%s", process, process, name);
    FILE *file = fopen(path, "re");
    free(path);
    return file;
}

// Of a process and all its descendants, any of which may end meanwhile.
static long resident_pages(pid_t process)
{
    long pages = 0;
    FILE *sizes = open_about(process, "statm"), *children = open_about(process, "children");
    if (sizes && fscanf(sizes, "%*d %ld", &pages) != 1) pages = 0;
    for (pid_t child; children && fscanf(children, "%d", &child) == 1;)
        pages += resident_pages(child);
    if (sizes) fclose(sizes);
    if (children) fclose(children);
    return pages;
}

timing watched(const char *command)
{
    const double from = seconds_now();
    long peak = 0;
    int status = -1;
    for (const pid_t child = start(command); waitpid(child, &status, WNOHANG) == 0; usleep(10000)) {
        const long pages = resident_pages(child);
        peak = MAX(peak, pages);
    }
    const double seconds = seconds_now() - from;
    output_if_sound(status);
    return (timing){seconds, (double)(peak * sysconf(_SC_PAGESIZE)) / (1 << 20), 0};
}
