#include "grader/judge/status.h"

#include <strings.h>

static const char *const statuses[STATUS_COUNT] = {
    [STATUS_UNDECIDED] = "",
    [STATUS_PASS] = "pass",
    [STATUS_FAIL] = "fail",
    [STATUS_TODO] = "todo",
    [STATUS_REVIEW] = "review",
    [STATUS_GRADED] = "graded",
    [STATUS_NOT_STARTED] = "not-started",
    [STATUS_BUILD_FAILED] = "build-failed",
};

static const char *const checks[CHECK_KINDS] = {"correct", "safe", "efficient", "gpu-speed"};

static const char *const visibilities[VISIBILITIES] = {"visible", "hidden", "after_due_date",
                                                       "after_published"};

static unsigned place_of(const char *word, const char *const *names, unsigned count)
{
    unsigned place = 0;
    while (place < count && strcasecmp(word, names[place]) != 0) place++;
    return place;
}

const char *status_name(grade_status status)
{
    return statuses[status];
}

const char *check_name(check_kind kind)
{
    return checks[kind];
}

const char *visibility_name(check_visibility visibility)
{
    return visibilities[visibility];
}

grade_status status_named(const char *word)
{
    return place_of(word, statuses, STATUS_COUNT);
}

check_kind check_named(const char *word)
{
    return place_of(word, checks, CHECK_KINDS);
}

check_visibility visibility_named(const char *word)
{
    return place_of(word, visibilities, VISIBILITIES);
}
