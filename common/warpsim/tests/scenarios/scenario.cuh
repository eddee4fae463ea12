// Many small kernels in one program, so that nvcc runs once. The argument names the one to run.
// Each case gives the first finding that it must draw, or "clean". All are model-labelled.
#ifndef SCENARIO_CUH
#define SCENARIO_CUH

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    void (*run)(int *words);
    const char *severity, *words_of_message;
} scenario;

template <auto kernel, int blocks, int threads> void launch(int *words)
{
    kernel<<<blocks, threads>>>(words);
}

/** With no argument, lists the cases. Each gets 4096 ints of device memory, all zero. */
template <size_t count> int run_scenario(const scenario (&all)[count], const char *wanted)
{
    for (const scenario &each : all) {
        if (!wanted) printf("%s\t%s\t%s\n", each.name, each.severity, each.words_of_message);
        if (!wanted || strcmp(each.name, wanted) != 0) continue;
        int *words;
        cudaMalloc(&words, 4096 * sizeof *words);
        cudaMemset(words, 0, 4096 * sizeof *words);
        cudaDeviceSynchronize();
        each.run(words);
        return cudaFree(words) == cudaSuccess && puts("RAN") > 0 ? 0 : 1;
    }
    return wanted != NULL;
}

#endif
