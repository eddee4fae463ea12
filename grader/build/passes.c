#include "grader/build/passes.h"

#include <fnmatch.h>
#include <string.h>

#include "grader/build/source.h"
#include "grader/options.h"
#include "support/text.h"

// Two passes run at once, so each gets less than nvcc alone would. A file that needs more is left
// to nvcc.
enum { PASS_GIGABYTES = 1, PASS_TIME_SHARE = 3 };

#define WRITES_ID "--gen_module_id_file "
#define NAMES_ID "--module_id_file_name \""

typedef struct {
    words variables, host, device;
    char *check; // Only looks for errors in the PTX, and writes nothing. It may be NULL.
    char *last;  // Compiles the host's code, with the device's inside it.
} plan;

static void plan_free(plan *steps)
{
    words_free(&steps->variables);
    words_free(&steps->host);
    words_free(&steps->device);
    free(steps->check);
    free(steps->last);
}

// One pass makes up a name for the file's private symbols, and the other would wait to read it.
// Here each makes it up, and the script checks that they agree.
static char *with_own_id(const char *step)
{
    const char *flag = strstr(step, NAMES_ID);
    if (!flag || strstr(step, WRITES_ID)) return text_copy(step);
    return text_format("%.*s" WRITES_ID NAMES_ID "second-%s", (int)(flag - step), step,
                       flag + strlen(NAMES_ID));
}

// Each line of the listing is a command or sets a variable.
static bool read_plan(char *listing, plan *steps)
{
    for (const char *line; (line = strsep(&listing, "\n")) && *line;) {
        if (!text_starts_with(line, "#$ ")) return false;
        line += strlen("#$ ");
        if (fnmatch("+([A-Z_0-9])=*", line, FNM_EXTMATCH) == 0) {
            words_add(&steps->variables, "%s", line);
            continue;
        }
        if (!steps->check && text_starts_with(line, "ptxas -arch=compute_")) {
            steps->check = text_copy(line);
            continue;
        }
        if (steps->last)
            words_add(strstr(steps->last, ".cpp4.ii") ? &steps->host : &steps->device, "%s",
                      steps->last);
        text_replace(&steps->last, with_own_id(line));
    }
    return steps->host.count && steps->device.count;
}

// The warnings come out in nvcc's order.
static words script_for(const plan *steps)
{
    AUTO_FREE char *host = words_join(&steps->host, " && ");
    AUTO_FREE char *device = words_join(&steps->device, " && ");
    words command = words_of("env");
    words_extend(&command, &steps->variables);
    words_split(&command, "sh -c");
    words_add(&command,
              "{ %s; } >device.log 2>&1 & %s && wait $! && cmp lab*.module_id second-*.module_id "
              "|| exit\n"
              "(echo >&%d) 2>/dev/null\n"
              "%s >>device.log 2>&1 & %s >last.log 2>&1 && wait $! && cat device.log last.log",
              device, host, SANDBOX_FIRST_SOCKET, steps->check ? steps->check : "true",
              steps->last);
    return command;
}

static char *with_replaced(const char *text, const char *old, const char *new)
{
    text_stream changed;
    FILE *out = text_open(&changed);
    for (const char *at; (at = strstr(text, old)); text = at + strlen(old))
        fprintf(out, "%.*s%s", (int)(at - text), text, new);
    fputs(text, out);
    return text_close(&changed);
}

static char *name_of_listing(const sandbox_job *job, const words *dry_run)
{
    AUTO(words_free) words inputs = {0};
    words_extend(&inputs, dry_run);
    words_extend(&inputs, &job->environment);
    words_add(&inputs, "%f %f", time_modified(toolkit_nvcc()),
              time_modified(toolkit_host_compiler()));
    AUTO_FREE char *key = hash_of_words(toolkit_version(), &inputs);
    return text_format("%s/nvcc-%s.txt", options()->cache, key);
}

// nvcc lists the same commands for every version of a file, so it is asked only once.
static char *listing_for(const sandbox_job *job, const words *nvcc)
{
    AUTO(words_free) words dry_run = {0};
    words_extend(&dry_run, nvcc);
    words_split(&dry_run, "--dryrun --keep");
    AUTO_FREE char *path = name_of_listing(job, &dry_run), *printed = NULL;
    char *listing = file_read(path, SIZE_MAX, NULL);
    if (listing || !succeeded(toolkit_run(job, &dry_run, &printed))) return listing;
    listing = with_replaced(printed, job->folder, "${PWD}");
    file_write(path, listing, strlen(listing));
    return listing;
}

char *passes_run(const char *folder, unsigned cpu_seconds, const words *nvcc, int device_done)
{
    AUTO(toolkit_done) sandbox_job job = toolkit_job(folder, cpu_seconds / PASS_TIME_SHARE);
    job.memory_gigabytes = PASS_GIGABYTES;
    job.sockets[0] = device_done;
    AUTO_FREE char *listing = listing_for(&job, nvcc), *log = NULL;
    AUTO(plan_free) plan steps = {0};
    if (!listing || !read_plan(listing, &steps)) return NULL;
    AUTO(words_free) words script = script_for(&steps);
    return succeeded(toolkit_run(&job, &script, &log)) ? text_copy(log) : NULL;
}
