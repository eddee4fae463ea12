#include "grader/course/handout/tests/leaks.h"

#include "testing/shell.h"

const char *solution_lines_in(const char *command)
{
    const shell_result found = shell(
        "export LC_ALL=C; (%s) >\"$SCRATCH/text\" || exit\n"
        "cat solutions/*/lab*.cu | tr -cd 'A-Za-z0-9\\n' | grep -E '.{24}' >\"$SCRATCH/lines\"\n"
        "find_lines() { tr -cd 'A-Za-z0-9' | grep -oFf \"$SCRATCH/lines\" | sort -u; }\n"
        "sed -E 's/<[a-z/][^<>]*>//g; s/&#?[a-z0-9]+;//g' \"$SCRATCH/text\" | find_lines | comm "
        "-23 "
        "- <(find labs docs common/harness -regex '.*[.]\\(cu\\|h\\)' -exec cat {} + | find_lines)",
        command);
    assert_status(found, 0);
    return found.output;
}
