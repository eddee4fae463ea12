#include "grader/course/class/intake/choose.h"

#include <string.h>

#include "support/text.h"

// If `file` is the lab's place in a checkout, the length of the path of that checkout; else -1.
static int checkout_length(const candidate *file, const lab *which)
{
    char *place = text_format("labs/%s/lab%d.cu", which->name, which->number);
    const int length = (int)strlen(file->path) - (int)strlen(place);
    const bool is_there =
        text_ends_with(file->path, place) && (length == 0 || file->path[length - 1] == '/');
    free(place);
    return is_there ? length : -1;
}

// Whether `file` came with a checkout that the student handed in whole, or was built in it.
static bool is_projects_own(const hand_in *work, const candidate *file)
{
    const char *const folders[] = {"solutions/", "common/", "grader/", "docs/", "build/"};
    LIST_EACH (answer, &work->candidates) {
        const int length = checkout_length(answer, work->lab);
        if (length < 0 || strncmp(file->path, answer->path, length) != 0) continue;
        for (size_t i = 0; i < COUNT_OF(folders); i++)
            if (text_starts_with(file->path + length, folders[i])) return true;
    }
    return false;
}

static int by_likeness_and_path(const void *a, const void *b)
{
    const candidate *first = a, *second = b;
    if (first->likeness != second->likeness) return first->likeness > second->likeness ? -1 : 1;
    return strcmp(first->path, second->path);
}

static void put_likeliest_first(hand_in *work)
{
    if (work->candidates.count == 0) return;
    LIST_EACH (each, &work->candidates) {
        if (!is_projects_own(work, each)) continue;
        work->counts[each->likeness]--;
        each->likeness = UNLIKE;
    }
    qsort(work->candidates.items, work->candidates.count, sizeof(candidate), by_likeness_and_path);
    for (; work->candidates.count && LIST_LAST(&work->candidates).likeness == UNLIKE;
         work->candidates.count--) {
        free(LIST_LAST(&work->candidates).path);
        free(LIST_LAST(&work->candidates).fault);
    }
}

static bool same_contents(const hand_in *work, const candidate *a, const candidate *b)
{
    if (a->fault || b->fault || a->size != b->size) return false;
    char *first = hand_in_read(work, a), *second = hand_in_read(work, b);
    const bool same = memcmp(first, second, a->size) == 0;
    free(first);
    free(second);
    return same;
}

static const candidate *none(student *who, const char *status)
{
    who->status = text_copy(status);
    return NULL;
}

static const candidate *none_found(const hand_in *work, student *who)
{
    words held = {0};
    LIST_EACH (each, &work->candidates) words_add(&held, "%s", each->path);
    words_extend(&held, &work->others);
    char *list = some_of(&held, work->counts[UNLIKE] + work->counts[POSSIBLE] + work->counts[NEAR]);
    if (work->fault) student_note(who, "%s", work->fault);
    if (held.count)
        student_note(who, "There is no lab%d.cu, only %s.", work->lab->number, list);
    else if (!work->fault)
        student_note(who, "There is no lab%d.cu, nor any other file.", work->lab->number);
    words_free(&held);
    free(list);
    return none(who, work->fault ? "unreadable" : "missing");
}

// Whether the likeliest files all have the same contents. If not, it sets the status.
static bool rivals_agree(const hand_in *work, student *who)
{
    const candidate *first = work->candidates.items;
    const char *fault = NULL;
    bool agree = true;
    words rivals = {0};
    LIST_EACH (each, &work->candidates) {
        if (each->likeness != first->likeness) continue;
        words_add(&rivals, "%s", each->path);
        agree = agree && same_contents(work, first, each);
        if (!fault) fault = each->fault;
    }
    const size_t total = work->counts[first->likeness];
    agree = agree && total == rivals.count;
    char *list = some_of(&rivals, total);
    if (fault)
        student_note(who, "%s", fault);
    else if (!agree)
        student_note(who, "%zu files could be lab%d.cu: %s.", total, work->lab->number, list);
    if (!agree) none(who, fault ? "unreadable" : "ambiguous");
    words_free(&rivals);
    free(list);
    return agree;
}

static void add_remarks(const hand_in *work, const candidate *chosen, student *who)
{
    words passed_over = {0};
    LIST_EACH (each, &work->candidates)
        if (!same_contents(work, chosen, each)) words_add(&passed_over, "%s", each->path);
    char *list = some_of(&passed_over, passed_over.count);
    if (chosen->likeness == NEAR)
        student_note(who, "%s is the only file named for this lab.", chosen->path);
    if (passed_over.count) student_note(who, "Also handed in, and not graded: %s.", list);
    if (work->fault) student_note(who, "%s", work->fault);
    who->has_remark = *who->note;
    words_free(&passed_over);
    free(list);
}

const candidate *choose_file(hand_in *work, student *who)
{
    put_likeliest_first(work);
    const candidate *first = work->candidates.items;
    // What could not be opened may hold a file with a better name.
    if (work->candidates.count == 0 || first->likeness < (work->fault ? EXACT : NEAR))
        return none_found(work, who);
    if (!rivals_agree(work, who)) return NULL;
    free(who->file);
    who->file = text_printable_line(first->path);
    add_remarks(work, first, who);
    return first;
}
