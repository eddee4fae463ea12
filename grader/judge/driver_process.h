/**
 * @file driver_process.h
 * @brief The sandboxed process that calls a student's functions, with the simulator that serves it.
 */
#ifndef GRADER_DRIVER_PROCESS_H
#define GRADER_DRIVER_PROCESS_H

#include "grader/build/toolkit.h"
#include "grader/judge/judge.h"
#include "spec/call.h"
#include "warpsim/warpsim.h"

typedef struct driver_process driver_process;

/** @brief What became of one call. Its findings and counts stay in the simulator until the next. */
typedef struct {
    char *fault;    /**< Why it did not return properly, such as "crashed"; else NULL. */
    bool is_ours;   /**< The fault may come from this machine, or from a limit of the grader. */
    double seconds; /**< From the call until the device was idle. */
} call_outcome;

/** @param task Its executable and its file must stay in place. */
driver_process *driver_start(const judge_task *task, backend target);
void driver_stop(driver_process *running);

/**
 * @brief Makes the call, and fills in each `after`. After a fault, only stop the process.
 * @param instructions The simulator's budget for it.
 */
call_outcome driver_call(driver_process *running, const char *function, lab_call *call,
                         uint64_t instructions);

/** @brief NULL on a card. */
warpsim *driver_simulator(const driver_process *running);

/** @brief The last @p limit bytes that it printed during the last call. */
char *driver_output(const driver_process *running, size_t limit);

#endif
