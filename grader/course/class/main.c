// `make grade-class`, its Slurm tasks, and the choice of a file for Gradescope.
#include <string.h>

#include "grader/commands/commands.h"
#include "grader/course/class/intake/choose.h"
#include "grader/course/class/report/writers.h"
#include "grader/course/class/roster/roster.h"
#include "grader/course/class/slurm.h"
#include "grader/course/class/store.h"
#include "grader/options.h"
#include "grader/report/grading.h"
#include "grader/sandbox/sandbox.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

static void require_isolation(void)
{
    if (text_equal(sandbox_isolation(), "none") && !setting("ISOLATION"))
        give_up("No sandbox starts here, so students' code could read and change all that you can. "
                "`make doctor` gives the remedy. To go on regardless, add ISOLATION=none.");
    if (text_equal(sandbox_isolation(), "user"))
        fputs("Only file modes confine students' code here. Close the download and the checkout to "
              "other users: see docs/sandbox.md.\n",
              stderr);
}

static void save(const char *report, const char *name, void (*write)(FILE *, const tally *),
                 const tally *sums)
{
    text_stream text;
    write(text_open(&text), sums);
    folder_put_text(report, name, &text);
}

static char *filled_gradebook(roster *list, tally *sums)
{
    sums->roster_notes = roster_fill(list, sums->class);
    text_stream built;
    sheet_write(text_open(&built), &list->book);
    return text_close(&built);
}

// Without a roster, one that an earlier run filled in would hold old scores, so it goes.
static void save_tables(const char *report, roster *list, tally *sums)
{
    char *gradebook = list->book.path ? filled_gradebook(list, sums) : NULL;
    text_stream grades;
    write_grades(text_open(&grades), sums);
    store_put_table(report, "import.csv", gradebook);
    store_put_table(report, "grades.csv", text_close(&grades));
    free(gradebook);
    free(grades.text);
}

static void grade_outstanding(const class_job *job, const course *class)
{
    words folders = job_outstanding(job, class);
    printf("%zu students; %zu to grade, with SEED=%llu and isolation: %s.\n", class->students.count,
           folders.count, (unsigned long long)options()->seed, sandbox_isolation());
    if (number_setting("SLURM", 0) > 0) {
        slurm_share_out(job, &folders, (size_t)number_setting("SLURM", 0));
        words_free(&folders);
        folders = job_outstanding(job, class);
    }
    job_run(job, &folders);
    words_free(&folders);
}

static void grade_class(const class_job *job, const char *from)
{
    static course class;
    static roster list;
    static tally sums;
    const char *report = job->report;
    if (setting("ROSTER")) list = roster_read(setting("ROSTER"), job->lab);
    store_check(report, job->lab, from);
    intake taken = intake_read(from, job->lab, report);
    store_claim(report, job->lab);
    class = store_fill(report, job->lab, &taken);
    grade_outstanding(job, &class);

    sums = tally_class(report, &class);
    save_tables(report, &list, &sums);
    save(report, "moved.csv", write_moves, &sums);
    save(report, "index.html", write_class_page, &sums);
    store_save_scores(report, &class);
    print_class_summary(&sums);
    printf("\nGrades: %s/grades.csv\nThe class: %s/index.html\n", report, report);
}

static void add_to_hand_in(const walk_entry *entry, void *work)
{
    hand_in_add(work, entry, entry->path);
}

// For Gradescope. Prints its note on the choice, or else the results for a submission with no file.
static int pick(const lab *which, const char *from, const char *destination)
{
    static student who;
    static hand_in work;
    who = (student){.file = text_copy(""), .note = text_copy("")};
    work = hand_in_start(which, unnamed_file());
    const char *fault =
        walk(&(walk_origin){.folder = from}, &work.allowance, add_to_hand_in, &work);
    const candidate *chosen = fault ? NULL : choose_file(&work, &who);
    if (fault) student_note(&who, "The submission %s.", fault);
    if (chosen && !file_write(destination, hand_in_read(&work, chosen), (size_t)chosen->size))
        give_up("cannot write %s", destination);
    if (chosen)
        fputs(who.note, stdout);
    else
        json_dumpf(json_pack("{sisssss[]}", "score", 0, "output", who.note, "output_format", "text",
                             "tests"),
                   stdout, 0);
    return chosen ? EXIT_SUCCESS : EXIT_FAILURE;
}

static const lab *chosen_class_lab(void)
{
    if (options()->lab && options()->from) return options()->lab;
    give_up("Say which lab and which download: make grade-class LAB=3 FROM=submissions.zip");
}

static const class_job *chosen_job(void)
{
    static rubric points;
    static class_job job;
    const lab *which = chosen_class_lab();
    points = rubric_read(which);
    require_isolation();
    job = job_describe(options()->report ? options()->report
                                         : text_format(BUILD_FOLDER "/class-lab%d", which->number),
                       which, &points);
    return &job;
}

int command_grade_class(UNUSED char **arguments)
{
    grade_class(chosen_job(), options()->from);
    return EXIT_SUCCESS;
}

int command_slurm_task(UNUSED char **arguments)
{
    slurm_do_share(chosen_job());
    return EXIT_SUCCESS;
}

int command_pick(char **arguments)
{
    return pick(chosen_class_lab(), options()->from, arguments[0]);
}
