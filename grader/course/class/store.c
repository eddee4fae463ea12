#include "grader/course/class/store.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grader/course/class/intake/choose.h"
#include "grader/course/class/overrides.h"
#include "grader/options.h"
#include "grader/report/grading.h"
#include "grader/report/results.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

enum { CLASS_FORMAT = 1 };

static bool has_entry(const char *folder, const char *name)
{
    char *path = text_format("%s/%s", folder, name);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static void remove_entry(const char *folder, const char *name)
{
    char *path = text_format("%s/%s", folder, name);
    if (unlink(path) != 0 && errno != ENOENT)
        give_up("cannot remove %s: %s", path, strerror(errno));
    free(path);
}

static bool lies_within(const char *path, const char *report, const char *part)
{
    char *inner = realpath(path, NULL), *outer = realpath(report, NULL);
    char *slashed = text_format("%s/", inner ? inner : "");
    char *prefix = text_format("%s/%s", outer ? outer : "", part);
    const bool within = inner && outer && text_starts_with(slashed, prefix);
    free(inner);
    free(outer);
    free(slashed);
    free(prefix);
    return within;
}

void store_check(const char *report, const lab *which, const char *from)
{
    if (lies_within(from, report, "students/") ||
        (lies_within(from, report, "") && lies_within(report, from, "")))
        give_up("REPORT=%s would be written over FROM=%s. Choose another folder.", report, from);
    json_t *state = json_get(report, "class.json");
    const char *const ours[] = {"students", "grades.csv", "import.csv", "class.json"};
    for (size_t i = 0; !integer_at(state, "format") && i < COUNT_OF(ours); i++)
        if (has_entry(report, ours[i]))
            give_up(
                "REPORT=%s already has a %s that is not from a class run. Choose another folder.",
                report, ours[i]);
    if (integer_at(state, "format") > CLASS_FORMAT)
        give_up("REPORT=%s is from a later version of the grader.", report);
    if (state && integer_at(state, "lab") != which->number)
        give_up("REPORT=%s holds the grades of lab %lld. Choose another folder for lab %d.", report,
                integer_at(state, "lab"), which->number);
    if (!setting("SEED") && json_object_get(state, "seed") &&
        (uint64_t)integer_at(state, "seed") != options()->seed)
        give_up("REPORT=%s was graded with SEED=%lld. Give that seed again, or another to regrade.",
                report, integer_at(state, "seed"));
    json_decref(state);
}

static void save_state(const char *report, const lab *which, json_t *students)
{
    json_t *state = json_pack("{sisisIso}", "format", CLASS_FORMAT, "lab", which->number, "seed",
                              (json_int_t)options()->seed, "students", students);
    json_put(report, "class.json", state);
    json_decref(state);
}

static void remove_drafts(const char *folder)
{
    DIR *listing = opendir(folder);
    for (const struct dirent *each; listing && (each = readdir(listing));)
        if (file_is_draft(each->d_name)) remove_entry(folder, each->d_name);
    if (listing) closedir(listing);
}

void store_claim(const char *report, const lab *which)
{
    char *path = text_format("%s/.lock", report);
    const int probe = open(path, O_RDWR | O_CLOEXEC);
    if (probe >= 0 && flock(probe, LOCK_EX | LOCK_NB) != 0)
        fprintf(stderr, "Waiting for another run that is using %s.\n", report);
    close(probe);
    folder_lock(report, ".lock"); // Held until this process and its workers have ended.
    remove_drafts(report);
    if (!has_entry(report, "class.json")) save_state(report, which, json_object());
    // Under `user` isolation, only the folder's mode keeps one student from another's work.
    char *students = text_format("%s/students", report);
    if (mkdir(students, 0700) != 0 && errno != EEXIST)
        give_up("cannot make %s: %s", students, strerror(errno));
    free(students);
    free(path);
}

char *store_folder(const char *report, const student *who)
{
    return text_format("%s/students/%s", report, who->folder);
}

bool store_is_graded(const char *folder, const char *recipe)
{
    char *mark = folder_get(folder, "graded");
    json_t *results = mark && text_equal(mark, recipe) ? json_get(folder, "results.json") : NULL;
    const bool is_whole = results && has_entry(folder, "index.html");
    json_decref(results);
    free(mark);
    return is_whole;
}

void store_mark_graded(const char *folder, const char *recipe)
{
    folder_put(folder, "graded", recipe, strlen(recipe));
}

void store_clear_reports(const char *folder)
{
    const char *const names[] = {"graded", "results.json", "junit.xml", "index.html"};
    for (size_t i = 0; i < COUNT_OF(names); i++) remove_entry(folder, names[i]);
    remove_drafts(folder);
}

// With NULL for the bytes, the student now has no file.
static void place_file(const char *folder, const lab *which, const char *bytes, size_t size)
{
    char *name = text_format("lab%d.cu", which->number);
    char *path = text_format("%s/%s", folder, name);
    size_t old_size = 0;
    char *old = file_read(path, SIZE_MAX, &old_size);
    if (!bytes || !old || old_size != size || memcmp(old, bytes, size) != 0) {
        store_clear_reports(folder);
        if (bytes)
            folder_put(folder, name, bytes, size);
        else
            remove_entry(folder, name);
    }
    free(old);
    free(path);
    free(name);
}

course store_fill(const char *report, const lab *which, intake *taken)
{
    course class = {.lab = which, .strays = taken->strays};
    LIST_EACH (each, &taken->arrivals) {
        size_t size = 0;
        char *bytes = override_file(report, &each->who, &size);
        const candidate *chosen = bytes ? NULL : choose_file(&each->work, &each->who);
        if (chosen) {
            bytes = hand_in_read(&each->work, chosen);
            size = (size_t)chosen->size;
        }
        char *folder = store_folder(report, &each->who);
        place_file(folder, which, bytes, size);
        LIST_PUSH(&class.students, each->who);
        hand_in_free(&each->work);
        free(each->key);
        free(folder);
        free(bytes);
    }
    LIST_FREE(&taken->arrivals);
    close(taken->spool);
    overrides_check(report, &class);
    return class;
}

// A hidden twin holds what was last written, which tells whether the instructor has edited it
// since.
static void keep_if_edited(const char *report, const char *name, const char *twin)
{
    char *now = folder_get(report, name), *written = folder_get(report, twin), *aside = NULL;
    const bool is_edited = now && (!written || !text_equal(now, written));
    for (int number = 1; is_edited && (!aside || has_entry(report, aside)); number++) {
        free(aside);
        aside = text_format("edited-%d-%s", number, name);
    }
    if (aside) {
        char *path = text_format("%s/%s", report, name);
        folder_copy_in(report, aside, path);
        printf("%s had been edited, and that version is now %s. Scores in overrides/ last.\n", name,
               aside);
        free(path);
    }
    free(now);
    free(written);
    free(aside);
}

void store_put_table(const char *report, const char *name, const char *text)
{
    char *twin = text_format(".%s", name);
    keep_if_edited(report, name, twin);
    if (text) {
        folder_put(report, name, text, strlen(text));
        folder_put(report, twin, text, strlen(text));
    } else {
        remove_entry(report, name);
    }
    free(twin);
}

json_t *store_earlier_scores(const char *report)
{
    json_t *state = json_get(report, "class.json");
    json_t *students = json_incref(json_object_get(state, "students"));
    json_decref(state);
    return students;
}

void store_save_scores(const char *report, const course *class)
{
    json_t *students = json_object();
    LIST_EACH (who, &class->students) {
        char *label = student_label(who);
        json_t *entry = json_pack("{ssss}", "name", label, "status", who->status);
        if (who->has_score) set_integer(entry, "score", who->score);
        json_object_set_new(students, who->folder, entry);
        free(label);
    }
    save_state(report, class->lab, students);
}
