/**
 * @file leaks.h
 * @brief Looks for the solutions' code in what is given to students.
 */
#ifndef HANDOUT_TESTS_LEAKS_H
#define HANDOUT_TESTS_LEAKS_H

/**
 * @brief The lines of solutions that are in what a shell command prints, whatever its spacing or
 * markup. Only their letters and digits are given. The result lasts until the test ends.
 *
 * Short lines prove nothing, and nor do those that skeletons, contracts or examples have too.
 */
const char *solution_lines_in(const char *command);

#endif
