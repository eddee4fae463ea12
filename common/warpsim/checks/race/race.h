/**
 * @file race.h
 * @brief Finds races in shared and global memory by watching a kernel run.
 *
 * Two accesses race when different threads touch the same byte, at least one writes, they are not
 * both atomic, and no synchronization orders them. The order in which the simulator happened to
 * run them plays no part. It judges the paths that this input took, not every path.
 */
#ifndef CHECKS_RACE_H
#define CHECKS_RACE_H

#include "warpsim/checks/describe.h"

typedef struct race_checker race_checker;

/** @param log Gets one finding for each pair of source lines; must outlive the checker. */
race_checker *race_attach(finding_log *log, machine *m);

/**
 * @brief The same for small grids only, and in global memory only for the program's small arrays.
 * That is where the blocks' results are combined, and it costs little even in a large call.
 */
race_checker *race_attach_to_small_steps(finding_log *log, machine *m);

/** @brief Frees the checker, after the machine. */
void race_destroy(race_checker *checker);

#endif
