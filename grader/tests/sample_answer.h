/**
 * @file sample_answer.h
 * @brief Reads a file in solutions/NN-name/answers/. Every one is model-written and model-labelled.
 *
 * To add a sample, add a file. Its first comment says what it shows, and then what it must get:
 *
 *     // The tile is read with no barrier after it is written.
 *     // expect: sum_tree: fail safe
 *     // expect: sum_wrong sum_fast: pass
 *     // says: shared-race
 *
 * | Line | Meaning |
 * |---|---|
 * | `expect: NAMES: pass` | These exercises pass every check. |
 * | `expect: NAMES: right` | The same, but their time may fall on either side of its budget. |
 * | `expect: NAMES: fail CHECK` | They fail that check alone, time aside. |
 * | `expect: NAMES: review` | Every check waits for a review. |
 * | `says: TEXT` | Part of the first such check's message, or the kind of its first finding. |
 * | `mentions: TEXT` | Part of that message, or of what is printed for its findings. |
 * | `warns: KIND` | The first exercise's `safe` check holds this warning. |
 * | `largest: N` | No call that is larger than this runs whole. |
 *
 * Only named exercises are judged, and one that fails `correct` fails every check. The finding or
 * the warning must name each line that ends in `// <- here`.
 */
#ifndef GRADER_TESTS_SAMPLE_ANSWER_H
#define GRADER_TESTS_SAMPLE_ANSWER_H

#include "grader/build/lab.h"
#include "grader/judge/status.h"

typedef struct {
    char *exercise;
    grade_status status;
    check_kind check; /**< The one that does not pass. */
    bool any_time;    /**< An `efficient` check that goes by time may pass or fail. */
} expectation;

/** @brief All of it lasts until the test ends. */
typedef struct {
    const lab *lab;
    char *name, *text;
    LIST(expectation) expected;
    char *says, *mentions, *warns, *largest; /**< NULL where there is no such line. */
    LIST(unsigned) marked_lines;
} sample_answer;

typedef LIST(sample_answer) sample_answers;

/** @brief All of a lab's, by name. Gives up on a comment that it cannot read. */
sample_answers sample_answers_of(const lab *which);

/** @brief The first expectation that is not a pass, or NULL for an honest answer. */
const expectation *first_loss(const sample_answer *answer);

#endif
