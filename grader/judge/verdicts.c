#include "grader/judge/verdicts.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "grader/build/diagnose.h"
#include "grader/judge/check.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

const char *grader_version(void)
{
    static char *version;
    if (!version) version = folder_get(required_setting("BUILD"), "grader-version.txt");
    if (!version) give_up("The grader is not built. Run `make grade`.");
    version[strcspn(version, " \n")] = '\0';
    return version;
}

static char *cache_folder(const build *made, const suite_request *asked)
{
    words inputs = {0};
    words_add(&inputs, "%" PRIu64 " %zu", asked->seed, asked->last_size);
    if (asked->link_flags) words_add(&inputs, "%s", asked->link_flags);
    if (made->target == BACKEND_GPU) words_add(&inputs, "%s", required_setting("CARD_NAME"));
    char *key = hash_of_words(grader_version(), &inputs);
    char *folder = text_format("%s/verdicts-%s", made->cache, key);
    words_free(&inputs);
    free(key);
    return folder;
}

// NULL if the exercise has to be run.
static json_t *known_verdict(const build *made, const char *cache, const char *name)
{
    char *missing = explain_missing_function(made->file, made->symbols, name);
    json_t *verdict =
        missing ? suite_uniform_verdict(made, "fail", missing) : json_get(cache, name);
    free(missing);
    return verdict;
}

// A review may come from a passing state of the machine, so it is never kept.
static void keep(const char *cache, json_t *verdicts)
{
    const char *name;
    json_t *verdict;
    json_object_foreach (verdicts, name, verdict)
        if (!status_is(verdict, "review") && !verdict_is(verdict, "correct", "review"))
            json_put(cache, name, verdict);
}

// The simulator knows the file by the name that the compiler was told.
static void respell(const source *file, json_t *json)
{
    size_t index;
    const char *key;
    json_t *part;
    json_array_foreach (json, index, part) respell(file, part);
    json_object_foreach (json, key, part) respell(file, part);
    if (!json_is_string(json)) return;
    char *spelled = source_respell(file, json_string_value(json));
    char *printable = text_printable(spelled);
    json_string_set(json, printable);
    free(spelled);
    free(printable);
}

json_t *verdicts_on(build *made, const suite_request *asked)
{
    char *cache = cache_folder(made, asked);
    const int lock = folder_lock(cache, "judge.lock");
    json_t *known = json_object();
    suite_request rest = *asked;
    rest.exercises = (words){0};
    LIST_EACH (name, &asked->exercises) {
        json_t *verdict = known_verdict(made, cache, *name);
        if (verdict)
            json_object_set_new(known, *name, verdict);
        else
            words_add(&rest.exercises, "%s", *name);
    }

    json_t *verdicts = rest.exercises.count ? suite_run(made, &rest) : json_object();
    keep(cache, verdicts);
    close(lock);
    json_object_update_new(verdicts, known);
    respell(made->file, verdicts);
    words_free(&rest.exercises);
    free(cache);
    return verdicts;
}
