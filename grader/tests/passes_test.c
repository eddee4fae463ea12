// nvcc's passes side by side, held against nvcc itself.
#include "grader/build/passes.h"

#include "grader/build/build.h"
#include "support/text.h"
#include "testing/shell.h"

// Each of nvcc's stages warns about it, and its kernel's name holds the name that nvcc makes up.
static const char noisy[] = "#warning from both passes\n"
                            "namespace { __global__ void mark(int *x) { int idle; *x = 1; } }\n"
                            "int run(int *x) { mark<<<1, 1>>>(x); }\n";

static words nvcc_command(void)
{
    words command = {0};
    build_add_nvcc(&command, NULL, BACKEND_SIM);
    words_split(&command, "-D_GLIBCXX_BITS_SPECFUN_H -c lab1.cu -o lab1.o");
    return command;
}

// The code, the data and the PTX.
static const char *contents_of(const char *object)
{
    const shell_result dumped = shell("cd \"$SCRATCH\" && mv %s same.o && objdump -dr same.o && "
                                      "objdump -s -j .nv_fatbin -j .rodata same.o",
                                      object);
    assert_status(dumped, 0);
    return dumped.output;
}

Test(passes, give_the_object_and_the_warnings_that_nvcc_gives)
{
    scratch_file("lab1.cu", noisy);
    const words command = nvcc_command();
    // nvcc lists its commands for another file in another folder, and the cache keeps them.
    use_empty_cache();
    assert_status(shell("cd \"$SCRATCH\" && mkdir cache other && echo '#error' >other/lab1.cu"), 0);
    AUTO_FREE char *other = text_format("%s/other", scratch_folder());
    cr_assert_null(passes_run(other, 60, &command, 0));
    assert_status(shell("grep -q cudafe \"$CACHE_FOLDER\"/nvcc-*"), 0);

    const char *ours = passes_run(scratch_folder(), 60, &command, 0);
    cr_assert_not_null(ours);
    assert_contains(ours, "\"idle\" was declared but never referenced");
    const char *our_object = contents_of("lab1.o");

    char *theirs = NULL;
    const sandbox_job job = toolkit_job(scratch_folder(), 60);
    cr_assert(succeeded(toolkit_run(&job, &command, &theirs)), "%s", theirs);
    cr_assert_str_eq(ours, theirs, "%s\nand from nvcc:\n%s", ours, theirs);
    cr_assert(strcmp(our_object, contents_of("lab1.o")) == 0);
}

Test(passes, ptx_that_does_not_assemble_is_a_failure)
{
    scratch_file("lab1.cu", "__global__ void wrong() { asm(\"no_such.u32;\"); }\n");
    const words command = nvcc_command();
    cr_assert_null(passes_run(scratch_folder(), 60, &command, 0));
    assert_contains(shell("cat \"$SCRATCH/device.log\"").output, "no_such");
}

Test(passes, an_error_in_the_devices_pass_alone_is_a_failure)
{
    scratch_file("lab1.cu", "#ifdef __CUDA_ARCH__\n#error\n#endif\nvoid run() {}\n");
    const words command = nvcc_command();
    cr_assert_null(passes_run(scratch_folder(), 60, &command, 0));
}
