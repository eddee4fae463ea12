// `make submit`: a zip of each labN.cu that has been begun, which is all that a course takes.

#include "grader/commands/commands.h"
#include "grader/options.h"
#include "grader/report/grading.h"
#include "grader/report/style.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

// Copies the file as it was saved, under the name that a course expects, and lists it.
static void add_file(words *zip, const char *folder, const source *file, const json_t *scored)
{
    char *name = text_format("lab%d.cu", file->lab->number);
    folder_copy_in(folder, name, file->path);
    words_add(zip, "%s/%s", folder, name);
    printf("  %-10s", name);
    print_score(scored);
    const char *status =
        status_is(scored, STATUS_NOT_STARTED) ? "has hidden exercises" : text_at(scored, "status");
    printf("  %s%s%s\n", colour_of(status_of(scored)), status, plain());
    free(name);
}

// Work on a hidden exercise shows in no score, and a skeleton that is handed in does no harm.
static bool may_be_begun(const chosen_lab *entry, const json_t *scored)
{
    return !status_is(scored, STATUS_NOT_STARTED) ||
           (entry->points.hides_exercises && !entry->file.absent);
}

static char *archive_name(const chosen_labs *labs)
{
    return options()->lab ? text_format("submission-lab%d.zip", labs->items[0].file.lab->number)
                          : text_copy("submission.zip");
}

int command_submit(UNUSED char **arguments)
{
    chosen_labs labs = labs_choose();
    const grading run = labs_grade(&labs);
    char *folder = scratch_create(), *name = archive_name(&labs);
    char *draft = text_format("%s/%s", folder, name);
    words zip = {0};
    words_split(&zip, "zip --quiet --junk-paths");
    words_add(&zip, "%s", draft);
    const size_t without_files = zip.count;
    bool all_build = true;
    EACH_AT (scored, run.report, "labs") {
        const source *file = &run.labs[scored_index].file;
        if (!may_be_begun(&run.labs[scored_index], scored)) continue;
        if (!file->hash) give_up("%s", file->problem);
        add_file(&zip, folder, file, scored);
        all_build = all_build && !status_is(scored, STATUS_BUILD_FAILED);
    }
    if (zip.count == without_files) give_up("There is nothing to hand in: no exercise is begun.");

    char *printed = command_output(&zip, "", 0);
    if (!printed) give_up("zip failed. Run `make doctor`.");
    folder_copy_in(BUILD_FOLDER, name, draft);
    printf("\nHand in %s/%s. Nothing has been sent anywhere.\n"
           "Your instructor may grade with other inputs: try a few, as in `make grade SEED=2`.\n",
           BUILD_FOLDER, name);
    if (!all_build) puts("A file that does not build scores 0. `make grade` says why.");
    json_decref(run.report);
    words_free(&zip);
    scratch_destroy(folder);
    free(printed);
    free(draft);
    free(name);
    labs_close(&labs);
    return EXIT_SUCCESS;
}
