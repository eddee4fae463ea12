#include "warpsim/tests/simulate.h"

#include "support/digest.h"
#include "support/text.h"

// Names a program's place in the cache by all that goes into it, the headers beside it included.
static char *place_in_cache(const char *flags, const char *source)
{
    const shell_result inputs =
        shell("file='%s' && echo %s $SAMPLE_FLAGS $PWD $file && shopt -s nullglob && cksum $file "
              "${file%%/*}/*.{h,cuh} common/harness/cuda_check.h "
              "common/warpsim/{card.h,cli/compile.c} " BUILD_FOLDER
              "/{toolkit.txt,lib/libwarpsim_runtime.a,lib/warpsim_toolkit.c}",
              source, flags);
    assert_status(inputs, 0);
    char *key = sha256_hex(inputs.output, strlen(inputs.output));
    char *path = text_format(BUILD_FOLDER "/cache/programs/%s", key);
    free(key);
    return path;
}

static shell_result compile_and_run(const char *options, const char *flags, const char *source,
                                    const char *arguments)
{
    char *cached = place_in_cache(flags, source);
    const bool is_cached = shell("cp %s \"$SCRATCH/program\"", cached).status == 0;
    const shell_result run =
        is_cached
            ? shell(WARPSIM " %s --report \"$SCRATCH/first.json\" --run \"$SCRATCH/program\" %s",
                    options, arguments)
            : shell(WARPSIM " %s --report \"$SCRATCH/first.json\" -o \"$SCRATCH/program\" -w %s "
                            "$SAMPLE_FLAGS '%s' %s",
                    options, flags, source, arguments);
    if (!is_cached) shell("install -D \"$SCRATCH/program\" %s.$$ && mv %s{.$$,}", cached, cached);
    free(cached);
    return run;
}

static simulation run_twice(const char *options, const char *flags, const char *source,
                            const char *arguments)
{
    const shell_result first = compile_and_run(options, flags, source, arguments);
    const shell_result second = shell(
        SANITIZED "warpsim %s --report \"$SCRATCH/second.json\" --run \"$SCRATCH/program\" %s",
        options, arguments);
    cr_assert_str_eq(first.output, second.output, "%s:\n%.9000s\nand then:\n%.9000s", source,
                     first.output, second.output);
    assert_status(second, first.status);
    const shell_result report =
        shell("cd \"$SCRATCH\" && cmp first.json second.json && cat first.json");
    assert_status(report, 0);

    static json_t *parsed;
    json_decref(parsed);
    parsed = json_loads(report.output, 0, NULL);
    cr_assert_eq(json_integer_value(json_object_get(parsed, "format")), 1);
    return (simulation){first, json_object_get(parsed, "findings"),
                        json_object_get(parsed, "kernels")};
}

simulation simulate(const char *flags, const char *source, const char *arguments)
{
    return run_twice("", flags, source, arguments);
}

simulation simulate_text(const char *options, const char *text)
{
    // A program holds its source's path, so that must be the same in each run of the tests.
    char *key = sha256_hex(text, strlen(text));
    char *path = text_format(BUILD_FOLDER "/cache/texts/%s/program.cu", key);
    assert_status(shell("mkdir -p " BUILD_FOLDER "/cache/texts/%s", key), 0);
    cr_assert(file_write(path, text, strlen(text)));
    const simulation result = run_twice(options, "-include stdio.h", path, "");
    free(key);
    free(path);
    return result;
}

const char *member_text(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "(nothing)";
}
