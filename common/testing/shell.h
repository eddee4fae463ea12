/**
 * @file shell.h
 * @brief Lets a test run commands as a user would. Tests start in the checkout's root.
 */
#ifndef TESTING_SHELL_H
#define TESTING_SHELL_H

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    int status;   /**< The exit status; 124 if it ran for more than five minutes. */
    char *output; /**< stdout and stderr together; lasts until the test ends. */
} shell_result;

/** @brief Runs a bash command line, given as for printf(). */
shell_result shell(const char *format, ...) __attribute__((format(printf, 1, 2)));

/** @brief This test's own empty folder, removed when it ends. Commands see it as `$SCRATCH`. */
const char *scratch_folder(void);

/** @brief Writes a file into the scratch folder. The path lasts until the test ends. */
const char *scratch_file(const char *name, const char *contents);

/** @brief Skips the test unless `unshare -rm` lets it mount a disk of its own. */
void skip_unless_mounts_work(void);

/** @brief Skips the test, and says so: Criterion itself prints no reason. */
void skip_because(const char *reason);
void skip_without_card(void);

/** @brief Gives the test's commands a cache in which nothing is compiled or judged yet. */
void use_empty_cache(void);

#define assert_contains(text, part) \
    cr_assert(strstr((text), (part)), "expected \"%s\" in:\n%.20000s", (part), (text))
#define assert_lacks(text, part) \
    cr_assert(!strstr((text), (part)), "did not expect \"%s\" in:\n%.20000s", (part), (text))
#define assert_status(result, expected)                                                           \
    do {                                                                                          \
        const shell_result ended = (result);                                                      \
        cr_assert_eq(ended.status, (expected), "exit status %d, not %d:\n%.20000s", ended.status, \
                     (expected), ended.output);                                                   \
    } while (0)

#endif
