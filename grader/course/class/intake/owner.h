/**
 * @file owner.h
 * @brief Reads whose a file or folder is from its name at the top of a download.
 *
 *     Canvas   NAME[_LATE]_USER_ATTACHMENT_FILE    NAME[_LATE]_USER_text.html    [LATE_]anon_ID_...
 *     Moodle   NAME_PARTICIPANT_assignsubmission_PLUGIN[_][/]FILE
 *     plain    NAME/FILE    NAME.zip    NAME.cu
 *
 * Only the first part of a path is read, since a student chooses the rest.
 */
#ifndef CLASS_OWNER_H
#define CLASS_OWNER_H

#include "grader/course/class/course.h"
#include "grader/course/class/intake/walk.h"

typedef struct {
    char *name, *id; /**< The bytes as they came. */
    platform platform;
    int64_t attachment; /**< Canvas numbers all uploads in the order that they came. */
    bool late;
    bool is_folder;     /**< The first part of the path is a folder. */
    bool is_typed_text; /**< It was typed into the platform's web page, and not uploaded. */
    const char *rest;   /**< The student's own name for the entry; points into the path. */
} owner;

/**
 * @param path Below the top of the download.
 * @param canvas_folders Whether a folder may have a Canvas name, as an unpacked zip does.
 * @return False if it is nobody's, in which case there is nothing to free.
 */
bool owner_of(const char *path, entry_kind kind, const lab *which, bool canvas_folders,
              owner *found);

/** @brief Text that is equal for two entries only if they are one student's. */
char *owner_key(const owner *who);

void owner_free(owner *who);

#endif
