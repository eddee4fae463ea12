// `make hint`, `make submit`, `make watch` and `make editor`.
#include <jansson.h>
#include <sched.h>

#include "grader/build/lab.h"
#include "grader/report/results.h"
#include "testing/checkout.h"

Test(loop, hints_come_one_at_a_time_and_follow_the_first_failure)
{
    copy_checkout();
    const char *first = shell(IN_COPY "make hint LAB=2").output;
    assert_contains(first, "vector_add (correct: todo)");
    assert_contains(first, "Hint 1 of 3");
    assert_lacks(first, "Hint 2");
    assert_contains(shell(IN_COPY "make hint LAB=2").output, "Hint 2 of 3");
    const char *last = shell(IN_COPY "make hint LAB=2 >/dev/null && make hint LAB=2").output;
    assert_contains(last, "Hint 3 of 3");
    assert_contains(last, "no more hints");

    const char *slow = shell(IN_COPY "sed 's/BLOCK = 256/BLOCK = 4/' solutions/02*/lab2.cu | "
                                     "tee labs/02*/lab2.cu >/dev/null && make hint LAB=2")
                           .output;
    assert_contains(slow, "vector_add (efficient: fail)");
    assert_contains(slow, "Hint 1 of 2:\n  Look at the worst access");
}

Test(loop, every_exercise_has_hints)
{
    LIST_EACH (which, all_labs()) {
        words functions = lab_functions(which);
        LIST_EACH (name, &functions)
            cr_assert_eq(shell("grep -qxF '[%s]' labs/%s/hints.txt", *name, which->name).status, 0,
                         "%s has no hints", *name);
        words_free(&functions);
    }
}

Test(loop, submit_packs_the_file_as_saved_and_gives_its_score)
{
    copy_checkout();
    const shell_result early = shell(IN_COPY "make submit LAB=1");
    assert_status(early, 2);
    assert_contains(early.output, "nothing to hand in");
    const shell_result packed =
        shell(IN_COPY "sed 's/$/\\r/' solutions/01*/lab1.cu | tee labs/01*/lab1.cu >/dev/null && "
                      "make submit LAB=1 && "
                      "unzip -p build/submission-lab1.zip lab1.cu | cmp - labs/01*/lab1.cu");
    assert_status(packed, 0);
    assert_contains(packed.output, "lab1.cu   100/100");
}

Test(loop, submit_packs_a_lab_whose_checks_are_all_hidden)
{
    copy_checkout();
    assert_status(shell(IN_COPY
                        "echo 'simple_sum correct 100 hidden' >labs/01-simple-sum/rubric.txt && "
                        "cp solutions/01*/lab1.cu labs/01*/ && make submit LAB=1 SHOW=visible && "
                        "unzip -p build/submission-lab1.zip lab1.cu | cmp - labs/01*/lab1.cu"),
                  0);
}

Test(loop, watch_grades_again_after_a_save_that_keeps_the_time)
{
    copy_checkout();
    const shell_result watched = shell(
        IN_COPY "{ setsid make watch LAB=1 >log 2>&1 & } && watcher=$! && "
                "seen() { until (($(grep -c ^Watching log) >= $1)); do sleep 0.2; done; } && "
                "seen 1 && file=$(echo labs/01*/lab1.cu) && cp solutions/01*/lab1.cu saved && "
                "touch -r $file saved && mv saved $file && seen 2; kill -- -$watcher; cat log");
    assert_contains(watched.output, "  0/100  not-started");
    assert_contains(watched.output, "100/100  graded");
}

Test(loop, the_editor_is_told_about_every_lab)
{
    copy_checkout();
    assert_status(shell(IN_COPY "make editor"), 0);
    json_t *commands = json_get(scratch_folder(), "my labs/build/compile_commands.json");
    cr_assert_eq(json_array_size(commands), all_labs()->count);
    assert_contains(text_at(json_array_get(commands, 0), "directory"), "/my labs");
}

// With one core nothing runs side by side: not ptxas, not the exercises, not the timed call.
Test(loop, the_reports_do_not_depend_on_the_number_of_cores)
{
    if (usable_cores() == 1) skip_because("there is only one core");
    use_empty_cache();
    const char *grade = "make grade BACKEND=sim LAB=3 FROM=solutions REPORT=$SCRATCH";
    assert_status(
        shell("%s/all && rm -r $CACHE_FOLDER/{ptxas-*,*/verdicts-*} && taskset -c %d %s/one", grade,
              sched_getcpu(), grade),
        0);
    assert_status(
        shell("cd $SCRATCH && grep -q '\"predicted\"' one/results.json && diff -r all one"), 0);
}

Test(loop, a_program_that_was_linked_ahead_serves_only_its_own_version_of_the_file)
{
    if (usable_cores() == 1) skip_because("nothing is linked ahead on one core");
    copy_checkout();
    // In the program's place is one that cannot start, so its use shows.
    const char *spoilt =
        shell(IN_COPY "cp solutions/01*/lab1.cu labs/01*/ && make lab1 >/dev/null && "
                      "echo spoilt | tee build/linked-ahead/* && make grade LAB=1")
            .output;
    assert_contains(spoilt, "could not be started");
    assert_contains(shell(IN_COPY "echo | tee -a labs/01*/lab1.cu && make grade LAB=1").output,
                    "100/100");

    const shell_result blocked =
        shell(IN_COPY "rm -r build/linked-ahead && touch build/linked-ahead && make lab1");
    assert_status(blocked, 0);
    assert_lacks(blocked.output, "cannot write");
}
