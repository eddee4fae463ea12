/**
 * @file hidden_buffers.h
 * @brief Clears an answer that keeps its scratch data in managed memory.
 *
 * The simulator cannot see the host read such memory, so a large buffer there looks like data sent
 * to the host. A second call, in which the host cannot see that buffer, tells the two apart.
 */
#ifndef GRADER_HIDDEN_BUFFERS_H
#define GRADER_HIDDEN_BUFFERS_H

#include "grader/judge/cases.h"
#include "grader/judge/driver_process.h"
#include "grader/judge/judge.h"

/** @brief Has no fault if kernels alone answer @p chosen, within @p allowed instructions. */
call_outcome call_with_buffers_hidden(const exercise *which, const judge_task *task,
                                      test_case chosen, uint64_t allowed);

#endif
