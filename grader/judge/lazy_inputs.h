/**
 * @file lazy_inputs.h
 * @brief Inputs for calls that are too large to make whole.
 */
#ifndef GRADER_LAZY_INPUTS_H
#define GRADER_LAZY_INPUTS_H

#include "spec/exercise.h"
#include "warpsim/warpsim.h"

typedef enum { AT_LAST, AT_BODY_END, AT_FIRST, INPUT_ENDS } input_end;

/**
 * @brief If the call's inputs are plain lists of `n` numbers, makes them zeros but for the first,
 * the last and one near the last. Its pattern becomes MOSTLY_ZERO. Any other call stays as it is.
 * @param peak The one of these that is greatest.
 */
void keep_only_ends(lab_call *call, input_end peak);

/** @brief Makes such zeros of every input that may hold any values, whatever the call. */
void empty_inputs(lab_call *call);

/** @brief What an array holds on entry, to free(). Zeros between ends take no memory. */
void *argument_make(const lab_call *call, const argument *array);

/** @brief Gives a placed array what it holds on entry. The call must outlive the trial. */
void argument_send_lazily(warpsim *sim, const lab_call *call, const argument *array);

typedef struct {
    const exercise *which;
    const lab_call *call;
    size_t studied; /**< Starts at 0. */
} stand_in_state;

/** @brief The exercise's stand-in, if it has one. The state must last as long as the trial. */
array_stand_in stand_in_for(stand_in_state *state);

#endif
