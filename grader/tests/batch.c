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

batch batch_with(const sample *wanted)
{
    char *text = sample_text(wanted);
    const char *names = wanted->answers ? wanted->answers : wanted->loser;
    return (batch){text, text_format("LAB=%d FROM=%s EXERCISES='%s'", lab_of(wanted)->number,
                                     scratch_file("sample.cu", text), names ? names : "")};
}
