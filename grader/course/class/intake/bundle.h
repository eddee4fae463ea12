/**
 * @file bundle.h
 * @brief The lab's file and the student's own headers that it includes, laid out for the compiler.
 *
 * The compiler's sandbox gets what lies beside and below the lab's file. So each header is put
 * where its `#include` looks for it, even if Canvas renamed it or it came from another folder. One
 * that lies above, as in `../util.cuh`, goes into `up/`, and that `#include` is changed to match.
 */
#ifndef CLASS_BUNDLE_H
#define CLASS_BUNDLE_H

#include "grader/course/class/course.h"
#include "grader/course/class/intake/hand_in.h"

typedef struct {
    char *name;         /**< A relative path with no `..` in it. */
    const char *origin; /**< Its path in the submission; NULL once it has been stored. */
    char *bytes;        /**< With a zero byte after the last. */
    size_t size;
} bundled_file;

/** @brief The first is labN.cu. */
typedef LIST(bundled_file) bundle;

/** @brief Follows the includes of @p chosen. Notes a header that cannot be taken. */
bundle bundle_gather(const hand_in *work, const candidate *chosen, student *who);

/** @brief A short hash of the names and the contents; empty if there are no files. */
char *bundle_version(const bundle *files);

void bundle_free(bundle *files);

#endif
