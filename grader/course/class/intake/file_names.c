#include "grader/course/class/intake/file_names.h"

#include <ctype.h>
#include <string.h>

#include "support/memory.h"
#include "support/text.h"

enum { UUID_LENGTH = 36 };

static const char digits[] = "0123456789";

static bool has_extension(const char *name, size_t length, const char *extension)
{
    const size_t tail = strlen(extension);
    return length >= tail && strncasecmp(name + length - tail, extension, tail) == 0;
}

bool is_cuda_name(const char *path)
{
    return has_extension(path, strlen(path), ".cu");
}

static bool has_one_of(const char *path, const char *const *extensions)
{
    while (*extensions && !has_extension(path, strlen(path), *extensions)) extensions++;
    return *extensions;
}

bool is_header_name(const char *path)
{
    return has_one_of(
        path, (const char *[]){".h", ".cuh", ".hpp", ".hh", ".hxx", ".inl", ".inc", ".tpp", NULL});
}

bool is_archive_name(const char *path)
{
    return has_one_of(path, (const char *[]){".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zst",
                                             ".7z", ".rar", NULL});
}

size_t stem_length(const char *name)
{
    const size_t length = (size_t)(strrchr(name, '.') - name);
    return has_extension(name, length, ".tar") ? length - strlen(".tar") : length;
}

// mention: "lab" [" _-#"]* DIGITS. Returns what follows it, or NULL.
static const char *after_mention(const char *text, int *number)
{
    if (strncasecmp(text, "lab", strlen("lab")) != 0) return NULL;
    text += strlen("lab");
    text += strspn(text, " _-#");
    const size_t length = strspn(text, digits);
    if (length == 0 || length > 3) return NULL;
    *number = (int)strtol(text, NULL, 10);
    return text + length;
}

int lab_mentioned(const char *text)
{
    int found = 0, number;
    for (; *text; text++)
        if (after_mention(text, &number)) found = found && found != number ? -1 : number;
    return found;
}

bool is_lab_title(const char *text, int lab)
{
    int number;
    const char *rest = after_mention(text, &number);
    return rest && !*rest && number == lab;
}

// Canvas adds "-1" or "-UUID" to a name that it has seen before, and a browser adds " (1)".
static const char *after_copy_mark(const char *text)
{
    if (*text == '-' && strspn(text + 1, "0123456789abcdef-") >= UUID_LENGTH)
        return text + 1 + UUID_LENGTH;
    if (*text == '-' && isdigit((unsigned char)text[1])) return text + 1 + strspn(text + 1, digits);
    text += strspn(text, " +_");
    if (*text != '(') return NULL;
    text += 1 + strspn(text + 1, digits);
    return *text == ')' ? text + 1 : NULL;
}

bool is_copy_of(const char *name, const char *wanted)
{
    const size_t stem = strcspn(wanted, ".");
    const char *rest = strncasecmp(name, wanted, stem) == 0 ? name + stem : NULL;
    while (rest && *rest != '.') rest = after_copy_mark(rest);
    return rest && strcasecmp(rest, wanted + stem) == 0;
}

likeness likeness_to_lab(const char *path, int lab)
{
    const char *name = basename(path);
    int number = lab_mentioned(name);
    if (number > 0 && number != lab) return UNLIKE;
    if (!is_cuda_name(name)) {
        const bool is_text =
            has_one_of(name, (const char *[]){".txt", ".c", ".cpp", NULL}) || !strchr(name, '.');
        return number == lab && is_text ? POSSIBLE : UNLIKE;
    }
    if (number != lab) return POSSIBLE;
    const char *rest = after_mention(name, &number);
    while (rest && *rest != '.') rest = after_copy_mark(rest);
    return rest && strcasecmp(rest, ".cu") == 0 ? EXACT : NEAR;
}

static bool has_part(const char *path, const char *part)
{
    const size_t length = strlen(part);
    for (const char *at = path; at; at = strchr(at, '/'), at += at != NULL)
        if (strncasecmp(at, part, length) == 0 && (!at[length] || at[length] == '/')) return true;
    return false;
}

// Not every name that starts with a dot: Moodle users with one name are often called ". Name".
bool is_clutter(const char *path)
{
    const char *const parts[] = {"__MACOSX", ".DS_Store", "Thumbs.db",          "desktop.ini",
                                 ".git",     ".github",   ".toolkit",           ".history",
                                 ".idea",    ".vscode",   ".ipynb_checkpoints", ".venv"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (has_part(path, parts[i])) return true;
    // macOS keeps a file's attributes in a twin whose name starts with "._".
    return text_starts_with(basename(path), "._");
}

bool leads_outside(const char *path)
{
    return *path == '/' || has_part(path, "..");
}
