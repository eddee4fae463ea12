/**
 * @file private.h
 * @brief Keeps the instructor's machine out of a report that goes to a student.
 */
#ifndef GRADER_PRIVATE_H
#define GRADER_PRIVATE_H

#include <jansson.h>

#include "grader/build/source.h"

/** @brief From now on the file is called `labN.cu`, even by the compiler and by `__FILE__`. */
void hide_place_of_source(source *file);
bool place_is_hidden(const source *file);

/** @brief Cuts each path in the report that starts like one of this machine's down to its last
 * part. Those are the checkout's, the compilers', the scratch folders' and the system's. */
void hide_machine_paths(json_t *report);

/** @brief The same for one text, where @p roots are absolute paths with no slash at their end. */
char *without_paths(const char *text, const words *roots);

#endif
