// Times answers on a card, on the call whose time the grader predicts, and checks their results.
//
//     time_on_card EXERCISE LIBRARY:FUNCTION...
//
// Each LIBRARY is an answer that was built with `nvcc -shared`. It prints the microseconds of each
// on a line, or the word "wrong".
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "harness/arrays.h"
#include "harness/cuda_check.h"
#include "harness/meter.h"
#include "spec/answer.h"
#include "spec/exercise.h"
#include "support/text.h"

static void *function_in(char *place)
{
    void *library = dlopen(strsep(&place, ":"), RTLD_NOW);
    void *function = library && place ? dlsym(library, place) : NULL;
    if (function) return function;
    fprintf(stderr, "%s\n", dlerror());
    exit(EXIT_FAILURE);
}

/// A pool gives its memory back at each wait. Mapping it again would then be timed with the call.
static void keep_pooled_memory(void)
{
    cudaMemPool_t pool;
    uint64_t threshold = UINT64_MAX;
    CUDA_CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
    CUDA_CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
}

static void time_answer(const lab_call *call, const char *place)
{
    void *function = function_in(strdupa(place));
    meter timed = {0};
    do {
        arrays_reset(call);
        meter_start(&timed);
        arrays_pass_to(function, call);
    } while (meter_stop(&timed));
    arrays_download(call);
    size_t first;
    if (first_wrong_output(call, &first))
        puts("wrong");
    else
        printf("%.1f\n", 1e6 * timed.measured.seconds);
    fflush(stdout);
}

int main(int argc, char **argv)
{
    LIST_EACH (each, all_exercises()) {
        if (argc < 2 || !text_equal(each->name, argv[1])) continue;
        lab_call call = exercise_timed_call(each, 1);
        call_allocate(&call);
        each->answer(&call);
        arrays_upload(&call);
        keep_pooled_memory();
        for (int i = 2; i < argc; i++) time_answer(&call, argv[i]);
        call_free(&call);
        return EXIT_SUCCESS;
    }
    fprintf(stderr, "usage: %s EXERCISE LIBRARY:FUNCTION...\n", argv[0]);
    return EXIT_FAILURE;
}
