// A test for each sample answer, such as honest_lab3/plain and wrong_lab3/unset_tail. The judge
// runs in the test's own process, once for each seed in the variable SEEDS (by default, seed 1).
#include "grader/judge/judge.h"
#include "grader/judge/score.h"
#include "grader/report/checks.h"
#include "grader/report/verdict_file.h"
#include "grader/tests/batch.h"
#include "support/text.h"
#include "testing/shell.h"

typedef struct {
    const sample_answer *answer;
    batch together;
    source file;
    rubric points;
    char *executable;
} built_answer;

static void build_answer(built_answer *built)
{
    const lab *which = built->answer->lab;
    built->file = source_open(built->together.lab, scratch_file("batch.cu", built->together.text));
    build made = build_compile(&built->file, BACKEND_SIM);
    words inputs = driver_link_inputs();
    words_extend(&inputs, &built->together.link_flags);
    cr_assert(made.status == BUILD_DONE && build_link(&made, &inputs, scratch_folder()), "%s",
              made.message);
    built->executable = text_format("%s/program", scratch_folder());
    built->file.lab = which;

    built->points = rubric_read(which);
    words_free(&built->points.exercises);
    LIST_EACH (each, &built->answer->expected) {
        cr_assert_not_null(exercise_find(which->number, each->exercise), "no %s", each->exercise);
        words_add(&built->points.exercises, "%s", each->exercise);
    }
    words_free(&inputs);
    build_free(&made);
}

// Each verdict goes through a file, as the grader's own do.
static scored_lab judge_answer(const built_answer *built, uint64_t seed)
{
    evidence gathered = {0};
    LIST_EACH (name, &built->points.exercises) {
        char *mark = text_format("TODO(%s)", *name);
        const judge_task task = {built->executable, &built->file, seed, SIZE_MAX,
                                 .has_todo = strstr(built->answer->text, mark)};
        exercise_verdict verdict =
            judge_on_simulator(exercise_find(built->answer->lab->number, *name), &task);
        verdict_save(scratch_folder(), *name, &verdict);
        LIST_PUSH(&gathered.student.simulated, verdict_load(scratch_folder(), *name, &built->file));
        LIST_LAST(&gathered.student.simulated).exercise = *name;
        verdict_free(&verdict);
        free(mark);
    }
    return score_lab(&built->file, &built->points, &gathered);
}

// As a student would read it. It lasts until the next call.
static const char *text_of(const built_answer *built, const scored_exercise *scored,
                           check_kind kind)
{
    static char *text;
    free(text);
    json_t *json = check_to_json(&scored->verdict, result_of_check(scored, kind));
    text = check_as_text(json, &built->file);
    json_decref(json);
    return text;
}

static void assert_points(const built_answer *built, const scored_exercise *scored,
                          const expectation *wanted)
{
    cr_assert_geq(scored->checks.count, SIMULATED_CHECKS);
    LIST_EACH (check, &scored->checks) {
        const bool is_affected = wanted->check == CHECK_CORRECT || wanted->check == check->kind;
        const grade_status status = is_affected ? wanted->status : STATUS_PASS;
        const grade_status given = result_of_check(scored, check->kind)->status;
        const bool is_timed = check->kind == CHECK_EFFICIENT && scored->time_budget > 0;
        if (is_timed && wanted->any_time && given != STATUS_REVIEW) continue;
        cr_assert_eq(given, status, "%s, %s: %s\n%s", wanted->exercise, check_name(check->kind),
                     status_name(given), text_of(built, scored, check->kind));
        if (is_timed && status == STATUS_FAIL && wanted->check == CHECK_EFFICIENT)
            cr_assert_lt(check->points.earned, check->points.possible);
        else
            cr_assert_eq(check->points.earned, status == STATUS_PASS ? check->points.possible : 0);
    }
}

static bool names_line(const built_answer *built, const finding *found, unsigned line)
{
    LIST_EACH (place, &found->sites)
        if (text_equal(place->file, built->file.path) &&
            place->line == built->together.lines_before + line)
            return true;
    return false;
}

static void assert_marked_lines(const built_answer *built, const finding *found, const char *shown)
{
    LIST_EACH (line, &built->answer->marked_lines)
        cr_assert(found && names_line(built, found, *line), "line %u is not named in:\n%s", *line,
                  shown);
}

