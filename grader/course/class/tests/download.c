#include "grader/course/class/tests/download.h"

void hand_in(const char *commands)
{
    assert_status(
        shell("set -e; right=$PWD/solutions/01-simple-sum/answers/plain.cu; mkdir -p "
              "\"$SCRATCH/in\"; "
              "cd \"$SCRATCH/in\"; put() { for each; do install -D -m 644 /dev/null \"./$each\"; "
              "done; }; "
              "answer() { put \"$1\"; sed \"${2:-}\" \"$right\" >\"./$1\"; }; %s",
              commands),
        0);
}

shell_result grade_class(const char *from, const char *arguments)
{
    return shell("LAB=1 FROM=\"%s%s\" REPORT=\"$SCRATCH/out\" %s build/bin/grade grade-class",
                 from ? "$SCRATCH/" : "", from ? from : "", arguments);
}

const char *class_file(const char *name)
{
    return shell("cat \"$SCRATCH/out/%s\" 2>/dev/null", name).output;
}
