/**
 * @file loop.h
 * @brief What the code of a loop says: which slots count its rounds, and how it decides to end.
 */
#ifndef SAMPLE_LOOP_H
#define SAMPLE_LOOP_H

#include "warpsim/machine/threads.h"

enum { MAX_COUNTERS = 48, MAX_TERMS = 96, NO_TERM = -1 };

/** @brief A slot that each round computes from the round before, with no value from memory. */
typedef struct {
    slot place;
    bool is_choosy; /**< Data decides whether a round moves it, as with the cursors of a merge. */
} loop_counter;

/** @brief One step in working out a guard. Its inputs are earlier terms. */
typedef struct {
    const instruction *step; /**< NULL for what `place` holds at the start of the round. */
    slot place;
    int counter;     /**< Which one `place` is, or -1 if the loop leaves it alone. */
    unsigned result; /**< Which of the step's. */
    int inputs[PADDED_OPERANDS];
} loop_term;

typedef struct {
    int guard;        /**< A term. */
    bool leaves_when; /**< The guard's value. */
} loop_exit;

typedef struct {
    uint32_t head, tail; /**< The first instruction, and the branch back to it. */
    uint64_t cost;       /**< A guess at the instructions of a round. */
    uint64_t global_accesses;
    bool has_inner_loop, has_barrier;
    bool ends_by_data; /**< Some exit depends on memory. */
    /** Every exit can be worked out from the counters, and it waits for no flag or mbarrier. */
    bool can_skip;
    LIST(loop_counter) counters;
    /** Those of the exits come first. The others give the body's tests of bounds, like `i < n`. */
    LIST(loop_term) terms;
    size_t exit_terms;
    LIST(loop_exit) exits;
} loop;

/** @brief Where a branch goes back to, or its own place plus one if it closes no loop. */
static inline uint32_t loop_head_of(const program *code, uint32_t pc)
{
    const instruction *step = &code->code.items[pc];
    const bool is_branch = step->form.role == ROLE_BRANCH;
    return is_branch ? MIN(MIN(step->target, step->otherwise), pc + 1) : pc + 1;
}

static inline bool loop_holds(const loop *l, uint32_t pc)
{
    return pc >= l->head && pc <= l->tail;
}

/** @brief A comparison of order, or a `min` that holds an index inside its array. */
static inline bool tests_bound(const ptx_form *form)
{
    return (form->mode >= MODE_LT && form->mode <= MODE_GE) || form_is(form, "min");
}

/** @brief Reads the loop that the branch at @p tail closes. */
loop *loop_read(const program *code, uint32_t tail);
void loop_destroy(loop *l);

#endif
