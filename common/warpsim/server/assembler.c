#include "warpsim/server/assembler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/digest.h"
#include "support/text.h"
#include "warpsim/card.h"
#include "warpsim/ptx/program.h"

enum {
    MAX_REPORT_BYTES = 16 << 20,
    MAX_WORDS = 10,
    // ptxas takes about 2 ms for a kilobyte. For less than this, a second one saves little.
    BYTES_WORTH_SHARING = 96 << 10,
};

typedef struct {
    char *names; /**< Of its kernels, with commas between them. */
    size_t bytes;
} share;

/// Gives each kernel to the half that has less code so far.
static void deal_kernels(const char *ptx, share halves[2])
{
    static const char entry[] = ".entry ";
    for (const char *at = strstr(ptx, entry), *next; at; at = next) {
        at += strlen(entry);
        next = strstr(at, entry);
        share *to = &halves[halves[1].bytes < halves[0].bytes];
        text_replace(&to->names, text_format("%s%s%.*s", to->names ? to->names : "",
                                             to->names ? "," : "", (int)strcspn(at, "( \n"), at));
        to->bytes += next ? (size_t)(next - at) : strlen(at);
    }
}

static char *run_on(const assembler *tool, const char *const *command, const char *ptx,
                    const share *half)
{
    const char *longer[MAX_WORDS] = {0};
    size_t count = 0;
    while (*command) longer[count++] = *command++;
    longer[count++] = "-e", longer[count] = half->names;
    return tool->run(longer, ptx);
}

/// The report lacks the kernels of a half that ptxas refuses.
static char *run_side_by_side(const assembler *tool, const char *const *command, const char *ptx,
                              const share halves[2])
{
    const int theirs = memfd_create("report", MFD_CLOEXEC);
    fflush(NULL);
    const pid_t helper = fork();
    if (helper == 0) prctl(PR_SET_PDEATHSIG, SIGKILL);
    AUTO_FREE char *own = run_on(tool, command, ptx, &halves[helper == 0]);
    if (helper == 0) _exit(!own || dprintf(theirs, "%s", own) < 0);

    int status = -1;
    if (helper > 0) TEMP_FAILURE_RETRY(waitpid(helper, &status, 0));
    AUTO_FREE char *path = text_format("/proc/self/fd/%d", theirs);
    AUTO_FREE char *other = status == 0 ? file_read(path, MAX_REPORT_BYTES, NULL) : NULL;
    close(theirs);
    return own && other ? text_format("%s\n%s", own, other) : NULL;
}

static char *run_in_halves(const assembler *tool, const char *const *command, const char *ptx)
{
    share halves[2] = {0};
    // What a kernel that calls a function needs can depend on the other kernels that call it.
    if (strlen(ptx) > BYTES_WORTH_SHARING && !strstr(ptx, ".func")) deal_kernels(ptx, halves);
    char *report =
        halves[1].names ? run_side_by_side(tool, command, ptx, halves) : tool->run(command, ptx);
    free(halves[0].names);
    free(halves[1].names);
    return report;
}

/// Names the report by all that goes into it.
static char *place_in_cache(const assembler *tool, const char *const *command, const char *ptx)
{
    struct stat file;
    if (!tool->cache || stat(tool->path, &file) != 0) return NULL;
    text_stream inputs;
    FILE *out = text_open(&inputs);
    fprintf(out, "%jd %jd", (intmax_t)file.st_size, (intmax_t)file.st_mtime);
    for (const char *const *word = command + 1; *word; word++) fprintf(out, " %s", *word);
    fprintf(out, "\n%s", ptx);
    AUTO_FREE char *text = text_close(&inputs), *key = sha256_hex(text, strlen(text));
    return text_format("%s/ptxas-%s.txt", tool->cache, key);
}

