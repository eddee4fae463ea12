#include "grader/build/toolkit.h"

#include <libgen.h>
#include <string.h>
#include <unistd.h>

#include "grader/build/diagnose.h"
#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "spec/invoke.h"
#include "support/text.h"

enum { LOG_LIMIT = 1 << 20, WALL_SECONDS_PER_CPU_SECOND = 40, PTXAS_SECONDS = 60 };

const char *toolkit_fact(const char *key)
{
    // make keeps a line there for each fact: its key, a space and its value.
    static words lines;
    const char *const files[] = {"toolkit.txt", "host-compiler.txt"};
    for (size_t i = lines.count ? COUNT_OF(files) : 0; i < COUNT_OF(files); i++) {
        AUTO_FREE char *text = folder_get(BUILD_FOLDER, files[i]);
        for (char *rest = text; rest;) words_add(&lines, "%s", strsep(&rest, "\n"));
    }
    LIST_EACH (line, &lines)
        if (text_starts_with(*line, key) && (*line)[strlen(key)] == ' ')
            return *line + strlen(key) + 1;
    give_up("nvcc was not found. Run `make doctor`.");
}

const char *toolkit_version(void)
{
    return toolkit_fact("version");
}

static const char *resolved(char **kept, const char *path)
{
    if (!*kept) *kept = realpath(path, NULL);
    if (!*kept) give_up("%s was not found. Run `make doctor`.", path);
    return *kept;
}

const char *toolkit_nvcc(void)
{
    static char *path;
    return resolved(&path, toolkit_fact("nvcc"));
}

const char *toolkit_host_compiler(void)
{
    static char *path;
    return resolved(&path, toolkit_fact("host"));
}

const char *toolkit_library_folder(void)
{
    static char *path;
    return resolved(&path, toolkit_fact("lib"));
}

static char *folder_above(const char *path)
{
    AUTO_FREE char *copy = text_copy(path);
    return text_copy(dirname(copy));
}

// Adds some folders of the installation that `program` is in. Never the whole of it, which may be a
// home folder, and nothing of /usr, which every job sees.
static void add_parts(words *paths, const char *program, const char *names)
{
    AUTO_FREE char *bin = folder_above(program), *root = folder_above(bin);
    AUTO(words_free) words parts = {0};
    if (!text_equal(root, "/usr")) words_split(&parts, names);
    LIST_EACH (part, &parts) words_add(paths, "%s/%s", root, *part);
}

// Returns the program's own folder.
static char *open_installation(sandbox_job *job, const char *program)
{
    add_parts(&job->readable, program, "bin include lib lib64 libexec nvvm targets");
    // Conda's gcc keeps a C library of its own there.
    add_parts(&job->readable, program, "x86_64-conda-linux-gnu aarch64-conda-linux-gnu");
    return folder_above(program);
}

void toolkit_add_host_libraries(words *folders)
{
    add_parts(folders, toolkit_host_compiler(), "lib64 lib");
}

char *toolkit_own_ffi_folder(void)
{
    AUTO_FREE char *path = text_copy(invoke_library());
    if (text_starts_with(path, "/lib") || text_starts_with(path, "/usr/lib")) return NULL;
    return realpath(dirname(path), NULL);
}

void toolkit_open_libraries(sandbox_job *job)
{
    toolkit_add_host_libraries(&job->readable);
    // Only the file is opened, since its folder may hold anything.
    AUTO_FREE char *folder = toolkit_own_ffi_folder();
    if (folder) words_add(&job->readable, "%s%s", folder, strrchr(invoke_library(), '/'));
}

sandbox_job toolkit_job(const char *folder, unsigned cpu_seconds)
{
    sandbox_job job = {.folder = folder,
                       .output = capture_open(),
                       .cpu_seconds = cpu_seconds,
                       .memory_gigabytes = 3,
                       .may_fork = true};
    AUTO_FREE char *host = open_installation(&job, toolkit_host_compiler());
    AUTO_FREE char *cuda = open_installation(&job, toolkit_nvcc());
    words_add(&job.environment, "PATH=%s:/usr/bin:/bin:%s", host, cuda);
    if (option_text("NVCC_CCBIN"))
        words_add(&job.environment, "NVCC_CCBIN=%s", toolkit_host_compiler());
    return job;
}

void toolkit_done(sandbox_job *job)
{
    close(job->output);
    words_free(&job->readable);
    words_free(&job->environment);
}

ending toolkit_run(const sandbox_job *job, const words *command, char **log)
{
    const size_t start = capture_size(job->output);
    const ending end = sandbox_finish(sandbox_start(job, command),
                                      (double)job->cpu_seconds * WALL_SECONDS_PER_CPU_SECOND);
    *log = capture_read(job->output, start, MIN(capture_size(job->output) - start, LOG_LIMIT));
    return end;
}

static char *run_ptxas(const char *const *start, const char *ptx)
{
    char *folder = scratch_create();
    AUTO_FREE char *log = NULL;
    folder_put(folder, "code.ptx", ptx, strlen(ptx));
    AUTO(words_free) words command = {0};
    while (*start) words_add(&command, "%s", *start++);
    words_add(&command, "code.ptx");
    AUTO(toolkit_done) sandbox_job job = toolkit_job(folder, PTXAS_SECONDS);
    const ending end = toolkit_run(&job, &command, &log);
    scratch_destroy(folder);
    if (succeeded(end)) return text_copy(log);
    const bool was_cut_short =
        end.how == ENDED_LATE || sandbox_was_interrupted(&job, end) || log_blames_machine(log);
    return was_cut_short ? NULL : text_copy("");
}

assembler toolkit_assembler(void)
{
    static char *path;
    if (!path) {
        AUTO_FREE char *bin = folder_above(toolkit_nvcc());
        path = text_format("%s/ptxas", bin);
    }
    return (assembler){path, options()->cache, run_ptxas, .is_strict = true};
}
