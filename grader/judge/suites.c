#include "grader/judge/suites.h"

#include <criterion/options.h>
#include <limits.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/judge/judge.h"
#include "grader/report/verdict_file.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

enum { LOG_SHOWN = 2000 };

// Criterion starts each test afresh from the executable. So a test reads its task from a file,
// which has the exercise's name, in the folder that this variable names.
static const char folder_variable[] = "GRADER_TASK_FOLDER";

typedef struct {
    judge_task task; // Without its executable, since a pointer means nothing in another process.
    backend target;
    char verdict_folder[PATH_MAX];
} task_file;

bool exercise_test(const exercise *described)
{
    const char *folder = getenv(folder_variable);
    char *tasks = text_format("%s/tasks", folder), *executable = text_format("%s/program", folder);
    task_file *given = (task_file *)must_have(folder_get(tasks, described->name));
    given->task.executable = executable;
    const exercise *which = exercise_find(described->lab, described->name);
    exercise_verdict verdict = given->target == BACKEND_GPU
                                   ? judge_on_card(which, &given->task)
                                   : judge_on_simulator(which, &given->task);
    verdict_save(given->verdict_folder, which->name, &verdict);

    bool passed = verdict_status(&verdict) == STATUS_PASS;
    for (check_kind kind = 0; kind < SIMULATED_CHECKS; kind++)
        if (verdict.checks[kind].status == STATUS_FAIL) passed = false;
    verdict_free(&verdict);
    free(given);
    free(tasks);
    free(executable);
    return passed;
}

static char *pattern_for(const lab *which, const words *exercises)
{
    char *names = words_join(exercises, "|");
    char *glob = text_format("lab%d/@(%s)", which->number, names);
    free(names);
    return glob;
}

// Returns what Criterion printed, which matters only if a test left no verdict.
static char *run_criterion(const build *made, const words *exercises, const char *folder)
{
    const int log = capture_open();
    fflush(NULL);
    const pid_t runner = fork();
    if (runner == 0) {
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        setenv(folder_variable, folder, 1);
        criterion_options.pattern = pattern_for(made->file->lab, exercises);
        criterion_options.color = false;
        // Timed calls must have the card to themselves.
        criterion_options.jobs = made->target == BACKEND_GPU ? 1 : usable_cores();
        struct criterion_test_set *tests = criterion_initialize();
        criterion_run_all_tests(tests);
        criterion_finalize(tests);
        _exit(0);
    }
    if (runner > 0) waitpid(runner, NULL, 0);
    char *printed = capture_read(log, 0, LOG_SHOWN);
    close(log);
    return printed;
}

static void write_tasks(const build *made, const suite_request *asked, const char *workshop,
                        const char *verdict_folder)
{
    task_file given = {.task = {.seed = asked->seed, .last_size = asked->last_size},
                       .target = made->target};
    snprintf(given.verdict_folder, sizeof given.verdict_folder, "%s", verdict_folder);
    char *tasks = text_format("%s/tasks", workshop);
    LIST_EACH (name, &asked->exercises) {
        given.task.has_todo = source_has_todo(made->file, *name);
        folder_put(tasks, *name, &given, sizeof given);
    }
    free(tasks);
}

// A test leaves no verdict if the simulator crashed, or ran out of memory.
static void review_lost_verdicts(const words *exercises, const char *folder, const char *printed)
{
    char *message =
        text_format("the grader itself failed on this exercise, through no fault of the "
                    "answer. It may have run out of memory. Criterion needs /proc, "
                    "/tmp and /dev/shm. It printed:\n%s",
                    printed);
    exercise_verdict lost = verdict_of_all(STATUS_REVIEW, message);
    LIST_EACH (name, exercises)
        if (verdict_saved_status(folder, *name) == STATUS_UNDECIDED)
            verdict_save(folder, *name, &lost);
    verdict_free(&lost);
    free(message);
}

bool suite_run(build *made, const suite_request *asked, const char *folder)
{
    words driver = {0};
    words_split(&driver, required_setting("DRIVER_LINK"));
    char *workshop = scratch_create();
    const bool linked = build_link(made, &driver, workshop);
    if (linked) {
        write_tasks(made, asked, workshop, folder);
        char *printed = run_criterion(made, &asked->exercises, workshop);
        review_lost_verdicts(&asked->exercises, folder, printed);
        free(printed);
    }
    scratch_destroy(workshop);
    words_free(&driver);
    return linked;
}
