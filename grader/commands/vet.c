// Vets labs before they are given out, for `make check-lab` and `make release`. With RECORD_IN=,
// it leaves the solutions' counts there, for a checkout that has no solutions.
#include "grader/commands/commands.h"
#include "grader/judge/check.h"
#include "grader/judge/exercise.h"
#include "grader/options.h"
#include "grader/scoring/evidence.h"
#include "grader/scoring/grading.h"
#include "support/text.h"

static bool say(bool ok, const lab *which, const char *claim)
{
    printf("%-6s lab %d: %s\n", ok ? "ok" : "FAILED", which->number, claim);
    return ok;
}

static bool suite_covers_contract(const lab *which)
{
    words functions = lab_functions(which);
    size_t in_suite = 0, in_both = 0;
    LIST_EACH (each, all_exercises()) {
        in_suite += each->lab == which->number;
        in_both += each->lab == which->number && words_have(&functions, each->name);
    }
    const bool same = in_suite == in_both && in_both == functions.count;
    words_free(&functions);
    return say(same, which, "lab.h and the suite name the same functions");
}

// Says what is amiss with the first check whose status is not the wanted one.
static bool all_checks_are(const attempt *tried, const char *wanted)
{
    if (!tried->simulated) fputs(tried->message, stdout);
    const char *name;
    json_t *verdict;
    json_object_foreach (tried->simulated, name, verdict) {
        for (size_t i = 0; i < COUNT_OF(categories); i++) {
            const json_t *check = json_object_get(verdict, categories[i]);
            if (status_is(check, wanted)) continue;
            printf("%s: %s is `%s`, not `%s`: %s\n", name, categories[i], text_at(check, "status"),
                   wanted, text_at(check, "message"));
            return false;
        }
    }
    return tried->simulated;
}

static void record_counts(const lab *which, const attempt *solved)
{
    char *name = text_format(RECORDED_COUNTS "/lab%d.json", which->number);
    json_t *counts = attempt_counts(solved);
    json_put(setting("RECORD_IN"), name, counts);
    json_decref(counts);
    free(name);
}

static bool vet(const chosen_lab *chosen)
{
    const lab *which = chosen->file.lab;
    if (!suite_covers_contract(which)) return false;
    const suite_request asked = {options()->seed, chosen->points.exercises, SIZE_MAX, NULL};
    attempt blank = attempt_simulate(&chosen->file, &asked);
    bool ok = say(all_checks_are(&blank, "todo"), which,
                  "the skeleton scores 0, with every exercise still to do");

    source solution = source_open(which, "solutions");
    attempt solved = attempt_simulate(&solution, &asked);
    ok &= say(all_checks_are(&solved, "pass"), which, "the solution scores 100");
    if (ok && setting("RECORD_IN")) record_counts(which, &solved);
    attempt_free(&blank);
    attempt_free(&solved);
    source_close(&solution);
    return ok;
}

int command_vet(UNUSED char **arguments)
{
    chosen_labs labs = labs_choose();
    bool ok = true;
    LIST_EACH (each, &labs) ok &= vet(each);
    labs_close(&labs);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