/// A refusal of many kernels is kept, since each is then tried alone. A run that was cut short is
/// not.
static char *run_or_recall(const assembler *tool, const char *const *command, const char *ptx,
                           bool is_alone)
{
    AUTO_FREE char *path = place_in_cache(tool, command, ptx);
    if (!path) return tool->run(command, ptx);
    // A file's exercises are judged side by side. One runs ptxas, and the others wait for it.
    AUTO_FREE char *lock_path = text_format("%s.lock", path);
    const int lock = open(lock_path, O_RDONLY | O_CREAT | O_CLOEXEC, 0644);
    flock(lock, LOCK_EX);
    char *report = file_read(path, MAX_REPORT_BYTES, NULL);
    if (!report) {
        report = is_alone ? tool->run(command, ptx) : run_in_halves(tool, command, ptx);
        if (report && (*report || !is_alone)) file_write(path, report, strlen(report));
    }
    close(lock);
    return report;
}

char *assemble(const assembler *tool, const char *ptx, uint32_t max_registers, const char *kernel)
{
    if (!tool->path) return NULL;
    AUTO_FREE char *special = text_format(".target sm_%da", DEFAULT_TARGET);
    AUTO_FREE char *target =
        text_format("-arch=sm_%d%s", DEFAULT_TARGET, strstr(ptx, special) ? "a" : "");
    AUTO_FREE char *limit = text_format("-maxrregcount=%u", max_registers);
    // A warning can quote the program's text, which must not get into the report.
    const char *command[MAX_WORDS] = {tool->path, target, "-v", "-w", "-o=/dev/null"};
    size_t count = 5;
    if (max_registers && !tool->is_strict) command[count++] = limit;
    if (kernel) command[count++] = "-e", command[count++] = kernel;
    return run_or_recall(tool, command, ptx, kernel);
}

/// The number that stands before @p unit in a line, or 0.
static uint32_t number_before(const char *line, const char *unit)
{
    const char *at = strstr(line, unit);
    while (at && at > line && at[-1] >= '0' && at[-1] <= '9') at--;
    return at ? strtoul(at, NULL, 10) : 0;
}

static linked_function *function_named(const program *code, const char *name)
{
    for (size_t i = 0; i < code->function_count; i++)
        if (text_equal(code->module->functions.items[i].name, name)) return &code->functions[i];
    return NULL;
}

/// @p described is the function that the last heading named.
static void take_line(program *code, const char *line, linked_function **described)
{
    static const char heading[] = "Function properties for ";
    kernel_resources *needs = &code->resources;
    const char *name = strstr(line, heading);
    if (name) {
        *described = function_named(code, name + strlen(heading));
    } else if (strstr(line, " bytes stack frame") && *described) {
        (*described)->card_bytes = number_before(line, " bytes stack frame");
        if (!needs->registers) needs->stack_bytes = (*described)->card_bytes;
        needs->spill_store_bytes += number_before(line, " bytes spill stores");
        needs->spill_load_bytes += number_before(line, " bytes spill loads");
    } else if (strstr(line, ": Used ") && !needs->registers) {
        needs->registers = number_before(line, " registers");
        needs->stack_bytes = MAX(needs->stack_bytes, number_before(line, " bytes cumulative"));
    }
}

/// A kernel's part of the report has its own frame, its registers, and then each function that it
/// calls. The same function can have another frame under another kernel.
bool take_resources(program *code, const char *report)
{
    AUTO_FREE char *title = text_format("Compiling entry function '%s'", code->kernel->name);
    const char *start = report ? strstr(report, title) : NULL;
    if (!start) return false;
    const char *end = strstr(start + 1, "Compiling entry function '");
    AUTO_FREE char *part = must_have(strndup(start, end ? (size_t)(end - start) : strlen(start)));
    linked_function *described = NULL;
    for (char *rest = part; rest;) take_line(code, strsep(&rest, "\n"), &described);
    code->fixed_stack_bytes = code->resources.stack_bytes;
    return code->resources.registers != 0;
}
