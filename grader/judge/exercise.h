/**
 * @file exercise.h
 * @brief All that a suite in grader/suites/ needs. Each EXERCISE() is one Criterion test.
 *
 *     static void prepare_scale(trial *call)
 *     {
 *         const argument *input = trial_array(call, "x", INPUT, FLOATS, call->n);
 *         const float *x = fill_summable(call, input, 1, 1);
 *         float *y = trial_array(call, "y", OUTPUT, FLOATS, call->n)->expected;
 *         trial_integer(call, "n", call->n);
 *         for (size_t i = 0; i < call->n; i++) y[i] = 2 * x[i];
 *     }
 *
 *     EXERCISE(12, scale, .prepare = prepare_scale, .budgets = {STREAMING_BUDGETS})
 */
#ifndef GRADER_EXERCISE_H
#define GRADER_EXERCISE_H

#include "grader/judge/measures.h"
#include "grader/judge/trial.h"
#include "grader/judge/values.h"

enum { MAX_BUDGETS = 10 };

/** @brief A size that is left 0 has the default given beside it. */
typedef struct {
    int lab;
    const char *name;
    /** Describes the call for `call->n` and `call->values`, with the CPU's answer. */
    void (*prepare)(trial *call);
    /** The size to use instead of @p n, if the contract does not allow every size. */
    size_t (*allowed_size)(size_t n);
    size_t counted_size;    /**< Where the counts are taken, whatever the seed: 2^18. */
    size_t largest_size;    /**< The seed adds up to an eighth to it: 2^20. */
    size_t full_size;       /**< On a card: 2^26. */
    pattern counted_values; /**< For the counts; RANDOM by default. */
    unsigned cost;          /**< Warp instructions allowed for each element: 150. */
    bool every_pattern; /**< One element decides: try each pattern, and the largest size twice. */
    bool must_race;     /**< The point is a race on the output, whose value is not judged. */
    budget budgets[MAX_BUDGETS];
} exercise;

#define EXERCISE(number, function, ...)                                                          \
    static const exercise function##_exercise = {.lab = number, .name = #function, __VA_ARGS__}; \
    __attribute__((constructor)) static void register_##function(void)                           \
    {                                                                                            \
        exercise_register(&function##_exercise);                                                 \
    }

typedef LIST(exercise) exercise_list;

void exercise_register(const exercise *described);

/** @brief The exercises of every suite that is linked in, with their defaults filled in. */
const exercise_list *all_exercises(void);

/** @brief NULL if the lab's suite has no such exercise. */
const exercise *exercise_find(int lab, const char *name);

/** @brief Whether any of its counts has a limit, and so can carry points. */
bool exercise_has_budgets(const exercise *which);

#endif
