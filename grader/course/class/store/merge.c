#include "grader/course/class/store/merge.h"

#include <string.h>

#include "grader/course/class/intake/choose.h"
#include "grader/course/class/intake/limits.h"
#include "grader/course/class/store/identity.h"
#include "grader/course/class/store/records.h"
#include "grader/report/results.h"
#include "support/text.h"

// The surest sign comes first. `is_known` tells whether this version has come before.
static bool is_older(const json_t *work, const json_t *current, bool is_known)
{
    const json_int_t attachment = integer_at(work, "attachment");
    const json_int_t current_attachment = integer_at(current, "attachment");
    if (attachment && current_attachment && attachment != current_attachment)
        return attachment < current_attachment;
    // A folder that is read again has its latest contents, whatever their dates.
    if (*text_at(work, "folder") && text_equal(text_at(work, "folder"), text_at(current, "folder")))
        return false;
    const json_int_t date = integer_at(work, "modified"),
                     current_date = integer_at(current, "modified");
    return date && current_date && date != current_date ? date < current_date : is_known;
}

// Takes over `sentence`. The warning is repeated by every run, until other work comes.
static void warn(student *who, json_t *unusable, char *sentence)
{
    json_object_set_new(who->record, "warning",
                        json_pack("{sssO*}", "text", sentence, "unusable", unusable));
    free(sentence);
}

static void replace_work(student *who, const arrival *came, json_t *work)
{
    const bool is_same = text_equal(text_at(work, "version"), record_version(who));
    // Moodle's download does not say who is late, so what its worksheet said holds for the same
    // work.
    if (came->who.platform == PLATFORM_CANVAS ||
        (came->who.platform == PLATFORM_MOODLE && !is_same))
        who->late = came->who.late;
    const json_t *unusable = json_object_get(json_object_get(who->record, "warning"), "unusable");
    if (!is_same || (unusable && !is_older(work, unusable, true)))
        json_object_del(who->record, "warning");
    json_object_set(who->record, "work", work);
}

static void merge_arrival(const char *report, student *who, arrival *came, const char *folder)
{
    bundle files = choose_files(&came->work, &came->who);
    char *version = bundle_version(&files);
    const bool is_known = record_has_version(who, version);
    const bool is_same = text_equal(version, record_version(who));
    json_t *work = record_keep(report, who, &files);
    json_object_update_new(work, json_pack("{ssssss*sIsIss}", "file", came->who.file, "note",
                                           came->who.note, "status", came->who.status, "attachment",
                                           (json_int_t)came->attachment, "modified",
                                           (json_int_t)came->modified, "folder", folder));
    const bool older = is_older(work, json_object_get(who->record, "work"), is_known && !is_same);
    if (!*record_version(who) || (files.count && !older))
        replace_work(who, came, work);
    else if (!older)
        warn(who, work,
             text_format("The earlier work still counts, because a later download has no file "
                         "to grade. %s",
                         came->who.note));
    else if (files.count && !is_known)
        warn(who, NULL,
             text_format("Another version came later, but is older by its date or its number, "
                         "so it is not graded. It is in received/%s/%s.",
                         who->folder, version));
    else if (!is_same)
        student_remark(who, "This download has older work. The newer work still counts.");
    record_save(report, who);
    json_decref(work);
    free(version);
    bundle_free(&files);
}

void merge_download(const char *report, course *class, intake *taken)
{
    size_t *places = identify_arrivals(class, taken);
    if (class->students.count > MOST_STUDENTS)
        give_up("The run would go over the limit of %d students.", MOST_STUDENTS);
    for (size_t i = 0; i < taken->arrivals.count; i++)
        merge_arrival(report, &class->students.items[places[i]], &taken->arrivals.items[i],
                      taken->folder);
    words_extend(&class->strays, &taken->strays);
    free(places);
}
