#include "grader/build/inline_ptx.h"

#include <string.h>

#include "grader/sandbox/scratch.h"
#include "support/text.h"

enum { MOST_LINES = 200 };

// .file NUMBER "PATH"
static long number_of_file(const char *ptx, const char *name)
{
    AUTO_FREE char *lines = text_copy(ptx), *path_end = text_format("%s\"", name);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));)
        if (text_starts_with(line, "\t.file") && strstr(line, path_end))
            return strtol(line + strlen("\t.file"), NULL, 10);
    return 0;
}

/** The student's line for each line of one PTX file, or 0. */
typedef struct {
    char file[64];
    LIST(long) lines;
} line_table;

// .loc FILE LINE COLUMN
// Inside a header's function, the last one in the student's file is that of the call.
static void read_table(line_table *table, const char *folder, const char *name)
{
    AUTO_FREE char *ptx = folder_get(folder, table->file);
    table->lines.count = 0;
    if (!ptx) return;
    AUTO_FREE char *start = text_format("\t.loc\t%ld ", number_of_file(ptx, name));
    long found = 0;
    for (char *rest = ptx, *line; (line = strsep(&rest, "\n"));) {
        if (text_starts_with(line, start)) found = strtol(line + strlen(start), NULL, 10);
        LIST_PUSH(&table->lines, found);
    }
}

// ptxas FILE, line NUMBER; SEVERITY : MESSAGE
static char *placed(line_table *table, const char *folder, const char *told, const char *line)
{
    char file[sizeof table->file], *after;
    int length = 0;
    if (sscanf(line, "ptxas %63[A-Za-z0-9_.], line %n", file, &length) != 1 || !length) return NULL;
    if (!text_equal(file, table->file)) {
        memcpy(table->file, file, strlen(file) + 1);
        read_table(table, folder, told);
    }
    const long said = strtol(line + length, &after, 10),
               ptx_line = MIN(said, (long)table->lines.count);
    const char *message = strstr(after, ": ");
    const long number = message && ptx_line > 0 ? table->lines.items[ptx_line - 1] : 0;
    const char *severity = text_starts_with(after, "; warning") ? "warning" : "error";
    return number ? text_format("%s(%ld): %s: in the PTX%s", told, number, severity, message)
                  : NULL;
}

void inline_ptx_place_errors(const sandbox_job *job, const words *nvcc, const char *told,
                             char **log)
{
    if (!strstr(*log, ".ptx, line ")) return;
    AUTO(words_free) words command = {0};
    words_extend(&command, nvcc);
    words_add(&command, "--keep");
    AUTO_FREE char *again = NULL;
    if (toolkit_run(job, &command, &again).how != ENDED_EXIT) return;

    line_table table = {0};
    char *rest = again, *shown = text_copy("");
    for (int count = 0; count < MOST_LINES && rest && *rest; count++) {
        const char *line = strsep(&rest, "\n");
        AUTO_FREE char *error = placed(&table, job->folder, told, line);
        // An unrolled loop, or a function that is called twice, repeats an error.
        if (error && strstr(shown, error)) continue;
        text_replace(&shown, text_format("%s%s\n", shown, error ? error : line));
    }
    LIST_FREE(&table.lines);
    text_replace(log, shown);
}
