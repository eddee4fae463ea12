// Prepares a folder for Doxygen to run in. Usage: stage-docs site|print FOLDER
// LAB, EDITION, COURSE and OUTPUTS come from make, in the environment.
#include <stdio.h>
#include <string.h>

#include "grader/commands/commands.h"
#include "grader/course/handout/expand.h"
#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

static void write_setting(FILE *out, const char *name, const char *first, const char *second)
{
    char *value = text_format("%s%s%s", first, *first && *second ? " · " : "", second);
    fprintf(out, "%s = \"", name);
    for (const char *at = value; *at; at++) {
        // In a Doxyfile, \" is a quote and $(...) is a variable; neither has an escape of its own.
        fprintf(out, "%s%c", *at == '"' ? "\\" : "", *at);
        if ((*at == '$' && at[1] == '(') || (*at == '\\' && !at[1])) fputc(' ', out);
    }
    fputs("\"\n", out);
    free(value);
}

static void stage_input(const edition *made, FILE *doxyfile, const char *path)
{
    folder_copy_in(made->stage, path, path);
    fprintf(doxyfile, "INPUT += %s\n", path);
}

static void stage_all(const edition *made, FILE *doxyfile)
{
    write_setting(doxyfile, "PROJECT_NAME", course_value(&made->details, "course"), "");
    write_setting(doxyfile, "PROJECT_BRIEF", course_value(&made->details, "term"),
                  made->for_instructor ? "Instructor edition" : "");
    stage_input(made, doxyfile, "common/harness/cuda_check.h");
    LIST_EACH (each, &made->pages) {
        stage_page(made, each);
        fprintf(doxyfile, "INPUT += %s\n", each->path);
        if (!is_handout(each)) continue;
        char *contract = text_format("labs/%s/lab.h", each->lab->name);
        stage_input(made, doxyfile, contract);
        free(contract);
    }
}

int command_stage_docs(char **arguments)
{
    static edition made;
    made.stage = arguments[1];
    made.for_print = text_equal(arguments[0], "print");
    made.for_instructor = options()->for_instructor;
    made.details = course_read(options()->course);
    edition_find_pages(&made, options()->lab);

    text_stream doxyfile;
    stage_all(&made, text_open(&doxyfile));
    folder_put_text(made.stage, "edition.cfg", &doxyfile);

    // Says which labs these were, however LAB= spelled one.
    LIST_EACH (each, &made.pages)
        if (is_handout(each)) printf("%d\n", each->lab->number);
    return EXIT_SUCCESS;
}
