#include "grader/build/build.h"

#include <string.h>
#include <unistd.h>

#include "grader/build/diagnose.h"
#include "grader/build/tool_log.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

// CPU seconds for each stage of nvcc. A lab takes under one; Thrust's templates take ten or so.
enum { COMPILE_SECONDS = 15, TEMPLATE_LIBRARY_SECONDS = 60, MESSAGE_LIMIT = 6000 };

static const char shared_header[] = "common/harness/cuda_check.h";

static words compile_command(const lab *which, backend target)
{
    words command = {0};
    words_add(&command, "%s", toolkit_nvcc());
    words_split(&command,
                required_setting(target == BACKEND_SIM ? "SIM_NVCC_FLAGS" : "GPU_NVCC_FLAGS"));
    words_add(&command, "-Ilabs/%s", which->name);
    words_split(&command, "--expt-relaxed-constexpr -Icommon/harness");
    words_split(&command, "-include lab.h -Dmain=" LEFTOVER_MAIN " -o lab.o -c");
    words_add(&command, "labs/%s/lab%d.cu", which->name, which->number);
    return command;
}

char *build_recipe(const lab *which, backend target)
{
    char *header = folder_get(".", shared_header);
    words inputs = compile_command(which, target);
    words_add(&inputs, "%s %s %s", toolkit_version(), toolkit_host_compiler(),
              header ? header : "");
    char *recipe = hash_of_words(which->contract, &inputs);
    words_free(&inputs);
    free(header);
    return recipe;
}

static char *cache_folder(const source *file, backend target)
{
    words inputs = {0};
    words_add(&inputs, "%s %s %s", sandbox_isolation(), file->hash, file->recorded);
    char *recipe = build_recipe(file->lab, target), *key = hash_of_words(recipe, &inputs);
    char *folder = text_format("%s/cache/%s", required_setting("BUILD"), key);
    words_free(&inputs);
    free(recipe);
    free(key);
    return folder;
}

// The compiler sees a checkout that holds just the file and the two headers that it may include.
static void lay_out(const char *folder, const source *file, const char *text)
{
    char *place = text_format("%s/labs/%s", folder, file->lab->name);
    char *name = text_format("lab%d.cu", file->lab->number);
    char *marked = text_format("#line 1 \"%s\"\n%s\n", file->recorded, text);
    folder_put(place, name, marked, strlen(marked));
    folder_put(place, "lab.h", file->lab->contract, strlen(file->lab->contract));
    folder_copy_in(folder, shared_header, shared_header);
    free(place);
    free(name);
    free(marked);
}

// Whether an error that names no line is the machine's, as when a disk is full.
static bool compiles_nothing(const sandbox_job *job, const source *file, const words *command)
{
    lay_out(job->folder, file, "");
    char *log = NULL;
    const bool works = succeeded(toolkit_run(job, command, &log));
    free(log);
    return !works;
}

static void set_message(build *made, const char *log)
{
    char *spelled = source_respell(made->file, log);
    char *shown = text_format("%.*s%s", MESSAGE_LIMIT, spelled,
                              strlen(spelled) > MESSAGE_LIMIT ? "\n(the rest is not shown)\n" : "");
    free(made->message);
    made->message =
        made->status == BUILD_FAILED ? explain_build_error(made->file, shown) : text_copy(shown);
    free(spelled);
    free(shown);
}

static bool keep_object(const build *made, const sandbox_job *job)
{
    words command = {0};
    words_split(&command, "nm -C --extern-only lab.o");
    char *symbols = NULL, *object = text_format("%s/lab.o", job->folder);
    const bool listed = succeeded(toolkit_run(job, &command, &symbols));
    if (listed) {
        folder_copy_in(made->cache, "lab.o", object);
        folder_put(made->cache, "symbols.txt", symbols, strlen(symbols));
    }
    words_free(&command);
    free(symbols);
    free(object);
    return listed;
}

static unsigned seconds_for(const source *file)
{
    const char *text = file->text;
    const bool is_heavy = strstr(text, "thrust/") || strstr(text, "cub/") || strstr(text, "<cuda/");
    return is_heavy ? TEMPLATE_LIBRARY_SECONDS : COMPILE_SECONDS;
}

// Some flags wait to be asked for, by the error that the file gives without them.
static ending run_nvcc(const sandbox_job *job, words *command, backend target, char **log)
{
    for (;;) {
        const ending end = toolkit_run(job, command, log);
        if (succeeded(end) || !log_add_wanted_flag(*log, target, command)) return end;
        free(*log);
    }
}

