#include "support/html.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "support/memory.h"
#include "support/text.h"

EMBED_TEXT(base_style, "common/support/html.css");

void html_begin(FILE *out, const char *title, const char *more_style)
{
    html_printf(out,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta http-equiv=\"Content-Security-Policy\" "
                "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<title>%s</title>\n",
                title);
    fprintf(out, "<style>\n%s%s</style>\n</head>\n<body>\n<main>\n", base_style, more_style);
}

void html_end(FILE *out)
{
    fputs("</main>\n</body>\n</html>\n", out);
}

static void write_escaped(FILE *out, const char *text, bool marks_code)
{
    AUTO_FREE char *printable = text_printable(text ? text : "");
    bool in_code = false;
    for (const char *at = printable; *at; at++) {
        const size_t plain = strcspn(at, "`<>&\"'");
        fwrite(at, 1, plain, out);
        if (!*(at += plain)) break;
        if (*at == '`' && marks_code && (in_code || strchr(at + 1, '`')))
            fputs((in_code = !in_code) ? "<code>" : "</code>", out);
        else
            fprintf(out, *at == '`' ? "%c" : "&#%d;", *at);
    }
}

void html_text(FILE *out, const char *text)
{
    write_escaped(out, text, false);
}

void html_printf(FILE *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (size_t length; *format; format += length) {
        length = *format == '%' ? 2 + strcspn(format + 1, "%scduxfg") : strcspn(format, "%");
        AUTO_FREE char *part = text_format("%.*s", (int)length, format);
        if (*part != '%' || text_equal(part, "%%"))
            fputs(*part == '%' ? "%" : part, out);
        else if (text_equal(part, "%s"))
            html_text(out, va_arg(arguments, const char *));
        else if (strpbrk(part, "fg"))
            fprintf(out, part, va_arg(arguments, double)); // NOLINT(bugprone-branch-clone)
        else if (strpbrk(part, "lz"))
            fprintf(out, part, va_arg(arguments, long long));
        else
            fprintf(out, part, va_arg(arguments, int));
    }
    va_end(arguments);
}

void html_prose(FILE *out, const char *text)
{
    write_escaped(out, text, true);
}

void html_number(FILE *out, long long number)
{
    if (number / 1000) html_number(out, number / 1000);
    fprintf(out, number / 1000 ? ",%03lld" : "%lld", number / 1000 ? llabs(number % 1000) : number);
}
