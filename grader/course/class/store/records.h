/**
 * @file records.h
 * @brief What each student has handed in, over all the downloads that a run was given.
 *
 *     received/NAME/VERSION/     one version of the work, named by its hash; never removed
 *     received/NAME/record.json  written after the files that it names
 *
 * A record has these keys:
 *
 *     name, id, platform, key   who it is; the key is a hash of owner_key()
 *     work                      the version that counts: `version`, `files`, `file`, `note`, and a
 *                               `status` if no file could be chosen; `attachment`, `modified`,
 *                               `platform` and `folder` tell it from an older one
 *     late, warning             the warning is about a later download that could not be used
 *     versions                  every version so far
 *     written                   each score that the run has put into a gradebook
 *     cu, txt                   for each override, its `hash` and the `work` that it was made for
 */
#ifndef CLASS_RECORDS_H
#define CLASS_RECORDS_H

#include "grader/course/class/intake/bundle.h"

/** @brief Takes over @p record. The student's file, note and status are still to be set. */
student student_of_record(const char *folder, json_t *record);

/** @brief Everyone in the run so far, in no order. */
course records_read(const char *report, const lab *which);

/** @brief Writes the record, with the student's `late` and `written`. */
void record_save(const char *report, const student *who);

/** @brief Stores one version of a student's work, and returns the `work` that names it. */
json_t *record_keep(const char *report, const student *who, const bundle *files);

/** @brief Reads the files of one version of the student's work. */
bundle record_files(const char *report, const student *who, const json_t *work);

/** @brief Reads the files to grade, if any, and sets the student's file, note and any status. */
bundle record_open(const char *report, student *who);

/** @brief Whether a file to grade could be chosen from @p work, which may be NULL. */
bool work_has_file(const json_t *work);

bool work_is_same(const json_t *a, const json_t *b);

#endif
