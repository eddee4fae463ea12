// Ends a run of the tests with their count, and fails it if no test passed.
#include <criterion/criterion.h>
#include <criterion/hooks.h>
#include <criterion/options.h>
#include <stdio.h>
#include <unistd.h>

static size_t passed, failed, skipped;

static void print_count(void)
{
    printf("%zu passed, %zu failed, %zu skipped\n", passed, failed, skipped);
    fflush(NULL);
    // Criterion itself reports success when it found no test at all.
    if (passed == 0) _exit(EXIT_FAILURE);
}

ReportHook(POST_ALL)(struct criterion_global_stats *stats)
{
    passed = stats->tests_passed;
    failed = stats->tests_failed;
    // Criterion counts the tests that a filter left out as skipped.
    skipped = criterion_options.pattern ? 0 : stats->tests_skipped;
    atexit(print_count); // After Criterion's own last line.
}
