#include "grader/judge/suites.h"

#include <criterion/criterion.h>
#include <criterion/options.h>
#include <criterion/parameterized.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grader/judge/cache.h"
#include "grader/judge/private_cases.h"
#include "grader/options.h"
#include "grader/report/verdict_file.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

enum { LOG_SHOWN = 2000 };

// Criterion starts each test afresh from the executable, and gives it a copy of one of these. So it
// holds no pointer.
typedef struct {
    char lab[NAME_MAX], name[NAME_MAX];
    char workshop[PATH_MAX]; // Holds the executable, and a copy of the source as it was compiled.
    char recorded[PATH_MAX], verdict_folder[PATH_MAX];
    backend target;
    bool only_times;
    judge_task task; // The test fills in its executable and its file.
} exercise_order;

static LIST(exercise_order) orders;

static exercise_verdict carry_out(const exercise_order *order, const exercise *which)
{
    if (order->target == BACKEND_GPU)
        return (order->only_times ? time_on_card : judge_on_card)(which, &order->task);
    if (order->only_times) return time_on_simulator(which, &order->task);
    exercise_verdict verdict = judge_on_simulator(which, &order->task);
    judge_private_cases(&verdict, which, &order->task);
    return verdict;
}

ParameterizedTestParameters(lab, exercise)
{
    return cr_make_param_array(exercise_order, orders.items, orders.count);
}

ParameterizedTest(exercise_order *order, lab, exercise)
{
    source file = source_open(lab_named(order->lab), order->workshop);
    free(file.recorded);
    file.recorded = text_copy(order->recorded);
    char *executable = text_format("%s/program", order->workshop);
    order->task.file = &file;
    order->task.executable = executable;
    const exercise *which = exercise_find(file.lab->number, order->name);
    exercise_verdict verdict = carry_out(order, which);
    verdict_save(order->verdict_folder, which->name, &verdict);
    cr_expect_eq(verdict_status(&verdict), STATUS_PASS, "%s is not right", which->name);
    verdict_free(&verdict);
    source_close(&file);
    free(executable);
}

// The student may save the file again while it is being judged.
static void copy_source(const source *file, const char *workshop)
{
    char *name = text_format("lab%d.cu", file->lab->number);
    folder_put(workshop, name, file->text, strlen(file->text));
    LIST_EACH (each, &file->headers)
        folder_put(workshop, each->name, each->text, strlen(each->text));
    free(name);
}

static void order_exercises(const build *made, const suite_request *asked, const char *workshop,
                            const char *verdict_folder)
{
    exercise_order order = {.target = made->target,
                            .only_times = asked->only_times,
                            .task = {.seed = asked->seed,
                                     .last_size = asked->last_size,
                                     .timed_size = asked->timed_size}};
    snprintf(order.lab, sizeof order.lab, "%s", made->file->lab->name);
    snprintf(order.workshop, sizeof order.workshop, "%s", workshop);
    snprintf(order.recorded, sizeof order.recorded, "%s", made->file->recorded);
    snprintf(order.verdict_folder, sizeof order.verdict_folder, "%s", verdict_folder);
    LIST_EACH (name, &asked->exercises) {
        snprintf(order.name, sizeof order.name, "%s", *name);
        order.task.has_todo = source_has_todo(made->file, *name);
        LIST_PUSH(&orders, order);
    }
}

// Returns what Criterion printed, which matters only if a test left no verdict.
static char *run_criterion(backend target)
{
    const int log = capture_open();
    const pid_t runner = child_start();
    if (runner == 0) {
        dup2(log, STDOUT_FILENO);
        dup2(log, STDERR_FILENO);
        criterion_options.pattern = "lab/exercise";
        criterion_options.color = false;
        // Timed calls must have the card to themselves. On the simulator, three exercises end
        // sooner if they share two cores than if one of them waits.
        criterion_options.jobs = target == BACKEND_GPU ? 1 : 2 * usable_cores() - 1;
        struct criterion_test_set *tests = criterion_initialize();
        criterion_run_all_tests(tests);
        criterion_finalize(tests);
        _exit(0);
    }
    child_status(runner);
    char *printed = capture_read(log, 0, LOG_SHOWN);
    close(log);
    return printed;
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

words driver_link_inputs(void)
{
    words inputs = {0};
    words_add(&inputs, BUILD_FOLDER "/obj/grader/driver/driver.o");
    words_add(&inputs, BUILD_FOLDER "/obj/grader/driver/missing.o");
    words_add(&inputs, BUILD_FOLDER "/obj/common/spec/invoke.o");
    return inputs;
}

#define LINKED_AHEAD BUILD_FOLDER "/linked-ahead"

// The cache's folder stands for the object, and the grader's version for all else in the program.
static char *name_when_linked_ahead(const build *made)
{
    return text_format("lab%d-%s-%s", made->file->lab->number, basename(made->cache),
                       grader_version());
}

pid_t suite_link_ahead(build *made)
{
    const pid_t linker = quiet_child_start();
    if (linker > 0) return linker;
    AUTO_FREE char *earlier = text_format(LINKED_AHEAD "/lab%d-*", made->file->lab->number);
    AUTO(words_free) words stale = paths_like(earlier), driver = driver_link_inputs();
    LIST_EACH (path, &stale) unlink(*path);
    char *workshop = scratch_create();
    AUTO_FREE char *name = name_when_linked_ahead(made),
                   *program = text_format("%s/program", workshop);
    if (build_link(made, &driver, workshop)) folder_copy_in(LINKED_AHEAD, name, program);
    scratch_destroy(workshop);
    _exit(EXIT_SUCCESS);
}

static bool take_linked_ahead(const build *made, const char *workshop)
{
    AUTO_FREE char *name = name_when_linked_ahead(made);
    AUTO_FREE char *path = text_format(LINKED_AHEAD "/%s", name),
                   *program = text_format("%s/program", workshop);
    size_t size = 0;
    AUTO_FREE char *bytes = file_read(path, SIZE_MAX, &size);
    return size && bytes && file_write(program, bytes, size) && chmod(program, 0755) == 0;
}

bool suite_run(build *made, const suite_request *asked, const char *folder)
{
    words driver = driver_link_inputs();
    if (made->target == BACKEND_GPU) words_add(&driver, BUILD_FOLDER "/card/cold_cache.o");
    char *workshop = scratch_create();
    const bool linked = take_linked_ahead(made, workshop) || build_link(made, &driver, workshop);
    if (linked) {
        copy_source(made->file, workshop);
        order_exercises(made, asked, workshop, folder);
        char *printed = run_criterion(made->target);
        LIST_FREE(&orders);
        review_lost_verdicts(&asked->exercises, folder, printed);
        free(printed);
    }
    scratch_destroy(workshop);
    words_free(&driver);
    return linked;
}
