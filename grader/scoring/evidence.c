#include "grader/scoring/evidence.h"

#include <unistd.h>

#include "grader/build/diagnose.h"
#include "grader/judge/check.h"
#include "grader/judge/exercise.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

attempt attempt_simulate(const source *file, const suite_request *asked)
{
    build made = build_compile(file, BACKEND_SIM);
    attempt tried = {0};
    if (made.status == BUILD_DONE) {
        tried.note = explain_leftover_main(file, made.symbols);
        tried.simulated = verdicts_on(&made, asked);
    }
    tried.status = made.status;
    tried.message = text_copy(made.message);
    build_free(&made);
    return tried;
}

void attempt_free(attempt *made)
{
    free(made->message);
    free(made->note);
    json_decref(made->simulated);
    json_decref(made->on_card);
}

json_t *attempt_counts(const attempt *made)
{
    json_t *all = json_object(), *verdict;
    const char *name;
    json_object_foreach (made->simulated, name, verdict) {
        json_t *values = json_object();
        EACH_AT (count, json_object_get(verdict, "efficient"), "counts")
            json_object_set(values, text_at(count, "name"), json_object_get(count, "value"));
        json_object_set_new(all, name, values);
    }
    return all;
}

static json_t *recorded_counts(const lab *which)
{
    char *name = text_format("lab%d.json", which->number);
    json_t *counts = json_get(RECORDED_COUNTS, name);
    free(name);
    return counts;
}

static json_t *try_on_card(const source *file, const suite_request *asked)
{
    build made = build_compile(file, BACKEND_GPU);
    // Labs are graded side by side, but only one at a time may be timed.
    const int lock = folder_lock(required_setting("BUILD"), "card.lock");
    json_t *checks = made.status == BUILD_DONE ? verdicts_on(&made, asked) : NULL;
    close(lock);
    if (!checks) {
        checks = json_object();
        LIST_EACH (name, &asked->exercises)
            json_object_set_new(checks, *name,
                                check_new(made.status == BUILD_FAILED ? "fail" : "review",
                                          "does not build for the card:\n%s", made.message));
    }
    build_free(&made);
    return checks;
}

// Only a right answer is worth the card's time, and a wrong one might hang it.
static void time_right_answers(attempt *tried, const source *file, const suite_request *asked)
{
    suite_request timed = {.seed = asked->seed, .last_size = SIZE_MAX};
    LIST_EACH (name, &asked->exercises)
        if (verdict_is(json_object_get(tried->simulated, *name), "correct", "pass") &&
            !exercise_find(file->lab->number, *name)->must_race)
            words_add(&timed.exercises, "%s", *name);
    if (timed.exercises.count) tried->on_card = try_on_card(file, &timed);
    words_free(&timed.exercises);
}

static bool is_begun(json_t *verdicts)
{
    const char *name;
    json_t *verdict;
    json_object_foreach (verdicts, name, verdict)
        if (!verdict_is(verdict, "correct", "todo")) return true;
    return false;
}

evidence evidence_gather(const source *file, const suite_request *asked)
{
    evidence gathered = {.student = attempt_simulate(file, asked)};
    // A lab that has been built is about to be begun, and its first edit should be as quick as any.
    const bool is_wanted = is_begun(gathered.student.simulated) || lab_last_built(file->lab) > 0;
    if (!is_wanted || !gathered.student.simulated) return gathered;
    if (setting("CARD_NAME")) time_right_answers(&gathered.student, file, asked);
    if (!is_folder("solutions")) {
        gathered.reference_counts = recorded_counts(file->lab);
        return gathered;
    }

    source solution = source_open(file->lab, "solutions");
    const suite_request same = {asked->seed, asked->exercises, asked->last_size, NULL};
    if (!solution.absent) gathered.reference = attempt_simulate(&solution, &same);
    if (gathered.student.on_card) time_right_answers(&gathered.reference, &solution, asked);
    gathered.reference_counts = attempt_counts(&gathered.reference);
    source_close(&solution);
    return gathered;
}

void evidence_free(evidence *gathered)
{
    attempt_free(&gathered->student);
    attempt_free(&gathered->reference);
    json_decref(gathered->reference_counts);
}
