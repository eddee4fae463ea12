// `make submit`: a zip of each labN.cu that has been begun, with the headers that it includes.
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "grader/commands/commands.h"
#include "grader/options.h"
#include "grader/report/grading.h"
#include "grader/report/style.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

static void add_as_saved(struct archive *zip, const char *name, const char *path)
{
    size_t size = 0;
    char *bytes = file_read(path, SOURCE_LIMIT, &size);
    if (!bytes) give_up("%s cannot be read: %s.", path, strerror(errno));
    struct archive_entry *entry = must_have(archive_entry_new());
    archive_entry_set_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | 0644);
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, (time_t)time_modified(path), 0);
    if (archive_write_header(zip, entry) < ARCHIVE_WARN || archive_write_data(zip, bytes, size) < 0)
        give_up("%s cannot be packed: %s.", path, archive_error_string(zip));
    archive_entry_free(entry);
    free(bytes);
}

// Two labs may each have a util.cuh, so among others a lab with headers keeps its folder.
static void add_lab(struct archive *zip, const source *file, const json_t *scored)
{
    const bool has_folder = file->headers.count && !options()->lab;
    char *name = text_format("%s%slab%d.cu", has_folder ? file->lab->name : "",
                             has_folder ? "/" : "", file->lab->number);
    add_as_saved(zip, name, file->path);
    printf("  %-10s", name);
    print_score(scored);
    const char *status =
        status_is(scored, STATUS_NOT_STARTED) ? "has hidden exercises" : text_at(scored, "status");
    printf("  %s%s%s\n", colour_of(status_of(scored)), status, plain());
    LIST_EACH (each, &file->headers) {
        char *packed = path_beside(name, each->name), *path = path_beside(file->path, each->name);
        if (goes_through_link(path, strlen(path) - strlen(each->name)))
            give_up("%s is reached through a symbolic link. Put the file itself there.", path);
        add_as_saved(zip, packed, path);
        printf("  %s\n", packed);
        free(packed);
        free(path);
    }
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
    char *name = archive_name(&labs);
    text_stream packed;
    struct archive *zip = must_have(archive_write_new());
    archive_write_set_format_zip(zip);
    archive_write_set_bytes_in_last_block(zip, 1);
    archive_write_open_FILE(zip, text_open(&packed));
    bool is_begun = false, all_build = true;
    EACH_AT (scored, run.report, "labs") {
        const source *file = &run.labs[scored_index].file;
        if (!may_be_begun(&run.labs[scored_index], scored)) continue;
        if (!file->hash) give_up("%s", file->problem);
        add_lab(zip, file, scored);
        is_begun = true;
        all_build = all_build && !status_is(scored, STATUS_BUILD_FAILED);
    }
    if (!is_begun) give_up("There is nothing to hand in: no exercise is begun.");

    archive_write_free(zip);
    folder_put_text(BUILD_FOLDER, name, &packed);
    printf("\nHand in %s/%s. Nothing has been sent anywhere.\n"
           "Your instructor may grade with other inputs: try a few, as in `make grade SEED=2`.\n",
           BUILD_FOLDER, name);
    if (!all_build) puts("A file that does not build scores 0. `make grade` says why.");
    json_decref(run.report);
    free(name);
    labs_close(&labs);
    return EXIT_SUCCESS;
}
