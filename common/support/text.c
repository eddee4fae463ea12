#include "support/text.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wchar.h>
#include <wctype.h>

#include "support/memory.h"

char *text_format_list(const char *format, va_list arguments)
{
    char *text = NULL;
    return must_have(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *text_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = text_format_list(format, arguments);
    va_end(arguments);
    return text;
}

char *text_copy(const char *text)
{
    return must_have(strdup(text));
}

void text_replace(char **slot, char *text)
{
    free(*slot);
    *slot = text;
}

char *text_printable(const char *text)
{
    static locale_t utf8;
    if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    const locale_t before = uselocale(utf8);
    char *copy = text_copy(text);
    for (char *at = copy; *at;) {
        if (*at >= ' ' && *at <= '~') { // Most text is ASCII, and this is many times quicker.
            at++;
            continue;
        }
        wchar_t letter = 0;
        const size_t length = mbrtowc(&letter, at, MB_CUR_MAX, &(mbstate_t){0});
        if (length <= MB_CUR_MAX && (iswprint(letter) || letter == '\n' || letter == '\t'))
            at += length;
        else
            *at++ = '?';
    }
    uselocale(before);
    return copy;
}

char *text_printable_line(const char *text)
{
    char *line = text_printable(text);
    for (char *at = line; (at = strpbrk(at, "\n\t"));) *at = ' ';
    return line;
}

FILE *text_open(text_stream *stream)
{
    return stream->out = must_have(open_memstream(&stream->text, &stream->size));
}

char *text_close(text_stream *stream)
{
    return must_have(fclose(stream->out) == 0 ? stream->text : NULL);
}

bool text_equal(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix)
{
    const size_t length = strlen(text), tail = strlen(suffix);
    return length >= tail && text_equal(text + length - tail, suffix);
}

static char *read_open_file(FILE *file, size_t limit, size_t *size)
{
    struct stat info;
    if (fstat(fileno(file), &info) != 0) return NULL;
    if (!S_ISREG(info.st_mode) || (size_t)info.st_size > limit) {
        errno = S_ISREG(info.st_mode) ? EFBIG : S_ISDIR(info.st_mode) ? EISDIR : EINVAL;
        return NULL;
    }
    char *bytes = allocate(info.st_size + 1, 1);
    const size_t length = fread(bytes, 1, info.st_size, file);
    if (size) *size = length;
    if (!ferror(file)) return bytes;
    free(bytes);
    return NULL;
}

char *file_read(const char *path, size_t limit, size_t *size)
{
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0) return NULL;
    FILE *file = must_have(fdopen(descriptor, "r"));
    char *bytes = read_open_file(file, limit, size);
    const int cause = errno;
    fclose(file);
    errno = cause;
    return bytes;
}

char *draft_name(const char *path)
{
    return text_format("%s.%d.draft~", path, getpid());
}

bool draft_publish(const char *draft, const char *path)
{
    // rename() replaces a file, but no folder that holds anything. Such a one is moved away first.
    AUTO_FREE char *old = text_format("%s.old.draft~", draft);
    bool published = rename(draft, path) == 0;
    if (!published && (errno == ENOTEMPTY || errno == EEXIST))
        published = rename(path, old) == 0 && rename(draft, path) == 0;
    const int cause = errno;
    if (published) folder_remove(old);
    errno = cause;
    return published;
}

bool file_write(const char *path, const void *bytes, size_t size)
{
    AUTO_FREE char *draft = draft_name(path);
    FILE *file = fopen(draft, "we");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    written = file && fclose(file) == 0 && written && rename(draft, path) == 0;
    const int cause = errno;
    if (!written) unlink(draft);
    errno = cause;
    return written;
}

bool file_is_draft(const char *name)
{
    return text_ends_with(name, ".draft~");
}

static int remove_entry(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}
