/**
 * @file shape.h
 * @brief Turns a call's size into the shape of a matrix.
 */
#ifndef SPEC_SHAPE_H
#define SPEC_SHAPE_H

#include "spec/call.h"

/** @brief Calls up to this size cost next to nothing, so the grader makes many of them. */
enum { SMALL_SIZE = 5000 };

typedef struct {
    size_t rows, columns;
} shape;

/**
 * @brief Chooses the shape, and sets `call->n` to its number of elements.
 *
 * It is square if `n` is a square, and otherwise a little wider than high. For the grader a small
 * size becomes one side, across or down, so that each side meets every tile's edge.
 */
shape call_shape(lab_call *call);

#endif
