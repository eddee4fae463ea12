// `make labN`: compiles the student's file, links it with the lab's harness, and runs that.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "grader/build/build.h"
#include "grader/build/card.h"
#include "grader/build/diagnose.h"
#include "grader/commands/commands.h"
#include "grader/judge/suites.h"
#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"
#include "warpsim/protocol.h"

// The harness's own work is in these, which at full size on a card is some seconds of checking.
enum { SIM_CPU_SECONDS = 10, GPU_CPU_SECONDS = 180, STATUS_CANNOT_RUN = 2 };

static const char *backend_name(const lab *which)
{
    return card_for_lab(which->number) ? "gpu" : "sim";
}

static void print_note(char *note)
{
    if (note) fprintf(stderr, "note: %s\n", note);
    free(note);
}

static void note_missing_functions(const build *made)
{
    AUTO(words_free) words functions = lab_functions(made->file->lab);
    LIST_EACH (function, &functions)
        print_note(explain_missing_function(made->file, made->symbols, *function));
}

int command_confine(char **arguments)
{
    const char *socket = getenv(WARPSIM_SOCKET_VARIABLE);
    const bool on_card = text_equal(*arguments++, "gpu");
    char *folder = scratch_create();
    sandbox_job job = {.folder = folder,
                       .output = STDOUT_FILENO,
                       .sockets = {socket ? (int)strtol(socket, NULL, 10) : 0},
                       .cpu_seconds = on_card ? GPU_CPU_SECONDS : SIM_CPU_SECONDS,
                       .memory_gigabytes = 16,
                       .may_fork = true, // A harness gives each exercise a process.
                       .uses_card = on_card};
    words_add(&job.environment, WARPSIM_SOCKET_VARIABLE "=%d", SANDBOX_FIRST_SOCKET);
    toolkit_open_libraries(&job);
    folder_copy_in(folder, "program", *arguments++);
    AUTO(words_free) words command = words_of("./program");
    while (*arguments) words_add(&command, "%s", *arguments++);
    const ending end = sandbox_finish(sandbox_start(&job, &command), 20.0 * job.cpu_seconds);
    words_free(&job.readable);
    words_free(&job.environment);
    scratch_destroy(folder);
    return end.how == ENDED_EXIT ? end.code : EXIT_FAILURE;
}

static void add_simulator(words *command, const lab *which, const char *program)
{
    AUTO_FREE char *start = text_format("make lab%d BACKEND=sim", which->number);
    AUTO_FREE char *rerun = with_options(start, "N SEED FROM");
    // `make grade` then finds the report of the same ptxas in the cache.
    setenv("NVCC", toolkit_nvcc(), true);
    setenv("WARPSIM_CACHE", options()->cache, true);
    words_split(command, BUILD_FOLDER "/bin/warpsim --rerun");
    words_append(command, rerun, "--lines-from", program, "--run", NULL);
}

static int run_harness(const lab *which, const char *program)
{
    const bool on_card = card_for_lab(which->number);
    words command = {0};
    if (!on_card) add_simulator(&command, which, program);
    if (options()->from && !text_equal(options()->from, "solutions")) {
        words_append(&command, program_invocation_name, "confine", backend_name(which), NULL);
    } else {
        const unsigned seconds = on_card ? GPU_CPU_SECONDS : SIM_CPU_SECONDS;
        words_add(&command, "prlimit");
        words_add(&command, "--cpu=%u:%u", seconds, seconds + 1);
    }
    words_add(&command, "%s", program);
    // The harness knows its own limits on these, so it gets them as they were typed.
    const char *const flags[][2] = {{"N", "--n"}, {"SEED", "--seed"}};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        if (option_text(flags[i][0]))
            words_append(&command, flags[i][1], option_text(flags[i][0]), NULL);
    const int status = command_status(command, ".", NULL);
    // A wrong answer is no failure of this command: `&& make grade` should follow.
    return status == STATUS_CANNOT_RUN ? STATUS_CANNOT_RUN : EXIT_SUCCESS;
}

// Leaves a copy where a debugger or a profiler can find it.
static void keep_program(const lab *which, const char *program)
{
    AUTO_FREE char *name = text_format("bin/lab%d-%s", which->number, backend_name(which));
    folder_copy_in(BUILD_FOLDER, name, program);
}

int command_lab(char **arguments)
{
    const lab *which = lab_named(arguments[0]);
    AUTO(source_close) source file = source_open(which, options()->from);
    file.needs_own_name = true;
    lab_mark_built(which);
    const backend target = card_for_lab(which->number) ? BACKEND_GPU : BACKEND_SIM;
    AUTO(build_free) build made = build_compile(&file, target);
    char *folder = scratch_create();
    AUTO_FREE char *program = text_format("%s/program", folder);
    AUTO(words_free) words inputs = {0};
    pid_t ahead = 0;
    if (made.status == BUILD_DONE) {
        // `make grade` mostly follows, and a core is idle.
        if (target == BACKEND_SIM && usable_cores() > 1) ahead = suite_link_ahead(&made);
        words_split(&inputs, arguments[made.target == BACKEND_SIM ? 1 : 2]);
        words_add(&inputs, BUILD_FOLDER "/obj/grader/driver/missing.o");
        print_note(explain_leftover_main(&file, made.symbols));
        note_missing_functions(&made);
        build_link(&made, &inputs, folder);
    }
    fputs(made.message, stderr);

    int status = EXIT_FAILURE;
    if (made.status == BUILD_DONE) {
        keep_program(which, program);
        status = run_harness(which, program);
    }
    if (ahead) child_status(ahead);
    scratch_destroy(folder);
    return status;
}
