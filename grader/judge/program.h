/**
 * @file program.h
 * @brief A student's program at work in the sandbox, with the simulator that serves it.
 */
#ifndef GRADER_PROGRAM_H
#define GRADER_PROGRAM_H

#include "grader/build/toolkit.h"
#include "grader/judge/trial.h"
#include "warpsim/warpsim.h"

typedef struct program program;

/** @brief What became of one call. Its findings and counts stay in the simulator until the next. */
typedef struct {
    char *fault;      /**< Why it did not return properly, such as "crashed"; else NULL. */
    bool is_machines; /**< The fault may be this machine's. */
    double seconds;   /**< From the call until the device was idle. */
} call_outcome;

/** @param executable The driver, linked with the student's object. It must stay in place. */
program *program_start(const char *executable, backend target);
void program_stop(program *running);

/**
 * @brief Makes the call, and fills in each `after`. After a fault, only stop the program.
 * @param instructions The simulator's budget for it.
 */
call_outcome program_call(program *running, const char *function, trial *call,
                          uint64_t instructions);

/** @brief NULL on a card. */
warpsim *program_simulator(const program *running);

/** @brief The last @p limit bytes that it printed during the last call. */
char *program_output(const program *running, size_t limit);

#endif
