#include "grader/tests/batch.h"

#include <stdio.h>

#include "grader/build/lab.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

static LIST(const sample *) registered;

void sample_register(const sample *described)
{
    LIST_PUSH(&registered, described);
}

static const lab *lab_of(const sample *described)
{
    char *name = text_format("%.*s", (int)strcspn(described->base, "-"), described->base);
    const lab *which = lab_named(name);
    free(name);
    return which;
}

// A library's kernels, or a newer architecture, would reach every sample of their file.
static bool needs_own_file(const char *text)
{
    return strstr(text, "<thrust/") || strstr(text, "<cub/") || strstr(text, "__reduce_");
}

// Once a header has been read outside the namespaces, its guard keeps it out of them.
static void print_includes(FILE *out, const char *text)
{
    for (const char *at = text; (at = strstr(at, "#include")); at++)
        fprintf(out, "%.*s\n", (int)strcspn(at, "\n"), at);
}

static void print_sample(FILE *out, size_t number, const words *functions, const char *text)
{
    fprintf(out, "namespace sample_%zu {\n", number);
    LIST_EACH (name, functions)
        fprintf(out, "decltype(::%s) %s asm(\"%s_%zu\");\n", *name, *name, *name, number);
    fprintf(out, "%s}\n", text);
}

static char *arguments_for(const sample *wanted, size_t number, const char *path)
{
    const lab *which = lab_of(wanted);
    words exercises = {0}, flags = {0};
    if (wanted->answers || wanted->loser)
        words_split(&exercises, wanted->answers ? wanted->answers : wanted->loser);
    else
        exercises = lab_functions(which);
    LIST_EACH (name, &exercises) words_add(&flags, "-Wl,--defsym=%s=%s_%zu", *name, *name, number);
    char *names = words_join(&exercises, " "), *link = words_join(&flags, " ");
    char *arguments = text_format("LAB=%d FROM=%s EXERCISES='%s' ANSWER_LINK_FLAGS='%s'",
                                  which->number, path, names, link);
    words_free(&exercises);
    words_free(&flags);
    free(names);
    free(link);
    return arguments;
}

batch batch_with(const sample *wanted)
{
    words functions = lab_functions(lab_of(wanted));
    char *own = sample_text(wanted);
    batch made = {0};
    size_t number = 0;
    text_stream built;
    FILE *out = text_open(&built);
    LIST_EACH (name, &functions)
        fprintf(out, "void no_%s() asm(\"%s\");\nvoid no_%s() {}\n", *name, *name, *name);
    for (size_t at = 0, i = 0; at < registered.count; at++) {
        const sample *each = registered.items[at];
        if (lab_of(each) != lab_of(wanted)) continue;
        i++;
        char *text = sample_text(each);
        if (each == wanted || (!needs_own_file(own) && !needs_own_file(text))) {
            print_includes(out, text);
            if (each == wanted) number = i;
            print_sample(out, i, &functions, text);
        }
        free(text);
    }
    made.text = text_close(&built);

    char *path = text_format("build/samples/lab%d-%zu.cu", lab_of(wanted)->number,
                             needs_own_file(own) ? number : 0);
    folder_put(".", path, made.text, built.size);
    made.arguments = arguments_for(wanted, number, path);
    words_free(&functions);
    free(own);
    free(path);
    return made;
}