// The cause of a wrong answer is in its own check, or else in the safety check.
static void assert_cause(const built_answer *built, const scored_exercise *scored, check_kind kind)
{
    const sample_answer *answer = built->answer;
    char *message = text_printable_line(result_of_check(scored, kind)->message);
    if (result_of_check(scored, kind)->findings.count == 0 &&
        result_of_check(scored, CHECK_SAFE)->findings.count > 0)
        kind = CHECK_SAFE;
    const kept_findings *findings = &result_of_check(scored, kind)->findings;
    const finding *cause = findings->count ? findings->items[0] : NULL;
    char *shown = text_format("%s\n%s", message, text_of(built, scored, kind));
    cr_assert(!answer->says || strstr(message, answer->says) ||
                  (cause && text_equal(finding_kind_name(cause->kind), answer->says)),
              "expected \"%s\" in:\n%s", answer->says, shown);
    if (answer->mentions) assert_contains(shown, answer->mentions);
    cr_assert(!strstr(message, "uses no shared memory") ||
                  !strstr(answer->text, "__syncthreads_count"),
              "threads that count at a barrier need no shared memory:\n%s", shown);
    assert_marked_lines(built, cause, shown);
    free(message);
    free(shown);
}

static void assert_warning(const built_answer *built, const scored_exercise *scored)
{
    const char *shown = text_of(built, scored, CHECK_SAFE);
    const finding *warning = NULL;
    LIST_EACH (each, &result_of_check(scored, CHECK_SAFE)->findings)
        if (!warning && text_equal(finding_kind_name((*each)->kind), built->answer->warns))
            warning = *each;
    cr_assert(warning && warning->severity == SEVERITY_WARNING, "no such warning in:\n%s", shown);
    assert_contains(shown, built->answer->warns);
    assert_marked_lines(built, warning, shown);
}

static void assert_sizes(const sample_answer *answer, const scored_exercise *scored)
{
    LIST_EACH (size, &scored->verdict.sizes)
        cr_assert_leq(*size, strtoull(answer->largest, NULL, 10), "%zu was run whole", *size);
}

static void assert_verdicts(const built_answer *built, const scored_lab *scored)
{
    const sample_answer *answer = built->answer;
    const expectation *loss = first_loss(answer);
    for (size_t i = 0; i < answer->expected.count; i++) {
        assert_points(built, &scored->exercises.items[i], &answer->expected.items[i]);
        if (answer->largest) assert_sizes(answer, &scored->exercises.items[i]);
        if (loss && loss == &answer->expected.items[i])
            assert_cause(built, &scored->exercises.items[i], loss->check);
    }
    const bool is_reviewed = loss && loss->status == STATUS_REVIEW;
    cr_assert_eq(scored->status, is_reviewed ? STATUS_REVIEW : STATUS_GRADED);
    if (answer->warns) assert_warning(built, scored->exercises.items);
}

// The test's names say which answer it is about.
static void test_answer(void)
{
    static sample_answers all;
    static built_answer built;
    all = sample_answers_of(lab_named(strchr(criterion_current_test->category, '_') + 1));
    LIST_EACH (each, &all)
        if (text_equal(each->name, criterion_current_test->name)) built.answer = each;
    cr_assert_not_null(built.answer);
    built.together = batch_with(built.answer);
    build_answer(&built);

    words seeds = words_of("%s", getenv("SEEDS") ? getenv("SEEDS") : "1");
    LIST_EACH (seed, &seeds) {
        scored_lab scored = judge_answer(&built, strtoull(*seed, NULL, 10));
        assert_verdicts(&built, &scored);
        scored_lab_free(&scored);
    }
    words_free(&seeds);
}

// This one is also the pattern for the others, since Criterion has no other way to make a test.
Test(answers, every_lab_has_an_honest_one_and_a_wrong_one)
{
    if (!text_equal(criterion_current_test->category, "answers")) {
        test_answer();
        return;
    }
    LIST_EACH (which, all_labs()) {
        const sample_answers all = sample_answers_of(which);
        size_t wrong = 0;
        LIST_EACH (each, &all) wrong += first_loss(each) != NULL;
        cr_expect(wrong > 0 && wrong < all.count, "lab %d lacks one", which->number);
    }
}

static void register_answer(struct criterion_test_set *tests, const sample_answer *answer)
{
    struct criterion_test *test = NEW(struct criterion_test);
    *test = answers_every_lab_has_an_honest_one_and_a_wrong_one_meta;
    test->name = answer->name;
    test->category =
        text_format("%s_lab%d", first_loss(answer) ? "wrong" : "honest", answer->lab->number);
    test->data = memcpy(NEW(struct criterion_test_extra_data), test->data, sizeof *test->data);
    test->data->identifier_ = text_format("%s/%s", test->category, test->name);
    criterion_register_test(tests, test);
}

// Takes the place of Criterion's own main(), to add the tests above.
int main(int argc, char **argv)
{
    // No test's program uses C++17's special functions, and nvcc is a quarter quicker without them.
    // The sandbox does not pass this on.
    setenv("NVCC_APPEND_FLAGS", "-D_GLIBCXX_BITS_SPECFUN_H", false);
    struct criterion_test_set *tests = criterion_initialize();
    LIST_EACH (which, all_labs()) {
        const sample_answers all = sample_answers_of(which);
        LIST_EACH (each, &all) register_answer(tests, each);
    }
    const bool passed = !criterion_handle_args(argc, argv, true) || criterion_run_all_tests(tests);
    criterion_finalize(tests);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
