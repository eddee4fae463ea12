// Times the edit loop, `make labN && make grade` on the simulator, beside nvcc alone on that file.
// It works in a copy of the checkout in which every lab is finished. LAB= picks one.
#include <math.h>
#include <stdio.h>

#include "grader/build/build.h"
#include "grader/options.h"
#include "grader/report/results.h"
#include "grader/tests/batch.h"
#include "support/text.h"
#include "testing/checkout.h"
#include "testing/timing.h"

// A row is measured again until it has taken this long, so that the whole takes a few minutes.
enum { SECONDS_FOR_A_ROW = 5 };

// An edit moves every line, so the PTX changes too, and nothing of the file is in the cache.
static void print_row(const lab *which, const char *name, const char *text)
{
    AUTO(words_free) words nvcc = {0};
    build_add_nvcc(&nvcc, which, BACKEND_SIM);
    AUTO_FREE char *compile = words_join(&nvcc, "' '");
    AUTO_FREE char *file = text_format("labs/%s/lab%d.cu", which->name, which->number);
    AUTO_FREE char *edit = text_format(
        IN_COPY "sed -i '1i // an edit' %s && make lab%d && make grade", file, which->number);
    timed(IN_COPY "cp %s %s", scratch_file("answer.cu", text), file);
    // Watching the memory takes time from both cores, so that edit is not one of the timed ones.
    const double megabytes = watched(edit).largest_megabytes;
    double alone = INFINITY, loop = INFINITY;
    for (const double end = clock_seconds() + SECONDS_FOR_A_ROW; clock_seconds() < end;) {
        alone = fmin(
            alone, timed(IN_COPY "'%s' -Icommon/harness -c %s -o alone.o", compile, file).seconds);
        loop = fmin(loop, timed("%s", edit).seconds);
    }
    json_t *report = json_get(scratch_folder(), "my labs/build/report/results.json");
    const json_t *scored =
        json_array_get(json_object_get(report, "labs"), which - all_labs()->items);
    cr_expect(status_is(scored, STATUS_GRADED), "lab %d, %s: not graded", which->number, name);
    printf("%3d %9.0f %9.0f %7.2f %9.0f %7.0f  %s\n", which->number, 1000 * alone, 1000 * loop,
           loop / alone, megabytes, real_at(scored, "score"), name);
    fflush(stdout);
    json_decref(report);
}

// The sample that is too slow in the latest exercise, which is where a student is slowest.
static const sample_answer *too_slow(const sample_answers *all, const lab *which)
{
    AUTO(words_free) words functions = lab_functions(which);
    for (size_t i = functions.count; i-- > 0;) {
        LIST_EACH (each, all) {
            const expectation *loss = first_loss(each);
            if (loss && loss->check == CHECK_EFFICIENT && is_ordinary(each) &&
                text_equal(loss->exercise, functions.items[i]))
                return each;
        }
    }
    return NULL;
}

static const sample_answer *sample_named(const sample_answers *all, const char *name)
{
    LIST_EACH (each, all)
        if (text_equal(each->name, name)) return each;
    return NULL;
}

static void print_slow_row(const lab *which)
{
    const sample_answers all = sample_answers_of(which);
    const sample_answer *slow = too_slow(&all, which), *plain = sample_named(&all, "plain");
    if (!plain) plain = sample_named(&all, "recipe");
    if (plain && slow) {
        AUTO_FREE char *text = batch_mixed(plain, slow);
        AUTO_FREE char *name = text_format("%s + %s", plain->name, slow->name);
        print_row(which, name, text);
    } else if (plain || slow) {
        print_row(which, (plain ? plain : slow)->name, (plain ? plain : slow)->text);
    }
}

Test(bench, loop)
{
    const lab *only = options()->lab;
    copy_checkout();
    unsetenv("CACHE_FOLDER"), unsetenv("LAB"), unsetenv("FROM");
    timed(IN_COPY "for answer in solutions/*/lab*.cu; do cp $answer labs/${answer#solutions/}; "
                  "done && make grade build/lib/libharness_sim.a "
                  "$(ls labs/*/harness.c | sed 's,.*,build/obj/&,; s,c$,o,')");
    printf("The edit loop on %u cores: the quickest edit\n"
           "lab   nvcc ms   loop ms   ratio   peak MB   score  answer\n",
           usable_cores());
    LIST_EACH (each, all_labs()) {
        if (only && each != only) continue;
        AUTO(source_close) source solution = source_open(each, "solutions");
        print_row(each, "solution", solution.text);
        print_slow_row(each);
    }
}