// Fills the cache's folder; log.txt comes last, and marks it complete. A fault of the machine is
// returned instead, and not kept.
static char *compile_into_cache(const build *made, words *command)
{
    char *folder = scratch_create(), *log = NULL;
    sandbox_job job = toolkit_job(folder, seconds_for(made->file));
    lay_out(folder, made->file, made->file->text);
    const ending end = run_nvcc(&job, command, made->target, &log);
    char *limit = succeeded(end) ? NULL : log_limit_reached(log, job.cpu_seconds);

    bool machine_failed = end.how == ENDED_LATE || sandbox_was_interrupted(&job, end);
    if (succeeded(end))
        machine_failed = !keep_object(made, &job);
    else if (!machine_failed && !limit)
        machine_failed = log_blames_machine(log) || (!log_has_error_in(log, made->file->recorded) &&
                                                     compiles_nothing(&job, made->file, command));

    const char *kept = limit ? limit : log;
    if (!machine_failed) folder_put(made->cache, "log.txt", kept, strlen(kept));
    char *fault = !machine_failed ? NULL
                                  : text_format("nvcc could not finish on this machine (isolation: "
                                                "%s). Run `make doctor`.\n%s",
                                                sandbox_isolation(), log);
    toolkit_done(&job);
    scratch_destroy(folder);
    free(limit);
    free(log);
    return fault;
}

build build_compile(const source *file, backend target)
{
    build made = {.file = file, .target = target, .status = BUILD_FAILED};
    if (file->problem) {
        made.message = text_format("%s\n", file->problem);
        return made;
    }
    words command = compile_command(file->lab, target);
    made.cache = cache_folder(file, target);
    // When graders run side by side, one compiles the reference and the rest wait for it.
    const int lock = folder_lock(made.cache, "compile.lock");
    char *log = folder_get(made.cache, "log.txt");
    char *fault = log ? NULL : compile_into_cache(&made, &command);
    close(lock);
    if (!log && !fault) log = folder_get(made.cache, "log.txt");
    made.symbols = folder_get(made.cache, "symbols.txt");
    made.status = !log ? BUILD_MACHINE_FAILED : made.symbols ? BUILD_DONE : BUILD_FAILED;
    set_message(&made, log ? log : fault ? fault : "The cache was removed during the build.\n");
    words_free(&command);
    free(log);
    free(fault);
    return made;
}

// The linker cannot see the checkout, so each of our objects and archives is copied in for it.
static void add_link_inputs(words *command, const words *inputs, const char *folder)
{
    LIST_EACH (input, inputs) {
        if (!text_ends_with(*input, ".o") && !text_ends_with(*input, ".a")) {
            words_add(command, "%s", *input);
            continue;
        }
        words_add(command, "%zu-%s", command->count, basename(*input));
        folder_copy_in(folder, LIST_LAST(command), *input);
    }
}

// What the file lacks, or may not call, then costs only the exercises that reach it.
static void add_stand_ins(words *inputs, const build *made)
{
    words functions = lab_functions(made->file->lab), blas = cublas_calls(made->symbols);
    LIST_EACH (name, &functions)
        if (!defines_function(made->symbols, *name))
            words_add(inputs, "-Wl,--defsym=%s=function_is_missing", *name);
    LIST_EACH (name, &blas) words_add(inputs, "-Wl,--defsym=%s=cublas_is_refused", *name);
    words_free(&functions);
    words_free(&blas);
}

static void add_library_paths(words *command)
{
    words folders = {0};
    toolkit_add_host_libraries(&folders);
    LIST_EACH (folder, &folders) words_add(command, "-Wl,-rpath,%s", *folder);
    words_free(&folders);
}

bool build_link(build *made, const words *inputs, const char *folder)
{
    words all = {0}, command = {0};
    words_add(&all, "%s/lab.o", made->cache);
    words_extend(&all, inputs);
    add_stand_ins(&all, made);
    if (made->target == BACKEND_GPU) words_add(&all, "-L%s", required_setting("GPU_LIBRARIES"));
    words_split(
        &all, required_setting(made->target == BACKEND_SIM ? "SIM_LINK_FLAGS" : "GPU_LINK_FLAGS"));
    char *workshop = scratch_create(), *log = NULL;
    words_split(&command, "gcc -fno-use-linker-plugin -o program");
    add_library_paths(&command);
    add_link_inputs(&command, &all, workshop);

    sandbox_job job = toolkit_job(workshop, COMPILE_SECONDS);
    const bool linked = succeeded(toolkit_run(&job, &command, &log));
    if (linked) {
        char *program = text_format("%s/program", workshop);
        folder_copy_in(folder, "program", program);
        free(program);
    } else {
        made->status = log_blames_link_input(log) ? BUILD_FAILED : BUILD_MACHINE_FAILED;
        set_message(made, log);
    }
    toolkit_done(&job);
    scratch_destroy(workshop);
    words_free(&all);
    words_free(&command);
    free(log);
    return linked;
}

void build_free(build *made)
{
    free(made->message);
    free(made->cache);
    free(made->symbols);
}
