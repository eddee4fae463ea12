/**
 * @file exercise.h
 * @brief One function of a lab, as its spec.c describes it.
 */
#ifndef SPEC_EXERCISE_H
#define SPEC_EXERCISE_H

#include "spec/budget.h"
#include "spec/call.h"
#include "support/memory.h"

enum { MAX_BUDGETS = 10 };

/** @brief The value of a field that an exercise leaves out. */
enum {
    /** Enough blocks that a tail or a last pass does not decide a ratio. */
    USUAL_COUNTED_SIZE = 1 << 18,
    /** More than 1024 blocks of 1024 threads cover, and about a second on the simulator. */
    USUAL_LARGEST_SIZE = 1 << 20,
    /** Several times any card's L2 cache, and a few GB of its memory at most. */
    USUAL_FULL_SIZE = 1 << 26,
    /** Larger than the L2 cache, and long enough that a launch is a small part of the time. */
    USUAL_TIMED_SIZE = 1 << 24,
    /** Far above what a slow honest answer takes, so that only an endless loop runs out. */
    USUAL_COST = 150,
};

typedef struct {
    int lab;
    const char *lab_title;
    const char *name;
    /** Lists the arguments for `call->n`, with the add_ functions of call.h. */
    void (*arguments)(lab_call *call);
    /** Works out on the CPU what the outputs must hold. They start as zeros. */
    void (*answer)(lab_call *call);
    /** The size to use instead of @p n, if the contract does not allow every size. */
    size_t (*allowed_size)(size_t n);
    size_t counted_size; /**< Where the counts are taken, whatever the seed. */
    size_t largest_size; /**< On the simulator. The seed adds up to an eighth to it. */
    size_t full_size;    /**< On a card. */
    size_t timed_size;   /**< Where the time is predicted. The seed takes a little off. */
    /** The most time that earns all the points, over the reference's; 0 if time earns none. */
    double time_budget;
    pattern counted_values; /**< For the counts; RANDOM by default. */
    unsigned cost;          /**< Warp instructions allowed for each element. */
    /** For arrays that a sampled launch writes in part, if the time depends on their values. */
    const struct stand_in_rule *stand_in;
    const char *target;   /**< The compute capability, as in "80" or "90a": see card.h. */
    bool every_pattern;   /**< One element decides: try each pattern, and the largest size twice. */
    bool keeps_order;     /**< Elements keep their order: also run one call's threads backwards. */
    bool must_race;       /**< The point is a race on the output, whose value is not judged. */
    bool counts_elements; /**< Its kernels store only counts, which equal values make large. */
    /** If not RANDOM, no sample can follow it, so its largest size runs whole with this pattern. */
    pattern whole_run_values;
    budget budgets[MAX_BUDGETS];
} exercise;

typedef LIST(exercise) exercise_list;

/** @brief What EXERCISE() calls before main(). */
void exercise_register(const exercise *described);

/** @brief The exercises of every spec that is linked in. A lab's are in the order of its spec. */
const exercise_list *all_exercises(void);

/** @brief NULL if the lab has no such exercise. */
const exercise *exercise_find(int lab, const char *name);

/** @brief Its limit on a count, or SHOWN_ONLY if it has none. */
double exercise_limit(const exercise *which, measure_kind measured);

/** @brief Whether any of its counts has a limit, and so can carry points. */
bool exercise_limits_counts(const exercise *which);

/** @brief The largest size that its contract covers: a little past `full_size`, to be ragged. */
size_t exercise_contract_size(const exercise *which);

/** @brief What a lab's file is compiled for: the highest target of its exercises, or the default
 * if there is no such lab. */
const char *lab_target(int lab);

/**
 * @brief Whether a card of this compute capability, as in 86, can run the lab.
 *
 * Any card will do if the spec names no target. A target such as "80" needs that one or a later
 * one, and "90a" needs exactly that one.
 */
bool lab_runs_on(int lab, int capability);

/** @brief A call with its arguments listed, and no array made. Release it with call_free(). */
lab_call exercise_describe(const exercise *which, call_purpose purpose, size_t n, pattern values,
                           uint64_t seed);

/** @brief The call whose time is predicted, described in that way. Its size is not round. */
lab_call exercise_timed_call(const exercise *which, uint64_t seed);

/** @brief A call with its inputs and its answer. */
lab_call exercise_prepare(const exercise *which, call_purpose purpose, size_t n, pattern values,
                          uint64_t seed);

#endif
