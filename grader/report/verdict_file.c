#include "grader/report/verdict_file.h"

#include <math.h>

#include "grader/report/results.h"
#include "spec/exercise.h"
#include "support/text.h"
#include "warpsim/page/page.h"

enum { KERNELS_KEPT = 2 };

finding *finding_as_reported(const finding *found)
{
    json_auto_t *json = finding_to_json(found);
    return finding_from_json(json);
}

char *profiles_as_text(warpsim *sim)
{
    json_auto_t *run = warpsim_report(sim);
    json_auto_t *kernels = page_choose_kernels(json_object_get(run, "kernels"), KERNELS_KEPT);
    return json_dumps(kernels, JSON_COMPACT);
}

char *predictions_as_text(warpsim *sim)
{
    json_auto_t *run = warpsim_report(sim);
    return json_dumps(json_object_get(run, "kernels"), JSON_COMPACT);
}

// jansson makes nothing of NAN, so a value that does not exist gets no key.
static json_t *count_to_json(const measured_count *count)
{
    return json_pack("{ssso*so*so*}", "name", count->name, "value", json_real(count->value),
                     "budget", json_real(count->budget), "reference", json_real(count->reference));
}

json_t *check_to_json(const exercise_verdict *verdict, const check_result *check)
{
    json_t *json = json_pack("{ss}", "status", status_name(check->status)), *list = json_array();
    set_text(json, "message", check->message ? check->message : "");
    LIST_EACH (each, &check->findings) json_array_append_new(list, finding_to_json(*each));
    json_object_set_new(json, "findings", list);
    if (check->has_size) set_integer(json, "size", (json_int_t)check->size);
    if (check != &verdict->checks[CHECK_EFFICIENT] || !check->has_size) return json;
    list = json_array();
    LIST_EACH (each, &verdict->counts) json_array_append_new(list, count_to_json(each));
    json_object_set_new(json, "counts", list);
    return json;
}

void set_sizes_and_kernels(json_t *object, const exercise_verdict *verdict)
{
    if (verdict->sizes.count) json_object_set_new(object, "sizes", json_array());
    LIST_EACH (n, &verdict->sizes)
        json_array_append_new(json_object_get(object, "sizes"), json_integer((json_int_t)*n));
    if (verdict->profiles)
        json_object_set_new(object, "kernels", json_loads(verdict->profiles, 0, NULL));
}

json_t *time_to_json(const predicted_time *time)
{
    json_t *json = json_pack("{sIsf}", "size", (json_int_t)time->size, "us", time->us);
    if (time->limiter) set_text(json, "limiter", time->limiter);
    if (time->reason) set_text(json, "reason", time->reason);
    if (time->advice) set_text(json, "advice", time->advice);
    if (time->kernels) json_object_set_new(json, "kernels", json_loads(time->kernels, 0, NULL));
    if (time->is_lower_bound) json_object_set_new(json, "is_lower_bound", json_true());
    return json;
}

json_t *time_to_stored_json(const predicted_time *time)
{
    json_t *json = time_to_json(time);
    set_integer(json, "work", (json_int_t)time->work);
    return json;
}

predicted_time time_from_json(const json_t *json)
{
    if (!json) return (predicted_time){0};
    return (predicted_time){.size = (size_t)integer_at(json, "size"),
                            .work = (uint64_t)integer_at(json, "work"),
                            .us = real_at(json, "us"),
                            .is_lower_bound = json_object_get(json, "is_lower_bound"),
                            .limiter = text_copy(text_at(json, "limiter")),
                            .reason = text_copy(text_at(json, "reason")),
                            .advice = text_copy(text_at(json, "advice")),
                            .kernels = json_dumps(json_object_get(json, "kernels"), JSON_COMPACT)};
}

