/**
 * @file faults.h
 * @brief Sorts what the simulator found in one call by what it means for a grade.
 */
#ifndef GRADER_FAULTS_H
#define GRADER_FAULTS_H

#include "grader/judge/verdict.h"
#include "spec/call.h"
#include "warpsim/warpsim.h"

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

#endif
