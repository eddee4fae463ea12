#include "grader/course/class/overrides.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "grader/build/lines.h"
#include "grader/course/class/intake/limits.h"
#include "grader/judge/rubric.h"
#include "support/text.h"

char *override_file(const char *report, student *who, size_t *size)
{
    char *name = text_format("overrides/%s.cu", who->folder);
    char *path = text_format("%s/%s", report, name);
    char *bytes = file_read(path, SOURCE_MEGABYTES << 20, size);
    if (!bytes && errno != ENOENT) give_up("cannot read %s: %s", path, strerror(errno));
    if (bytes) {
        free(who->file);
        who->file = text_copy(name);
        who->has_remark = true;
        student_note(who, "The instructor's choice, %s, is graded, whatever was handed in.", name);
    }
    free(name);
    free(path);
    return bytes;
}

void override_score(const char *report, student *who)
{
    char *path = text_format("%s/overrides/%s.txt", report, who->folder);
    if (access(path, F_OK) == 0) {
        line_reader reader = lines_open(path);
        char *line = trimmed(lines_next(&reader)), *reason = line + strspn(line, "0123456789");
        const long score = strtol(line, NULL, 10);
        if (reason == line || (*reason && *reason != ' ') || score > LAB_POINTS)
            lines_reject(&reader, "start with a whole number of points, from 0 to %d", LAB_POINTS);
        student_note(who, "The instructor gave %ld points.%s", score, reason);
        free(who->status);
        who->status = text_copy("awarded");
        who->score = (int)score;
        who->has_score = who->has_remark = true;
        lines_close(&reader);
    }
    free(path);
}

static bool belongs_to_someone(const course *class, const char *name)
{
    const char *ending = strrchr(name, '.');
    if (!ending || (!text_equal(ending, ".cu") && !text_equal(ending, ".txt"))) return false;
    LIST_EACH (who, &class->students)
        if (text_starts_with(name, who->folder) && name + strlen(who->folder) == ending)
            return true;
    return false;
}

void overrides_check(const char *report, course *class)
{
    char *folder = text_format("%s/overrides", report);
    DIR *listing = opendir(folder);
    for (const struct dirent *each; listing && (each = readdir(listing));) {
        if (*each->d_name == '.' || belongs_to_someone(class, each->d_name)) continue;
        char *name = text_printable_line(each->d_name);
        words_add(&class->strays,
                  "overrides/%s is not FOLDER.cu or FOLDER.txt for any folder in grades.csv.",
                  name);
        free(name);
    }
    if (listing) closedir(listing);
    free(folder);
}
