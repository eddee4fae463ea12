/**
 * @file toolkit.h
 * @brief Runs the compiler and the linker in the sandbox.
 */
#ifndef GRADER_TOOLKIT_H
#define GRADER_TOOLKIT_H

#include "grader/sandbox/sandbox.h"
#include "warpsim/server/assembler.h"

typedef enum { BACKEND_SIM, BACKEND_GPU } backend;

/** @brief What common/make/toolkit.sh found, by the name that it has there, such as "root". */
const char *toolkit_fact(const char *key);

const char *toolkit_version(void);
const char *toolkit_nvcc(void);
const char *toolkit_library_folder(void);
const char *toolkit_host_compiler(void);

/** @brief Where a host compiler outside /usr keeps the C++ library that its programs need. */
void toolkit_add_host_libraries(words *folders);

/** @brief Lets a job load what a linked submission needs: those libraries, and libffi. */
void toolkit_open_libraries(sandbox_job *job);

/** @brief The folder of the grader's libffi, if that is not one of the system's; else NULL. */
char *toolkit_own_ffi_folder(void);

/** @brief A job that may read the toolkit and the host's compiler. Free it with toolkit_done(). */
sandbox_job toolkit_job(const char *folder, unsigned cpu_seconds);
void toolkit_done(sandbox_job *job);

/** @brief Runs one tool to its end. @p log gets the start of what it printed. */
ending toolkit_run(const sandbox_job *job, const words *command, char **log);

/** @brief ptxas in the sandbox, for a simulator that judges a submission. */
assembler toolkit_assembler(void);

#endif
