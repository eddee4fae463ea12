/**
 * @file element.h
 * @brief The types that a lab's arrays and scalars can have, and how to read and write each.
 */
#ifndef SPEC_ELEMENT_H
#define SPEC_ELEMENT_H

#include <stdbool.h>
#include <stddef.h>

/** @brief Every byte of an output that nothing has written; the simulator's fresh memory too. */
enum { GARBAGE_BYTE = 0x7b };

/** @brief `unsigned char`, `int`, `unsigned`, `long long` or `size_t`, `__half`, and the reals. */
typedef enum { BYTES, INTS, UNSIGNEDS, LONGS, HALVES, FLOATS, DOUBLES } element_type;

size_t element_size(element_type type);
bool is_real(element_type type);

/** @brief Element @p index of @p values. A long double holds every type exactly. */
long double element_value(element_type type, const void *values, size_t index);

/** @brief Sets element @p index. A real is rounded to the nearest, and an integer wraps around. */
void element_store(element_type type, void *values, size_t index, double value);

/** @brief The element with all of its digits. The caller frees the text. */
char *element_text(element_type type, const void *values, size_t index);

bool element_is_garbage(element_type type, const void *values, size_t index);

#endif
