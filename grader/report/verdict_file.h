/**
 * @file verdict_file.h
 * @brief Verdicts as JSON: in the cache, between the grader's processes, and in results.json.
 */
#ifndef GRADER_VERDICT_FILE_H
#define GRADER_VERDICT_FILE_H

#include "grader/build/source.h"
#include "grader/judge/verdict.h"
#include "warpsim/warpsim.h"

/** @brief Writes `folder/name` in one step. */
void verdict_save(const char *folder, const char *name, const exercise_verdict *verdict);

/** @brief Reads it back, with @p file spelt as the user spells it. A file that is absent or
 * damaged gives the empty verdict. */
exercise_verdict verdict_load(const char *folder, const char *name, const source *file);

/** @brief What verdict_status() would say of it, or a review if its time could not be predicted. */
grade_status verdict_saved_status(const char *folder, const char *name);

/** @brief Writes and reads `folder/labN.json`, which has only the values of the counts. */
void counts_save(const char *folder, const lab *which, const verdict_list *verdicts);
verdict_list counts_load(const char *folder, const lab *which);

/** @brief A copy with all that a report says of a finding. Free it with finding_destroy(). */
finding *finding_as_reported(const finding *found);

/** @brief A verdict's `profiles`: those of the last call's costliest kernels. */
char *profiles_as_text(warpsim *sim);

/** @brief A predicted time's `kernels`: all those of the last call. */
char *predictions_as_text(warpsim *sim);

/** @brief One check, with its counts if it has any, as results.json has it. */
json_t *check_to_json(const exercise_verdict *verdict, const check_result *check);

/** @brief As results.json has it. */
json_t *time_to_json(const predicted_time *time);

/** @brief With all that time_from_json() needs to give the same time again. */
json_t *time_to_stored_json(const predicted_time *time);
predicted_time time_from_json(const json_t *json);

/** @brief Gives @p object the verdict's `sizes` and `kernels`, if it has any. */
void set_sizes_and_kernels(json_t *object, const exercise_verdict *verdict);

#endif
