#include "grader/report/grading.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/options.h"
#include "grader/report/private.h"
#include "grader/report/results.h"
#include "grader/sandbox/sandbox.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

chosen_labs labs_choose(void)
{
    const char *from = options()->from;
    const lab *only = options()->lab;
    if (from && access(from, F_OK) != 0) give_up("FROM=%s: %s.", from, strerror(errno));
    if (from && !only && !is_folder(from))
        give_up("FROM=%s is one file, so say which lab it answers, as in LAB=3.", from);
    chosen_labs entries = {0};
    bool any_file = false;
    LIST_EACH (each, all_labs()) {
        if (only && each != only) continue;
        LIST_PUSH(&entries, (chosen_lab){source_open(each, from), rubric_read(each)});
        any_file = any_file || !LIST_LAST(&entries).file.absent;
    }
    if (options()->exercises && !only) give_up("EXERCISES= needs a lab too, as in LAB=3.");
    LIST_EACH (each, &entries) {
        if (options()->exercises) rubric_keep_only(&each->points, options()->exercises);
        if (options()->shows_only_visible) rubric_keep_visible(&each->points);
    }
    if (!any_file && !only) give_up("There is no labN.cu in %s.", from ? from : "labs");
    sandbox_isolation(); // Chosen once, here, for every process that follows.
    return entries;
}

static json_t *grade_lab(const chosen_lab *chosen, point_count *points)
{
    const suite_request asked = {options()->seed, chosen->points.exercises, .last_size = SIZE_MAX};
    evidence gathered = evidence_gather(&chosen->file, &asked);
    AUTO(scored_lab_free) scored_lab scored = score_lab(&chosen->file, &chosen->points, &gathered);
    *points = scored.points;
    return results_of_lab(&scored);
}

static size_t last_edited(const chosen_labs *entries)
{
    const chosen_lab *latest = entries->items;
    LIST_EACH (each, entries)
        if (time_modified(each->file.path) > time_modified(latest->file.path)) latest = each;
    return latest - entries->items;
}

// Waits for a worker to end, and puts what it found in its place in `labs`.
static void collect_lab(const chosen_labs *entries, const pid_t *workers, const char *folder,
                        json_t *labs)
{
    for (pid_t ended; (ended = wait(NULL)) > 0;)
        for (size_t i = 0; i < entries->count; i++) {
            const lab *which = entries->items[i].file.lab;
            if (workers[i] != ended || !json_is_null(json_array_get(labs, i))) continue;
            if (json_array_set_new(labs, i, json_get(folder, which->name)) != 0)
                give_up("Lab %d could not be graded on this machine.", which->number);
            return;
        }
    give_up("cannot wait for a process: %s", strerror(errno));
}

// One process for each lab, as many at a time as there are cores. They share `points`.
// The lab that was edited last starts first, since the others are likely to be in the cache.
static json_t *grade_labs(const chosen_labs *entries, point_count *points)
{
    if (entries->count == 1) return json_pack("[o]", grade_lab(entries->items, points));
    char *folder = scratch_create();
    json_t *labs = json_array();
    while (json_array_size(labs) < entries->count) json_array_append_new(labs, json_null());
    AUTO_FREE pid_t *workers = NEW_ARRAY(pid_t, entries->count);
    const size_t first = last_edited(entries), at_once = MIN(usable_cores(), entries->count);
    for (size_t started = 0; started < entries->count; started++) {
        if (started >= at_once) collect_lab(entries, workers, folder, labs);
        const size_t i = (first + started) % entries->count;
        if ((workers[i] = child_start()) > 0) continue;
        json_put(folder, entries->items[i].file.lab->name,
                 grade_lab(&entries->items[i], &points[i]));
        _exit(0);
    }
    for (size_t left = at_once; left > 0; left--) collect_lab(entries, workers, folder, labs);
    scratch_destroy(folder);
    return labs;
}

// The lab last built or edited. A checkout gives every skeleton a time, which means nothing.
static size_t lab_in_focus(const chosen_labs *entries, const json_t *labs)
{
    size_t focus = 0;
    double latest = -1;
    for (size_t i = 0; i < entries->count; i++) {
        const source *file = &entries->items[i].file;
        const bool begun = !status_is(json_array_get(labs, i), STATUS_NOT_STARTED);
        const double edited = begun ? time_modified(file->path) : 0;
        const double time = file->absent ? -1 : MAX(edited, lab_last_built(file->lab));
        if (time <= latest) continue;
        latest = time;
        focus = i;
    }
    return focus;
}

void labs_close(chosen_labs *labs)
{
    LIST_EACH (each, labs) {
        source_close(&each->file);
        rubric_free(&each->points);
    }
    LIST_FREE(labs);
}

grading labs_grade(const chosen_labs *labs)
{
    const size_t size = labs->count * sizeof(point_count);
    point_count *points =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    json_t *scored = grade_labs(labs, must_have(points == MAP_FAILED ? NULL : points));
    point_count sum = {0};
    for (size_t i = 0; i < labs->count; i++) add_points(&sum, points[i]);
    munmap(points, size);
    return (grading){results_of_run(scored, sum, options()->seed), sum, labs->items,
                     lab_in_focus(labs, scored)};
}

grading grade_for_student(const chosen_labs *theirs)
{
    LIST_EACH (each, theirs) hide_place_of_source(&each->file);
    const grading run = labs_grade(theirs);
    hide_machine_paths(run.report);
    if (!options()->shows_seed) json_object_del(run.report, "seed");
    return run;
}

const json_t *grading_focus(const grading *run)
{
    return json_array_get(json_object_get(run->report, "labs"), run->focus);
}

const json_t *first_failure(const json_t *exercise)
{
    EACH_AT (check, exercise, "checks")
        if (status_is(check, STATUS_FAIL) || status_is(check, STATUS_TODO)) return check;
    return NULL;
}

const json_t *first_unfinished(const json_t *scored)
{
    EACH_AT (each, scored, "exercises")
        if (first_failure(each)) return each;
    return NULL;
}
