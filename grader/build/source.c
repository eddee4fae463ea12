#include "grader/build/source.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "grader/build/typed.h"
#include "support/digest.h"
#include "support/text.h"

enum { SOURCE_LIMIT = 1 << 20, HASH_DIGITS = 64 };

char *hash_of_words(const char *text, const words *more)
{
    char *rest = words_join(more, "\n"), *all = text_format("%s\n%s", text, rest);
    char *hash = sha256_hex(all, strlen(all));
    free(rest);
    hash[HASH_DIGITS / 2] = '\0';
    free(all);
    return hash;
}

bool is_folder(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0 && S_ISDIR(info.st_mode);
}

// A link in a submission could lead to a solution, or to another student's work. Only the part of
// the path after `trusted` bytes is the student's.
static bool goes_through_link(const char *path, size_t trusted)
{
    char *part = text_copy(path);
    bool linked = false;
    for (char *end = part + strlen(part); !linked && end && end > part + trusted;
         end = strrchr(part, '/')) {
        struct stat info;
        *end = '\0';
        linked = lstat(part, &info) == 0 && S_ISLNK(info.st_mode);
    }
    free(part);
    return linked;
}

static void find_in_folder(source *file, const char *from)
{
    int length = (int)strlen(from);
    while (length > 1 && from[length - 1] == '/') length--;
    const lab *which = file->lab;
    words places = {0};
    words_add(&places, "%.*s/lab%d.cu", length, from, which->number);
    words_add(&places, "%.*s/%s/lab%d.cu", length, from, which->name, which->number);
    words_add(&places, "%.*s/labs/%s/lab%d.cu", length, from, which->name, which->number);
    LIST_EACH (place, &places) {
        struct stat info;
        if (lstat(*place, &info) != 0) continue;
        if (!file->path)
            file->path = text_copy(*place);
        else if (!file->problem)
            file->problem = text_format("Both %s and %s exist. Name one with LAB=%d FROM=file.",
                                        file->path, *place, which->number);
    }
    if (!file->path) {
        file->path = text_format("%.*s/lab%d.cu", length, from, which->number);
        file->problem = text_format("There is no lab%d.cu in %s.", which->number, from);
        file->absent = true;
    }
    words_free(&places);
}

static void find(source *file, const char *from)
{
    const bool in_folder = !from || is_folder(from);
    if (in_folder)
        find_in_folder(file, from ? from : "labs");
    else if (access(from, F_OK) != 0)
        give_up("FROM=%s: %s.", from, strerror(errno));
    else
        file->path = text_copy(from);
    if (from && !file->problem && goes_through_link(file->path, strlen(from) - !in_folder))
        file->problem = text_format("%s is reached through a symbolic link, which could lead to "
                                    "anyone's work. Hand in the file itself.",
                                    file->path);
}

static void read_text(source *file)
{
    size_t size = 0;
    char *bytes = file_read(file->path, SOURCE_LIMIT, &size);
    if (!bytes) {
        file->problem =
            text_format("%s cannot be read: %s.", file->path,
                        errno == EFBIG ? "it is over the limit of 1 MB" : strerror(errno));
        return;
    }
    file->hash = sha256_hex(bytes, size);
    const char *fault = NULL;
    file->text = typed_text(bytes, size, &fault);
    if (!file->text) file->problem = text_format("%s %s", file->path, fault);
    free(bytes);
}

// The path goes into a #line directive and from there through several tools, each of which has
// its own way to escape a quote or a backslash.
static char *name_to_record(const char *path)
{
    char *whole = realpath(path, NULL);
    char *name = text_printable(whole ? whole : path);
    for (char *at = name; (at = strpbrk(at, "\"\\\n\t?"));) *at = '_';
    // The simulator mends what nvcc makes of other letters, but only in a path that is on the disk.
    if (!whole || !text_equal(name, whole))
        for (char *at = name; *at; at++)
            if (!isascii(*at)) *at = '_';
    free(whole);
    return name;
}

source source_open(const lab *which, const char *from)
{
    source file = {.lab = which};
    find(&file, from);
    if (!file.problem) read_text(&file);
    file.shown = text_printable(file.path);
    file.recorded = name_to_record(file.path);
    return file;
}

void source_close(source *file)
{
    free(file->path);
    free(file->shown);
    free(file->recorded);
    free(file->text);
    free(file->hash);
    free(file->problem);
}

char *source_respell(const source *file, const char *text)
{
    text_stream built;
    FILE *out = text_open(&built);
    for (const char *at; (at = strstr(text, file->recorded)); text = at + strlen(file->recorded))
        fprintf(out, "%.*s%s", (int)(at - text), text, file->path);
    fputs(text, out);
    return text_close(&built);
}

bool source_has_todo(const source *file, const char *function)
{
    char *mark = text_format("TODO(%s)", function);
    const bool found = strstr(file->text, mark);
    free(mark);
    return found;
}
