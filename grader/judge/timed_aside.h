/**
 * @file timed_aside.h
 * @brief Samples the timed call in another process, while this one tries the large sizes.
 *
 * The sample has a fresh program and a fresh simulator, so its result does not depend on when or
 * where it runs. With one core, or if the other process fails, it runs when its result is wanted.
 */
#ifndef GRADER_TIMED_ASIDE_H
#define GRADER_TIMED_ASIDE_H

#include "grader/judge/simulated.h"

typedef struct {
    const exercise *which;
    const judge_task *task;
    const checked_work *checked;
    pid_t process; /**< 0 if there is none. */
    int result;    /**< The file that it writes. */
} timed_aside;

typedef struct {
    predicted_time time;
    work_comparison work;
} timed_outcome;

/** @param checked It must not change any more. */
timed_aside timed_aside_start(const exercise *which, const judge_task *task,
                              const checked_work *checked);

/** @brief Call one of these two, once. */
timed_outcome timed_aside_finish(const timed_aside *started);
void timed_aside_drop(const timed_aside *started);

#endif
