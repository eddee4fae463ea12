#include "grader/report/writers.h"

#include "grader/sandbox/scratch.h"

void save_report(const char *folder, const char *name, void (*write)(FILE *, const grading *),
                 const grading *run)
{
    text_stream text;
    write(text_open(&text), run);
    folder_put_text(folder, name, &text);
}

// results.json comes last, so that a folder which has it is complete.
void save_reports(const char *folder, const grading *run)
{
    save_report(folder, "index.html", write_page, run);
    save_report(folder, "junit.xml", write_junit, run);
    results_drop_profiles(run->report);
    json_put(folder, "results.json", run->report);
}
