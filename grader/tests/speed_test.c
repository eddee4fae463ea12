// Holds predicted times against those that an H100 took: solutions/tests/speed/README.md.
#include <fnmatch.h>
#include <libgen.h>
#include <math.h>

#include "grader/build/lines.h"
#include "grader/judge/reference_times.h"
#include "grader/judge/suites.h"
#include "grader/judge/time_budget.h"
#include "grader/judge/timed_run.h"
#include "grader/report/verdict_file.h"
#include "grader/sandbox/scratch.h"
#include "grader/tests/batch.h"
#include "support/text.h"
#include "testing/shell.h"

#define FOLDER "solutions/tests/speed"

// Where the budget is 2, these ratios on the card always earn all the points, and never do. They
// grow with any other budget. `make test` predicts only the answers that lie close outside them.
static const double surely_within = 1.5 / 2, surely_over = 3.0 / 2, close_by = 2;

typedef enum { REFERENCE, WAY, SAMPLE_ANSWER } answer_kind;

typedef struct {
    const exercise *which;
    answer_kind kind;
    char *name;
    double us, ratio; // On the card; 0 if it has not been timed there.
} measured_answer;

typedef LIST(measured_answer) measured_answers;

static const lab *lab_of(const exercise *which)
{
    LIST_EACH (each, all_labs())
        if (each->number == which->lab) return each;
    return NULL;
}

// An exercise's first row is that of its reference.
static measured_answers read_record(void)
{
    measured_answers all = {0};
    double reference = 0;
    line_reader reader = lines_open(FOLDER "/h100.tsv");
    lines_next(&reader);
    for (char *line; (line = lines_next(&reader)) && *line;) {
        const words fields = words_of("%s", line);
        cr_assert_eq(fields.count, 3, "%s", line);
        measured_answer row = {.name = fields.items[1], .us = strtod(fields.items[2], NULL)};
        LIST_EACH (each, all_exercises())
            if (!row.which && text_equal(each->name, fields.items[0])) row.which = each;
        cr_assert_not_null(row.which, "%s", line);
        row.kind = text_equal(row.name, "reference") ? REFERENCE
                   : text_ends_with(row.name, ".cu") ? SAMPLE_ANSWER
                                                     : WAY;
        if (row.kind == SAMPLE_ANSWER) *strrchr(row.name, '.') = '\0';
        if (row.kind == REFERENCE) reference = row.us;
        row.ratio = row.us > 0 ? row.us / reference : 0;
        LIST_PUSH(&all, row);
    }
    lines_close(&reader);
    return all;
}

static grade_status status_by_the_card(const measured_answer *row)
{
    if (row->us == 0 || row->which->time_budget == 0) return STATUS_UNDECIDED;
    if (row->ratio <= surely_within * row->which->time_budget) return STATUS_PASS;
    return row->ratio >= surely_over * row->which->time_budget ? STATUS_FAIL : STATUS_UNDECIDED;
}

static bool is_recipe(const measured_answer *row)
{
    return row->which->time_budget > 0 &&
           (text_equal(row->name, "recipe") || text_equal(row->name, "plain"));
}

static bool is_close_call(const measured_answer *row)
{
    const double used = row->ratio / row->which->time_budget;
    return (used > surely_within / close_by && used <= surely_within) ||
           (used >= surely_over && used < surely_over * close_by);
}

static const sample_answer *sample_for(const measured_answer *row, sample_answers *all)
{
    *all = sample_answers_of(lab_of(row->which));
    LIST_EACH (each, all)
        if (text_equal(each->name, row->name)) return each;
    cr_assert_fail("lab %d has no sample answer %s", row->which->lab, row->name);
    return NULL;
}

typedef struct {
    source file;
    char *executable;
} built_program;

static built_program build_program(const lab *which, const char *path, const words *link_flags)
{
    built_program built = {source_open(which, path), text_format("%s/program", scratch_create())};
    build made = build_compile(&built.file, BACKEND_SIM);
    words inputs = driver_link_inputs();
    words_extend(&inputs, link_flags);
    cr_assert(made.status == BUILD_DONE &&
                  build_link(&made, &inputs, dirname(strdupa(built.executable))),
              "%s", made.message);
    build_free(&made);
    return built;
}

