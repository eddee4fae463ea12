#include "grader/build/build.h"

#include <string.h>
#include <unistd.h>

#include "grader/build/card.h"
#include "grader/build/diagnose.h"
#include "grader/build/early_ptxas.h"
#include "grader/build/inline_ptx.h"
#include "grader/build/passes.h"
#include "grader/sandbox/scratch.h"
#include "spec/exercise.h"
#include "support/text.h"

// CPU seconds for each stage of nvcc. A lab takes under one; Thrust's templates take ten or so.
enum { COMPILE_SECONDS = 15, TEMPLATE_LIBRARY_SECONDS = 60, MESSAGE_LIMIT = 6000 };

// What a submission may include, besides its own headers and lab.h.
static const char *const shared_headers[] = {
    "common/harness/cuda_check.h", "common/harness/ampere.cuh", "common/harness/hopper.cuh"};

void build_add_nvcc(words *command, const lab *which, backend target)
{
    words_add(command, "%s", toolkit_nvcc());
    // nvcc would follow the host compiler's dialect, and a file must build alike on every machine.
    words_split(command, "-std=c++17 -lineinfo");
    words_split(command, target == BACKEND_SIM ? "--no-compress -g -Xcompiler=-gdwarf-4" : "-O2");
    // For a target such as 90a, `-arch` would also compile for 90, which has no `wgmma`.
    const char *wanted = lab_target(which ? which->number : 0);
    if (target == BACKEND_SIM)
        words_add(command, "-gencode=arch=compute_%s,code=compute_%s", wanted, wanted);
    else if (strchr(wanted, 'a') && card_in_use()->capability == strtol(wanted, NULL, 10))
        words_add(command, "-gencode=arch=compute_%s,code=sm_%s", wanted, wanted);
    else
        words_add(command, "-arch=%s", card_in_use()->architecture);
}

static words compile_command(const lab *which, backend target)
{
    words command = {0};
    build_add_nvcc(&command, which, target);
    words_add(&command, "-Ilabs/%s", which->name);
    words_split(&command, "--expt-relaxed-constexpr -Icommon/harness");
    words_split(&command, "-include lab.h -Dmain=" LEFTOVER_MAIN " -o lab.o -c");
    words_add(&command, "labs/%s/lab%d.cu", which->name, which->number);
    return command;
}

char *build_recipe(const lab *which, backend target)
{
    AUTO(words_free) words inputs = compile_command(which, target);
    words_add(&inputs, "%s %s", toolkit_version(), toolkit_host_compiler());
    for (size_t i = 0; i < COUNT_OF(shared_headers); i++) {
        AUTO_FREE char *shared = folder_get(".", shared_headers[i]);
        words_add(&inputs, "%s", shared ? shared : "");
    }
    return hash_of_words(which->contract, &inputs);
}

// `told` is the name that the compiler is given for the file.
static char *cache_folder(const source *file, backend target, const char *told)
{
    AUTO_FREE char *recipe = build_recipe(file->lab, target), *contents = source_fingerprint(file);
    AUTO(words_free) words inputs = {0};
    words_add(&inputs, "%s %s %s", sandbox_isolation(), contents, told);
    AUTO_FREE char *key = hash_of_words(recipe, &inputs);
    return text_format("%s/%s", options()->cache, key);
}

// Under the neutral name, one text is compiled once, wherever its copies lie. But `make labN` may
// have just compiled it under its own.
static const char *name_to_tell(const source *file, backend target)
{
    AUTO_FREE char *own = cache_folder(file, target, file->recorded);
    const bool uses_own = file->needs_own_name || is_folder(own);
    return uses_own ? file->recorded : file->neutral;
}

static void put_under_name(const char *place, const char *name, const char *told, const char *text)
{
    AUTO_FREE char *marked = text_format("#line 1 \"%s\"\n%s\n", told, text);
    folder_put(place, name, marked, strlen(marked));
}

