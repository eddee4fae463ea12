// `make labN`: compiles the student's file, links it with the lab's harness, and runs that.
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/build/build.h"
#include "grader/build/diagnose.h"
#include "grader/commands/commands.h"
#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"
#include "warpsim/protocol.h"

// The harness's own work is in these, which at full size on a card is some seconds of checking.
enum { SIM_CPU_SECONDS = 10, GPU_CPU_SECONDS = 180, STATUS_CANNOT_RUN = 2 };

static backend chosen_backend(void)
{
    return text_equal(required_setting("CHOSEN_BACKEND"), "gpu") ? BACKEND_GPU : BACKEND_SIM;
}

static unsigned cpu_seconds(void)
{
    return chosen_backend() == BACKEND_GPU ? GPU_CPU_SECONDS : SIM_CPU_SECONDS;
}

static void print_note(char *note)
{
    if (note) fprintf(stderr, "note: %s\n", note);
    free(note);
}

static void note_missing_functions(const build *made)
{
    words functions = lab_functions(made->file->lab);
    LIST_EACH (function, &functions)
        print_note(explain_missing_function(made->file, made->symbols, *function));
    words_free(&functions);
}

int command_confine(char **arguments)
{
    char *folder = scratch_create();
    sandbox_job job = {.folder = folder,
                       .output = STDOUT_FILENO,
                       .sockets = {(int)number_setting(WARPSIM_SOCKET_VARIABLE, 0)},
                       .cpu_seconds = cpu_seconds(),
                       .memory_gigabytes = 16,
                       .may_fork = true, // A harness gives each exercise a process.
                       .uses_card = chosen_backend() == BACKEND_GPU};
    words_add(&job.environment, WARPSIM_SOCKET_VARIABLE "=%d", SANDBOX_FIRST_SOCKET);
    toolkit_add_host_libraries(&job.readable);
    folder_copy_in(folder, "program", *arguments++);
    words command = {0};
    words_add(&command, "./program");
    while (*arguments) words_add(&command, "%s", *arguments++);
    const ending end = sandbox_finish(sandbox_start(&job, &command), 20.0 * job.cpu_seconds);
    words_free(&command);
    words_free(&job.readable);
    words_free(&job.environment);
    scratch_destroy(folder);
    return end.how == ENDED_EXIT ? end.code : EXIT_FAILURE;
}

static void add_simulator(words *command, const lab *which, const char *program)
{
    char *start = text_format("make lab%d BACKEND=sim", which->number);
    char *rerun = with_settings(start, "N SEED FROM");
    words_add(command, "%s", required_setting("WARPSIM"));
    words_add(command, "--rerun");
    words_add(command, "%s", rerun);
    words_add(command, "--lines-from");
    words_add(command, "%s", program);
    words_add(command, "--run");
    free(start);
    free(rerun);
}

static int run_harness(const char *self, const lab *which, const char *program)
{
    words command = {0};
    if (chosen_backend() == BACKEND_SIM) add_simulator(&command, which, program);
    if (setting("FROM") && !text_equal(setting("FROM"), "solutions")) {
        words_add(&command, "%s", self);
        words_add(&command, "confine");
    } else {
        words_add(&command, "prlimit");
        words_add(&command, "--cpu=%u:%u", cpu_seconds(), cpu_seconds() + 1);
    }
    words_add(&command, "%s", program);
    const char *const options[][2] = {{"N", "--n"}, {"SEED", "--seed"}};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (!setting(options[i][0])) continue;
        words_add(&command, "%s", options[i][1]);
        words_add(&command, "%s", setting(options[i][0]));
    }

    const pid_t child = fork();
    if (child == 0) command_exec(&command);
    words_free(&command);
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) return STATUS_CANNOT_RUN;
    // A wrong answer is no failure of this command: `&& make grade` should follow.
    return WIFEXITED(status) && WEXITSTATUS(status) == STATUS_CANNOT_RUN ? STATUS_CANNOT_RUN : 0;
}

// Leaves a copy where a debugger or a profiler can find it.
static void keep_program(const lab *which, const char *program)
{
    char *name = text_format("bin/lab%d-%s", which->number, required_setting("CHOSEN_BACKEND"));
    folder_copy_in(required_setting("BUILD"), name, program);
    free(name);
}

int command_lab(char **arguments)
{
    const lab *which = lab_named(arguments[0]);
    source file = source_open(which, setting("FROM"));
    lab_mark_built(which);
    build made = build_compile(&file, chosen_backend());
    char *folder = scratch_create(), *program = text_format("%s/program", folder);
    words inputs = {0};
    if (made.status == BUILD_DONE) {
        words_split(&inputs,
                    required_setting(made.target == BACKEND_SIM ? "SIM_HARNESS" : "GPU_HARNESS"));
        print_note(explain_leftover_main(&file, made.symbols));
        note_missing_functions(&made);
        build_link(&made, &inputs, folder);
    }
    fputs(made.message, stderr);

    int status = EXIT_FAILURE;
    if (made.status == BUILD_DONE) {
        keep_program(which, program);
        status = run_harness(program_invocation_name, which, program);
    }
    words_free(&inputs);
    free(program);
    scratch_destroy(folder);
    build_free(&made);
    source_close(&file);
    return status;
}
