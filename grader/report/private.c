#include "grader/report/private.h"

#include <ctype.h>
#include <string.h>

#include "grader/build/toolkit.h"
#include "grader/report/results.h"
#include "support/text.h"

// nvcc would put its working folder before a relative name, so the file gets an invented folder.
#define NOWHERE "/submission/"

static void replace(char **text, char *better)
{
    free(*text);
    *text = better;
}

void hide_place_of_source(source *file)
{
    char *name = text_format("lab%d.cu", file->lab->number);
    if (file->problem) {
        // A problem names the file by its path, which source_respell() can then replace.
        const source renamed = {.recorded = file->path, .path = name};
        replace(&file->problem, file->absent ? text_format("There is no %s.", name)
                                             : source_respell(&renamed, file->problem));
    }
    replace(&file->recorded, text_format(NOWHERE "%s", name));
    replace(&file->shown, text_copy(name));
    replace(&file->path, name);
}

bool place_is_hidden(const source *file)
{
    return text_starts_with(file->recorded, NOWHERE) &&
           text_equal(file->recorded + strlen(NOWHERE), file->path);
}

// How much of `text` is the start of a root. It is 0 unless that covers the root's first folder.
static size_t shared_with_a_root(const char *text, const words *roots)
{
    size_t longest = 0;
    LIST_EACH (root, roots) {
        size_t length = 0;
        while (text[length] && text[length] == (*root)[length]) length++;
        const size_t first = 1 + strcspn(*root + 1, "/");
        if (first > 1 && length >= first && text[first] == '/') longest = MAX(longest, length);
    }
    return longest;
}

// A root may hold spaces or brackets. Past the root, these characters end a path.
char *without_paths(const char *text, const words *roots)
{
    text_stream built;
    FILE *out = text_open(&built);
    for (const char *at = text; *at;) {
        // An option such as -I may stand right before a path, but no other letter.
        const bool after_option = at - text >= 2 && at[-2] == '-';
        const bool may_start = at == text || after_option || !isalnum((unsigned char)at[-1]);
        const size_t shared = *at == '/' && may_start ? shared_with_a_root(at, roots) : 0;
        if (shared == 0) {
            fputc(*at++, out);
            continue;
        }
        const size_t length = shared + strcspn(at + shared, " \t\n\"'`(),:");
        const char *slash = memrchr(at + shared - 1, '/', length - shared + 1);
        at = slash ? slash + 1 : at + length;
    }
    return text_close(&built);
}

static char *hide_paths(const char *text, const void *roots)
{
    return without_paths(text, roots);
}

static void add_root(words *roots, const char *path)
{
    char *whole = path ? realpath(path, NULL) : NULL;
    if (whole) words_add(roots, "%s", whole);
    free(whole);
}

void hide_machine_paths(json_t *report)
{
    words roots = {0};
    words_split(&roots, "/usr /lib /tmp");
    add_root(&roots, ".");
    add_root(&roots, getenv("TMPDIR"));
    add_root(&roots, toolkit_nvcc());
    add_root(&roots, toolkit_host_compiler());
    change_every_text(report, hide_paths, &roots);
    words_free(&roots);
}
