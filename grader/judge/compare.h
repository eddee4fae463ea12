/**
 * @file compare.h
 * @brief Holds what a call left behind against what it should have.
 */
#ifndef GRADER_COMPARE_H
#define GRADER_COMPARE_H

#include "spec/call.h"

/** @brief The first changed input or wrong output, expected against actual; NULL if none. */
char *compare_outputs(const lab_call *call);

/** @brief The first changed input alone. */
char *compare_inputs(const lab_call *call);

/** @brief The name of an output or the result that is wholly right, or NULL. */
const char *some_right_output(const lab_call *call);

#endif
