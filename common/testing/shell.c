#include "testing/shell.h"

#include <stdio.h>
#include <sys/wait.h>

#include "support/memory.h"
#include "support/text.h"

// Each test is a process of its own, so these belong to one test.
static char folder[] = "/tmp/cuda-labs-test-XXXXXX";
static LIST(char *) kept;

static char *keep(char *text)
{
    return LIST_PUSH(&kept, text);
}

static void remove_scratch(void)
{
    folder_remove(folder);
}

const char *scratch_folder(void)
{
    if (text_ends_with(folder, "XXXXXX")) {
        cr_assert_not_null(mkdtemp(folder));
        setenv("SCRATCH", folder, 1);
        atexit(remove_scratch);
    }
    return folder;
}

const char *scratch_file(const char *name, const char *contents)
{
    const char *path = keep(text_format("%s/%s", scratch_folder(), name));
    cr_assert(file_write(path, contents, strlen(contents)), "cannot write %s", path);
    return path;
}

shell_result shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    setenv("TEST_COMMAND", keep(text_format_list(format, arguments)), 1);
    va_end(arguments);
    scratch_folder();
    // A Criterion program that inherited this would take itself for one of our workers.
    unsetenv("BXFI_MAP");

    FILE *pipe = popen("timeout -k 5 300 bash -c \"$TEST_COMMAND\" 2>&1 </dev/null", "r");
    cr_assert_not_null(pipe);
    text_stream output;
    FILE *collected = text_open(&output);
    for (int byte; (byte = getc(pipe)) != EOF;) putc(byte, collected);
    const int status = pclose(pipe);
    return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128, keep(text_close(&output))};
}

void skip_unless_mounts_work(void)
{
    if (shell("unshare -rm mount -t tmpfs none \"$SCRATCH\"").status != 0)
        skip_because("this machine does not let a test mount a disk");
}

void skip_because(const char *reason)
{
    printf("Skipped %s: %s.\n", criterion_current_test->name, reason);
    cr_skip_test("%s", reason);
}

void skip_without_card(void)
{
    if (shell("build/card/find_gpu").status != 0) skip_because("it needs a GPU");
}

void use_empty_cache(void)
{
    setenv("CACHE_FOLDER", keep(text_format("%s/cache", scratch_folder())), 1);
}
