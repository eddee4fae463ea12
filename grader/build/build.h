/**
 * @file build.h
 * @brief Compiles and links a student's file in the sandbox.
 *
 * Objects and compile errors are kept in the cache by the hash of all that went into them, so
 * `make lab3` and `make grade` share one run of nvcc. A failure that is not the student's is not
 * kept.
 */
#ifndef GRADER_BUILD_H
#define GRADER_BUILD_H

#include "grader/build/source.h"
#include "grader/build/toolkit.h"

typedef enum {
    BUILD_DONE,
    BUILD_FAILED,
    BUILD_MACHINE_FAILED, /**< Not the student's fault: a fault of the machine, or one of our
                             limits. */
} build_status;

typedef struct {
    const source *file;
    backend target;
    build_status status;
    char *message; /**< Why it failed, or else the compiler's warnings; never NULL. */
    char *cache;   /**< The folder of the object, where what follows from it may be kept too. */
    char *symbols; /**< What the object defines, for diagnose.h. */
    bool is_for_debugger;
    pid_t early_ptxas; /**< build_free() waits for this process, if it is not 0. */
} build;

/** @brief Adds nvcc and the flags that choose the dialect and the card. @p which may be NULL. */
void build_add_nvcc(words *command, const lab *which, backend target);

/** @brief The hash of all that goes into an object, apart from the student's file. */
char *build_recipe(const lab *which, backend target);

build build_compile(const source *file, backend target);

/** @brief For the simulator, with `-G`: nothing is optimised, and variables keep their names. */
build build_compile_for_debugger(const source *file);

/**
 * @brief Links the object with @p inputs and the back end's runtime, as `folder/program`.
 * @return False, with the status and the message changed, if that fails.
 */
bool build_link(build *made, const words *inputs, const char *folder);

/** @brief Makes a tool's output the build's message, with the file named as the user names it. */
void build_set_message(build *made, const char *log);

void build_free(build *made);

#endif
