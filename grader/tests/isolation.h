/**
 * @file isolation.h
 * @brief Lets a test ask for one kind of isolation.
 */
#ifndef GRADER_TESTS_ISOLATION_H
#define GRADER_TESTS_ISOLATION_H

/**
 * @brief Sets `ISOLATION` for the rest of the test, or skips it if the machine lacks that kind.
 *
 * The machine is asked without the sandbox's own code, so a broken sandbox fails and never skips.
 * A kind that the variable `REQUIRED_ISOLATION` names fails the test instead of skipping it.
 */
void use_isolation(const char *kind);

#endif
