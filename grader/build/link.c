#include <string.h>

#include "grader/build/build.h"
#include "grader/build/diagnose.h"
#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "spec/invoke.h"
#include "support/text.h"

enum { LINK_SECONDS = 15 };

// A `__device__` array has a twin in the host's program. With more than this, the program cannot
// even start within the gigabyte that the grader gives it, and that would look like its own crash.
enum { STATIC_MEGABYTES = 768 };

static bool is_file(const char *input)
{
    return input[0] != '-';
}

// The linker sees neither the checkout nor LIBRARY_PATH, so each file is copied in for it.
static void add_link_inputs(words *command, const words *inputs, const char *folder)
{
    LIST_EACH (input, inputs) {
        if (!is_file(*input)) {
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
    AUTO(words_free) words functions = lab_functions(made->file->lab);
    AUTO(words_free) words blas = cublas_calls(made->symbols);
    LIST_EACH (name, &functions)
        if (!defines_function(made->symbols, *name))
            words_add(inputs, "-Wl,--defsym=%s=function_is_missing", *name);
    LIST_EACH (name, &blas) words_add(inputs, "-Wl,--defsym=%s=cublas_is_refused", *name);
}

static void add_library_paths(words *command)
{
    AUTO(words_free) words folders = {0};
    toolkit_add_host_libraries(&folders);
    AUTO_FREE char *of_ffi = toolkit_own_ffi_folder();
    if (of_ffi) words_add(&folders, "%s", of_ffi);
    LIST_EACH (folder, &folders) words_add(command, "-Wl,-rpath,%s", *folder);
}

static void add_runtime(words *inputs, backend target)
{
    if (target == BACKEND_GPU) words_add(inputs, "-L%s", toolkit_library_folder());
    words_split(inputs, target == BACKEND_GPU ? "-lcudart_static -lpthread -lrt"
                                              : "-no-pie " BUILD_FOLDER
                                                "/lib/libwarpsim_runtime.a");
    words_add(inputs, "%s", invoke_library());
    words_split(inputs, "-rdynamic -ldl -lm");
}

static bool fits_in_memory(build *made)
{
    const double megabytes = bytes_of_variables(made->symbols) / (1 << 20);
    if (made->target == BACKEND_GPU || megabytes <= STATIC_MEGABYTES) return true;
    AUTO_FREE char *message =
        text_format("The file's global and static variables take %.0f MB, and the "
                    "grader has room for %d MB. Use smaller arrays.\n",
                    megabytes, STATIC_MEGABYTES);
    made->status = BUILD_MACHINE_FAILED;
    build_set_message(made, message);
    return false;
}

// Most of the linker's time goes on the C++ library's symbols, and most files need only its core.
static bool run_linker(const sandbox_job *job, const build *made, words *command, char **log)
{
    const bool may_suffice = !strstr(made->symbols, "std::");
    words_add(command, may_suffice ? "-lsupc++" : "-lstdc++");
    const bool linked = succeeded(toolkit_run(job, command, log));
    if (linked || !may_suffice) return linked;
    free(*log);
    text_replace(&LIST_LAST(command), text_copy("-lstdc++"));
    return succeeded(toolkit_run(job, command, log));
}

bool build_link(build *made, const words *inputs, const char *folder)
{
    if (!fits_in_memory(made)) return false;
    AUTO(words_free) words all = {0}, command = {0};
    words_add(&all, "%s/lab.o", made->cache);
    words_extend(&all, inputs);
    add_stand_ins(&all, made);
    add_runtime(&all, made->target);
    char *workshop = scratch_create();
    AUTO_FREE char *log = NULL;
    words_split(&command, "gcc -fno-use-linker-plugin -o program");
    add_library_paths(&command);
    add_link_inputs(&command, &all, workshop);

    AUTO(toolkit_done) sandbox_job job = toolkit_job(workshop, LINK_SECONDS);
    const bool linked = run_linker(&job, made, &command, &log);
    if (linked) {
        AUTO_FREE char *program = text_format("%s/program", workshop);
        folder_copy_in(folder, "program", program);
    } else {
        made->status = log_blames_link_input(log) ? BUILD_FAILED : BUILD_MACHINE_FAILED;
        build_set_message(made, log);
    }
    scratch_destroy(workshop);
    return linked;
}
