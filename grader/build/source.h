/**
 * @file source.h
 * @brief Finds and reads a labN.cu, however its editor saved it. Nothing else is taken from a
 * submission, and the file itself is never written to.
 */
#ifndef GRADER_SOURCE_H
#define GRADER_SOURCE_H

#include <stdbool.h>

#include "grader/build/lab.h"

typedef struct {
    const lab *lab;
    char *path;     /**< As the user spelled it, for messages. */
    char *shown;    /**< The path made printable, as reports spell it. */
    char *recorded; /**< As the compiler is told, and so as findings spell it. */
    char *text;     /**< With no byte-order mark and with \\n line ends; NULL with a problem. */
    char *hash;     /**< The SHA-256 of the file as it was saved; NULL if it cannot be read. */
    char *problem;  /**< Why there is no text. */
    bool absent;
} source;

/**
 * @param from NULL for the student's own file; a file of any name; or a folder that holds
 * labN.cu, NN-name/labN.cu or labs/NN-name/labN.cu.
 */
source source_open(const lab *which, const char *from);
void source_close(source *file);

/** @brief A copy of @p text that spells the file's name as the user does. */
char *source_respell(const source *file, const char *text);

/** @brief Whether the skeleton's `TODO(function)` is still in the file. */
bool source_has_todo(const source *file, const char *function);

/** @brief A name for a cache entry that depends on @p text and on each of @p more. */
char *hash_of_words(const char *text, const words *more);

bool is_folder(const char *path);

#endif
