/**
 * @file status.h
 * @brief The words of a verdict. They become text only here, when a file is read or written.
 */
#ifndef GRADER_STATUS_H
#define GRADER_STATUS_H

typedef enum {
    STATUS_UNDECIDED, /**< No case has settled the check yet. A report never says this. */
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_TODO,   /**< The exercise has not been started. */
    STATUS_REVIEW, /**< The grader could not judge the check, or some check of the lab. */
    // The rest are only for a whole lab.
    STATUS_GRADED,
    STATUS_NOT_STARTED,
    STATUS_BUILD_FAILED,
    STATUS_COUNT,
} grade_status;

typedef enum {
    CHECK_CORRECT,
    CHECK_SAFE,
    CHECK_EFFICIENT,
    CHECK_SPEED, /**< Needs a card. It exists only if the rubric asks for it. */
    CHECK_KINDS,
    SIMULATED_CHECKS = CHECK_SPEED, /**< How many of them the simulator decides. */
} check_kind;

/** @brief When a student may see a check. */
typedef enum {
    SHOWN_AT_ONCE,
    SHOWN_NEVER,
    SHOWN_AFTER_DUE_DATE,
    SHOWN_AFTER_PUBLISHING,
    VISIBILITIES,
} check_visibility;

/** @brief The spelling in rubrics and reports. Visibilities are spelt as Gradescope spells them. */
const char *status_name(grade_status status);
const char *check_name(check_kind kind);
const char *visibility_name(check_visibility visibility);

/** @brief The reverse, in any letter case. An unknown word gives STATUS_COUNT, CHECK_KINDS or
 * VISIBILITIES. */
grade_status status_named(const char *word);
check_kind check_named(const char *word);
check_visibility visibility_named(const char *word);

#endif