static built_program program_for(const measured_answer *row)
{
    static built_program ways;
    const lab *which = lab_of(row->which);
    if (row->kind == REFERENCE) return build_program(which, "solutions", &(words){0});
    if (row->kind == SAMPLE_ANSWER) {
        sample_answers all;
        const batch together = batch_with(sample_for(row, &all));
        return build_program(together.lab, scratch_file("batch.cu", together.text),
                             &together.link_flags);
    }
    if (ways.executable) return ways;
    // One run of nvcc serves every lab.
    assert_status(
        shell("cat " FOLDER "/ways.cuh " FOLDER "/*.cu | grep -v '#include \"' >$SCRATCH/ways.cu"),
        0);
    return ways = build_program(which, text_format("%s/ways.cu", scratch_folder()), &(words){0});
}

static void predict(timed_run *run, const measured_answer *row)
{
    static built_program built;
    static exercise named;
    built = program_for(row);
    named = *row->which;
    if (row->kind == WAY) named.name = text_format("%s_%s", named.name, row->name);
    timed_run_start(
        run, &named,
        &(judge_task){built.executable, &built.file, RECORDED_SEED, .last_size = SIZE_MAX});
}

// SPEED_ANSWERS is a pattern for "exercise/answer". Such a run prints a table, and takes each
// reference's time afresh, so that it also serves while the model is being changed.
Test(speed, the_grade_agrees_with_the_card, .timeout = 1800)
{
    const char *wanted = getenv("SPEED_ANSWERS");
    const measured_answers all = read_record();
    double reference = 0, errors = 0, tried = 0, compared = 0;
    if (wanted) puts("exercise\tanswer\tcard us\tpredicted\terror\tcard ratio\tpredicted\tcause");
    LIST_EACH (row, &all) {
        AUTO_FREE char *name = text_format("%s/%s", row->which->name, row->name);
        const bool is_chosen = wanted ? fnmatch(wanted, name, FNM_EXTMATCH) == 0
                                      : row->kind == WAY && (is_recipe(row) || is_close_call(row));
        if (row->kind == REFERENCE) reference = 0;
        if (!is_chosen) continue;
        timed_run run;
        predict(&run, row);
        if (row->kind == REFERENCE) reference = run.time.us;
        const reference_times recorded = reference_times_read(lab_of(row->which));
        if (reference == 0) reference = reference_us(&recorded, row->which->name, run.time.work);

        check_result check = {0};
        judge_time(&check, &run.time, reference, row->which->time_budget);
        const grade_status due = is_recipe(row) ? STATUS_PASS : status_by_the_card(row);
        const bool may_wait = due == STATUS_FAIL && run.time.is_lower_bound;
        cr_expect(!due || check.status == due || (may_wait && check.status == STATUS_REVIEW),
                  "%s takes %.2f times the reference on the card, and gets `%s`: %s", name,
                  row->ratio, status_name(check.status), check.message);
        const double error = row->us > 0 ? run.time.us / row->us - 1 : 0;
        errors += fabs(error);
        compared += row->us > 0;
        tried++;
        if (wanted)
            printf("%s\t%s\t%.1f\t%s%.1f\t%+.0f%%\t%.2f\t%.2f\t%s\n", row->which->name, row->name,
                   row->us, run.time.is_lower_bound ? ">" : "", run.time.us, 100 * error,
                   row->ratio, run.time.us / reference, run.time.reason);
        fflush(stdout);
        timed_run_stop(&run);
    }
    cr_assert_gt(tried, 0);
    if (wanted)
        printf("The mean error of %.0f answers is %.1f%%.\n", compared, 100 * errors / compared);
}

Test(speed, each_recipe_meets_its_budget_on_the_card)
{
    const measured_answers all = read_record();
    LIST_EACH (which, all_exercises()) {
        bool is_listed = false, has_recipe = false;
        LIST_EACH (row, &all) {
            is_listed |= row->which == which;
            if (row->which != which || !is_recipe(row)) continue;
            has_recipe = true;
            cr_expect(row->ratio <= which->time_budget, "%s: %.2f times", which->name, row->ratio);
        }
        cr_expect(has_recipe || !is_listed || which->time_budget == 0, "%s has no recipe",
                  which->name);
    }
}

// The tests of the sample answers then hold the grader to what the card says.
Test(speed, sample_answers_expect_what_the_card_says)
{
    const measured_answers all = read_record();
    LIST_EACH (row, &all) {
        if (row->kind != SAMPLE_ANSWER || !status_by_the_card(row)) continue;
        sample_answers samples;
        grade_status expected = STATUS_UNDECIDED;
        const sample_answer *sample = sample_for(row, &samples);
        LIST_EACH (each, &sample->expected)
            if (text_equal(each->exercise, row->which->name)) expected = each->status;
        cr_expect_eq(expected, status_by_the_card(row), "%s of %s takes %.2f times the reference",
                     row->which->name, row->name, row->ratio);
    }
}
