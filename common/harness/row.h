/**
 * @file row.h
 * @brief Tries one exercise on one input, which gives a row of the harness's table.
 */
#ifndef HARNESS_ROW_H
#define HARNESS_ROW_H

#include "harness/meter.h"
#include "spec/exercise.h"

typedef enum {
    ROW_STOPPED,   /**< The exercise's process did not get to the end. */
    ROW_NO_RESULT, /**< The outputs were left as they came, as a skeleton leaves them. */
    ROW_WRONG,
    ROW_FAULTY, /**< The answer is right, but the simulator found an error on the way. */
    ROW_RIGHT,
    ROW_ON_SHOW, /**< Meant to be wrong, and not judged here. */
} row_status;

typedef struct {
    const exercise *which;
    row_status status;
    char text[120]; /**< The result, in a few words. */
    measurement cost;
    size_t bytes; /**< The least that the call has to read and write; 0 if it takes no array. */
} table_row;

/** @brief Lets a lab say in its own words how a finished call went. */
typedef void reword_function(table_row *row, lab_call *call);

/** @brief Makes @p call, whose inputs and answer are ready, and checks what it leaves. */
table_row try_exercise(const exercise *which, lab_call *call, reword_function *reword);

/** @brief Sets a row's text, as printf() would write it. */
void row_say(table_row *row, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