void verdict_save(const char *folder, const char *name, const exercise_verdict *verdict)
{
    json_auto_t *json =
        json_pack("{sfsI}", "seconds", verdict->seconds, "bytes", (json_int_t)verdict->bytes);
    for (check_kind kind = 0; kind < SIMULATED_CHECKS; kind++)
        json_object_set_new(json, check_name(kind), check_to_json(verdict, &verdict->checks[kind]));
    set_sizes_and_kernels(json, verdict);
    if (verdict->time.size) json_object_set_new(json, "time", time_to_stored_json(&verdict->time));
    if (verdict->output) set_text(json, "output", verdict->output);
    json_put(folder, name, json);
}

static check_result check_from_json(const json_t *json)
{
    check_result check = {.status = status_of(json),
                          .message = text_copy(text_at(json, "message")),
                          .has_size = json_object_get(json, "size"),
                          .size = (size_t)integer_at(json, "size")};
    EACH_AT (each, json, "findings") {
        finding *found = finding_from_json(each);
        if (found) LIST_PUSH(&check.findings, found);
    }
    return check;
}

static measured_count count_from_json(const json_t *json)
{
    return (measured_count){text_copy(text_at(json, "name")), real_at(json, "value"),
                            json_object_get(json, "budget") ? real_at(json, "budget") : NAN, NAN};
}

// The simulator knows the file by the name that the compiler was told.
static char *respell(const char *text, const void *file)
{
    return source_respell(file, text);
}

exercise_verdict verdict_load(const char *folder, const char *name, const source *file)
{
    json_t *json = json_get(folder, name);
    if (!json) return (exercise_verdict){0};
    change_every_text(json, respell, file);
    exercise_verdict verdict = {.seconds = real_at(json, "seconds"),
                                .bytes = (uint64_t)integer_at(json, "bytes"),
                                .time = time_from_json(json_object_get(json, "time")),
                                .profiles = json_dumps(json_object_get(json, "kernels"), 0)};
    for (check_kind kind = 0; kind < SIMULATED_CHECKS; kind++)
        verdict.checks[kind] = check_from_json(json_object_get(json, check_name(kind)));
    EACH_AT (n, json, "sizes") LIST_PUSH(&verdict.sizes, (size_t)json_integer_value(n));
    EACH_AT (count, json_object_get(json, check_name(CHECK_EFFICIENT)), "counts")
        LIST_PUSH(&verdict.counts, count_from_json(count));
    if (*text_at(json, "output")) verdict.output = text_copy(text_at(json, "output"));
    json_decref(json);
    return verdict;
}

grade_status verdict_saved_status(const char *folder, const char *name)
{
    json_auto_t *json = json_get(folder, name);
    const json_t *time = json_object_get(json, "time");
    return time && real_at(time, "us") == 0
               ? STATUS_REVIEW
               : status_of(json_object_get(json, check_name(CHECK_CORRECT)));
}

void counts_save(const char *folder, const lab *which, const verdict_list *verdicts)
{
    AUTO_FREE char *name = text_format("lab%d.json", which->number);
    json_auto_t *all = json_object();
    LIST_EACH (verdict, verdicts) {
        json_t *values = json_object();
        LIST_EACH (count, &verdict->counts)
            json_object_set_new(values, count->name, json_real(count->value));
        json_object_set_new(all, verdict->exercise, values);
    }
    json_put(folder, name, all);
}

verdict_list counts_load(const char *folder, const lab *which)
{
    AUTO_FREE char *name = text_format("lab%d.json", which->number);
    json_auto_t *all = json_get(folder, name);
    json_t *value;
    verdict_list verdicts = {0};
    LIST_EACH (each, all_exercises()) {
        if (each->lab != which->number) continue;
        LIST_PUSH(&verdicts, (exercise_verdict){.exercise = each->name});
        const char *measured;
        json_object_foreach (json_object_get(all, each->name), measured, value)
            LIST_PUSH(&LIST_LAST(&verdicts).counts,
                      (measured_count){text_copy(measured), json_number_value(value), NAN, NAN});
    }
    return verdicts;
}