// The compiler sees a checkout that holds just the submission and our headers.
static void lay_out(const char *folder, const source *file, const char *told, const char *text)
{
    AUTO_FREE char *place = text_format("%s/labs/%s", folder, file->lab->name);
    AUTO_FREE char *name = text_format("lab%d.cu", file->lab->number);
    put_under_name(place, name, told, text);
    LIST_EACH (each, &file->headers) {
        AUTO_FREE char *header_told = header_recorded(told, each);
        put_under_name(place, each->name, header_told, each->text);
    }
    folder_put(place, "lab.h", file->lab->contract, strlen(file->lab->contract));
    for (size_t i = 0; i < COUNT_OF(shared_headers); i++)
        folder_copy_in(folder, shared_headers[i], shared_headers[i]);
}

// Whether an error that names no line is the machine's, as when a disk is full.
static bool compiles_nothing(const lab *which, const words *command)
{
    char *folder = scratch_create();
    AUTO_FREE char *log = NULL;
    AUTO(toolkit_done) sandbox_job job = toolkit_job(folder, COMPILE_SECONDS);
    lay_out(folder, &(source){.lab = which}, "empty.cu", "");
    const bool works = succeeded(toolkit_run(&job, command, &log));
    scratch_destroy(folder);
    return !works;
}

void build_set_message(build *made, const char *log)
{
    AUTO_FREE char *spelled = source_respell(made->file, log);
    AUTO_FREE char *shown =
        text_format("%.*s%s", MESSAGE_LIMIT, spelled,
                    strlen(spelled) > MESSAGE_LIMIT ? "\n(the rest is not shown)\n" : "");
    text_replace(&made->message, made->status == BUILD_FAILED
                                     ? explain_build_error(made->file, shown)
                                     : text_copy(shown));
}

static bool put(const char *folder, const char *name, const void *bytes, size_t size)
{
    AUTO_FREE char *path = text_format("%s/%s", folder, name);
    return file_write(path, bytes, size);
}

// symbols.txt comes last, and marks the entry as whole.
static bool keep_object(const build *made, const sandbox_job *job, const char *warnings)
{
    // Told the format, nm loads no plugins.
    AUTO(words_free) words command = words_of("nm --target=elf64-little -C --print-size lab.o");
    AUTO_FREE char *symbols = NULL, *object = text_format("%s/lab.o", job->folder);
    size_t size = 0;
    AUTO_FREE char *bytes = file_read(object, SIZE_MAX, &size);
    return bytes && succeeded(toolkit_run(job, &command, &symbols)) &&
           put(made->cache, "lab.o", bytes, size) &&
           put(made->cache, "warnings.txt", warnings, strlen(warnings)) &&
           put(made->cache, "symbols.txt", symbols, strlen(symbols));
}

static bool uses_template_library(const source *file)
{
    return source_mentions(file, "thrust/") || source_mentions(file, "cub/") ||
           source_mentions(file, "<cuda/");
}

// cuda_runtime.h takes in <utility> for one name, which is here an error to call. Any later
// #include gets the real header.
static const char lean_utility[] =
    "#ifdef LEAN_UTILITY\n"
    "#include_next <utility>\n"
    "#else\n"
    "#define LEAN_UTILITY\n"
    "#include <initializer_list>\n"
    "namespace std { template <class> void forward(...) = delete; }\n"
    "#endif\n";

// A third of nvcc's time goes on <utility>, and on the Bessel functions and the like in <cmath>.
// They and all that they include are in namespace std, so a file that cannot reach it gives the
// same code without them. Returns the warnings, or NULL if nvcc must be asked in the usual way.
static char *compile_quickly(const sandbox_job *job, build *made, const words *command)
{
    const source *file = made->file;
    // Two passes over such headers would take nearly a gigabyte together.
    if (uses_template_library(file)) return NULL;
    AUTO(words_free) words quick = {0};
    words_extend(&quick, command);
    if (!source_has_word(file, "std") && !source_has_word(file, "cudaLaunchKernelEx")) {
        folder_put(job->folder, "lean/utility", lean_utility, strlen(lean_utility));
        words_split(&quick, "-D_GLIBCXX_BITS_SPECFUN_H -isystem lean");
    }
    if (made->target == BACKEND_GPU || made->is_for_debugger || usable_cores() == 1)
        return passes_run(job->folder, job->cpu_seconds, &quick, 0);
    AUTO_FREE char *fatbin = text_format("%s/lab%d.fatbin", job->folder, file->lab->number);
    const int device_done = ptxas_start_early(fatbin, &made->early_ptxas);
    char *warnings = passes_run(job->folder, job->cpu_seconds, &quick, device_done);
    close(device_done);
    return warnings;
}

