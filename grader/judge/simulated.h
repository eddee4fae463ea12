/**
 * @file simulated.h
 * @brief The parts of judging on the simulator that only simulated.c uses.
 */
#ifndef JUDGE_SIMULATED_H
#define JUDGE_SIMULATED_H

#include "grader/judge/cases.h"
#include "grader/judge/driver_process.h"
#include "grader/judge/judge.h"
#include "grader/judge/timed_run.h"
#include "grader/judge/verdict.h"
#include "spec/call.h"
#include "warpsim/warpsim.h"

enum {
    // A grid that is wider than this for one element makes a small case as slow as a large one.
    WIDE_GRID = 1 << 16,
    OUTPUT_KEPT = 1 << 16,
};

#define OUT_OF_INSTRUCTIONS "did not finish within its instruction budget"
#define RESEMBLANCE "There is a pattern: %s."

/** @brief The budget of a call of size @p n. */
uint64_t instructions_allowed(const exercise *which, size_t n);

// failures.c and retrial.c: a wrong answer is called again, to find the clearest way to show it.

typedef struct {
    test_case chosen;
    uint64_t serial; /**< As for case_call(). */
} numbered_case;

/** @brief Rewrites the `correct` check, which @p first has failed. Its status stays. */
void explain_failure(exercise_verdict *verdict, const exercise *which, const judge_task *task,
                     numbered_case first);

/** @brief The threads in a block of the last call's largest kernel; 0 if it launched none. */
size_t main_block_size(const warpsim *sim);

// faults.c: sorts what the simulator found in one call by what it means for a grade.

typedef struct {
    kept_findings costly;   /**< Errors and leaks, the cause first. */
    kept_findings harmless; /**< Other warnings. */
    kept_findings intended; /**< Races on the output, where a race is the exercise. */
    kept_findings lacking;  /**< What the simulator does not support. */
    bool endless;           /**< The instruction budget ran out. */
} faults;

/** @param returned False if the program stopped midway, so that what it holds is no leak. */
faults faults_of(warpsim *sim, const lab_call *call, bool must_race, bool returned);

void faults_free(faults *found);

// efficiency.c: decides the `efficient` check: holds the counts of one call against their budgets.

/** @brief Also keeps the counts and the profiles. @p call must be the last one that @p sim ran. */
void judge_efficiency(exercise_verdict *verdict, const exercise *which, warpsim *sim,
                      const lab_call *call);

// extra_size.c: a fixed grid may be so wide that no case has made it stride.

/**
 * @param n The largest size, at which the widest launch had @p threads.
 * @param earlier_threads What it had at a smaller size.
 * @return A size at which such a grid strides, or 0 if there is no call for one.
 */
size_t extra_size_for(size_t n, uint64_t threads, uint64_t earlier_threads);

// timed_work.c: a sample cannot check the timed call's result, so an answer might do less there.

/** @brief What the answer did in the calls that were checked. It starts as zeros. */
typedef struct {
    words kernels;
    double loads_per_byte; /**< For each further byte of input: the fewest, small calls aside. */
    double last_due, last_loaded; /**< In bytes. */
} checked_work;

void checked_work_note(checked_work *seen, const warpsim *sim, const lab_call *call);

typedef enum {
    SAME_WORK,
    OTHER_WORK,      /**< It may be right, but no check has seen it. */
    TOO_LITTLE_WORK, /**< No right answer does so little. If it is right, the sample missed some. */
} work_comparison;

work_comparison compare_timed_work(const checked_work *seen, const timed_run *run);

// backwards.c: the simulator runs threads in the order of their numbers, which hides an answer that
// counts on that order.

/** @brief Makes @p call in a fresh process, with the last threads first. Returns what is wrong. */
char *wrong_when_run_backwards(const exercise *which, const judge_task *task, lab_call *call,
                               uint64_t allowed);

// hidden_buffers.c: clears an answer that keeps its scratch data in managed memory.
//
// The simulator cannot see the host read such memory, so a large buffer there looks like data sent
// to the host. A second call, in which the host cannot see that buffer, tells the two apart.

/** @brief Has no fault if kernels alone answer @p chosen, within @p allowed instructions. */
call_outcome call_with_buffers_hidden(const exercise *which, const judge_task *task,
                                      test_case chosen, uint64_t allowed);

#endif
