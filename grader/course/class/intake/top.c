#include "grader/course/class/intake/top.h"

#include <string.h>
#include <unistd.h>

#include "grader/course/class/intake/file_names.h"
#include "grader/course/class/intake/limits.h"
#include "grader/course/class/intake/owner.h"
#include "support/table.h"
#include "support/text.h"

enum { MOST_WRAPPERS = 8 };

// What one level holds.
typedef struct {
    download_top top;
    const lab *lab;
    table owners, owners_with_work;
    bool has_lab_file, is_checkout;
    char *last_item; /**< Its path, which matters when there is only one. */
    bool last_is_folder;
} survey;

char *walk_download(const walk_origin *from, walk_visitor *visit, void *context)
{
    walk_allowance allowance = {.most_entries = DOWNLOAD_ENTRIES,
                                .most_megabytes = DOWNLOAD_MEGABYTES};
    return walk(from, &allowance, visit, context);
}

static void count_owner(survey *level, const owner *who, const char *path)
{
    char *key = owner_key(who);
    const bool is_new = (*table_at(&level->owners, key, strlen(key)))++ == 0;
    if (is_archive_name(path) || likeness_to_lab(path, level->lab->number) != UNLIKE)
        table_at(&level->owners_with_work, key, strlen(key));
    free(key);
    level->is_checkout |=
        text_equal(who->name, "labs") && text_starts_with(who->rest, level->lab->name);
    level->top.has_canvas_files |= who->platform == PLATFORM_CANVAS;
    if (!is_new) return;
    level->top.platform_owners += who->platform != PLATFORM_NONE;
    free(level->last_item);
    level->last_item = text_format("%s%.*s", level->top.prefix, (int)strcspn(path, "/"), path);
    level->last_is_folder = who->is_folder;
}

static void survey_entry(const walk_entry *entry, void *context)
{
    survey *level = context;
    if (!text_starts_with(entry->path, level->top.prefix)) return;
    if (level->owners.count > MOST_STUDENTS) return;
    const char *path = entry->path + strlen(level->top.prefix);
    owner who = {0};
    if (owner_of(path, entry->kind, level->lab, false, &who)) {
        count_owner(level, &who, path);
        owner_free(&who);
    } else {
        level->has_lab_file |=
            !strchr(path, '/') && likeness_to_lab(path, level->lab->number) == EXACT;
    }
}

static survey survey_level(const walk_origin *from, const char *prefix, const lab *which)
{
    survey level = {.top = {.origin = *from, .prefix = text_copy(prefix)}, .lab = which};
    level.top.fault = walk_download(from, survey_entry, &level);
    level.top.is_one_submission =
        level.is_checkout || (level.has_lab_file && level.owners_with_work.count < 2);
    return level;
}

typedef struct {
    const char *path;
    int file;
    char *fault;
} extraction;

static void extract_entry(const walk_entry *entry, void *context)
{
    extraction *wanted = context;
    if (!wanted->fault && text_equal(entry->path, wanted->path))
        wanted->fault = entry_copy(entry, wanted->file, DOWNLOAD_MEGABYTES);
}

static bool find_class(const walk_origin *from, const char *prefix, const lab *which, int wrappers,
                       download_top *found);

static bool find_in_archive(const survey *level, int wrappers, download_top *found)
{
    extraction inner = {.path = level->last_item, .file = unnamed_file()};
    free(walk_download(&level->top.origin, extract_entry, &inner));
    const walk_origin origin = {.archive = inner.file};
    download_top top = {0};
    const bool is_class = !inner.fault && find_class(&origin, "", level->lab, wrappers, &top);
    if (is_class)
        *found = top;
    else if (!inner.fault)
        top_free(&top, &origin);
    if (!is_class || top.origin.archive != inner.file) close(inner.file);
    free(inner.fault);
    return is_class;
}

static bool find_in_folder(const survey *level, int wrappers, download_top *found)
{
    char *prefix = text_format("%s/", level->last_item);
    download_top top;
    const bool is_class = find_class(&level->top.origin, prefix, level->lab, wrappers, &top);
    if (is_class)
        *found = top;
    else
        top_free(&top, &level->top.origin);
    free(prefix);
    return is_class;
}

// `found` gets the class if there is one at or below this level, and this level if not.
static bool find_class(const walk_origin *from, const char *prefix, const lab *which, int wrappers,
                       download_top *found)
{
    survey level = survey_level(from, prefix, which);
    *found = level.top;
    const bool may_be_class = !level.top.fault && !level.top.is_one_submission;
    bool is_class = may_be_class && (level.top.platform_owners > 0 || level.owners.count > 1);
    if (may_be_class && !is_class && level.owners.count == 1 && wrappers < MOST_WRAPPERS) {
        if (level.last_is_folder)
            is_class = find_in_folder(&level, wrappers + 1, found);
        else if (is_archive_name(level.last_item))
            is_class = find_in_archive(&level, wrappers + 1, found);
        if (is_class) free(level.top.prefix);
    }
    table_free(&level.owners);
    table_free(&level.owners_with_work);
    free(level.last_item);
    return is_class;
}

download_top top_find(const walk_origin *from, const lab *which)
{
    download_top found;
    find_class(from, "", which, 0, &found);
    return found;
}

void top_free(download_top *top, const walk_origin *from)
{
    if (!top->origin.folder && (from->folder || top->origin.archive != from->archive))
        close(top->origin.archive);
    free(top->prefix);
    free(top->fault);
}
