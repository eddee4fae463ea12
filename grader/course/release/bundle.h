/**
 * @file bundle.h
 * @brief Files in memory that become one archive.
 */
#ifndef RELEASE_BUNDLE_H
#define RELEASE_BUNDLE_H

#include <stdbool.h>
#include <time.h>

#include "support/memory.h"

typedef struct {
    char *name, *bytes;
    size_t size;
    bool is_program;
    time_t modified;
} bundled_file;

typedef LIST(bundled_file) bundle;

/** @brief Adds a copy of the file @p from under @p name. Gives up if it cannot be read. */
void bundle_add_file(bundle *files, const char *name, const char *from);

/** @brief Adds a file that holds @p text, which now belongs to the bundle. */
void bundle_add_text(bundle *files, const char *name, char *text);

/** @brief The files' hashes in the order of their names, as `sha256sum` prints them. */
char *bundle_hashes(bundle *files);

/** @brief Moves every file into @p folder. */
void bundle_move_into(bundle *files, const char *folder);

/** @brief Writes a .zip or a .tar.gz in one step. */
void bundle_write(const bundle *files, const char *path);

void bundle_free(bundle *files);

#endif