// `[] __device__ () {}` needs a flag that nearly doubles nvcc's time, so only such a file gets it.
static ending run_nvcc(const sandbox_job *job, words *command, char **log)
{
    const ending end = toolkit_run(job, command, log);
    if (succeeded(end) || !log_wants_extended_lambdas(*log)) return end;
    free(*log);
    words_add(command, "--extended-lambda");
    return toolkit_run(job, command, log);
}

// Returns whose fault a failure is, and in `log` what to tell the student.
static build_status compile(build *made, const char *told, char **log)
{
    char *folder = scratch_create();
    AUTO(toolkit_done)
    sandbox_job job = toolkit_job(
        folder, uses_template_library(made->file) ? TEMPLATE_LIBRARY_SECONDS : COMPILE_SECONDS);
    AUTO(words_free) words command = compile_command(made->file->lab, made->target);
    if (made->is_for_debugger) words_add(&command, "-G");
    lay_out(folder, made->file, told, made->file->text);
    *log = compile_quickly(&job, made, &command);
    const ending end = *log ? (ending){.how = ENDED_EXIT} : run_nvcc(&job, &command, log);

    build_status status = BUILD_MACHINE_FAILED;
    char *why = succeeded(end) ? NULL : log_limit_reached(*log, job.cpu_seconds);
    if (succeeded(end) && keep_object(made, &job, *log))
        status = BUILD_DONE;
    else if (!why && end.how == ENDED_EXIT && !succeeded(end) && !log_blames_machine(*log) &&
             (log_has_error_in(*log, told) || !compiles_nothing(made->file->lab, &command)))
        status = BUILD_FAILED;
    else if (!why)
        why = text_format("nvcc could not finish on this machine (isolation: %s). Check that the "
                          "disk has room, and run `make doctor`.\n%s",
                          sandbox_isolation(), *log);
    if (status == BUILD_FAILED) inline_ptx_place_errors(&job, &command, told, log);
    if (why) text_replace(log, why);
    scratch_destroy(folder);
    return status;
}

// Another grader may judge the same error differently, so each one keeps its own.
static char *name_of_errors(void)
{
    AUTO_FREE char *version = folder_get(BUILD_FOLDER, "grader-version.txt");
    return text_format("errors-%.16s.txt", version ? version : "");
}

static build compile_or_recall(const source *file, backend target, bool is_for_debugger)
{
    build made = {file, target, BUILD_FAILED, .is_for_debugger = is_for_debugger};
    if (file->problem) {
        made.message = text_format("%s\n", file->problem);
        return made;
    }
    const char *told = name_to_tell(file, target);
    made.cache = cache_folder(file, target, told);
    if (is_for_debugger) text_replace(&made.cache, text_format("%s-debug", made.cache));
    // When graders run side by side, one compiles the reference and the rest wait for it.
    const int lock = folder_lock(made.cache, "compile.lock");
    AUTO_FREE char *errors = name_of_errors(), *log = NULL;
    if ((made.symbols = folder_get(made.cache, "symbols.txt"))) {
        made.status = BUILD_DONE;
        log = folder_get(made.cache, "warnings.txt");
    } else if (!(log = folder_get(made.cache, errors))) {
        made.status = compile(&made, told, &log);
        if (made.status == BUILD_FAILED) put(made.cache, errors, log, strlen(log));
        made.symbols = folder_get(made.cache, "symbols.txt");
    }
    close(lock);
    build_set_message(&made, log ? log : "");
    return made;
}

build build_compile(const source *file, backend target)
{
    return compile_or_recall(file, target, false);
}

build build_compile_for_debugger(const source *file)
{
    return compile_or_recall(file, BACKEND_SIM, true);
}

void build_free(build *made)
{
    if (made->early_ptxas) child_status(made->early_ptxas);
    free(made->message);
    free(made->cache);
    free(made->symbols);
}
