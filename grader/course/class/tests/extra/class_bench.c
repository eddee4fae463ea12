// Times `make grade-class` beside nvcc alone on the same files and cores.
// STUDENTS="300 3000" gives the sizes of class.
#include <stdio.h>

#include "grader/build/build.h"
#include "grader/course/class/tests/extra/made_up_class.h"
#include "grader/options.h"

#define GRADE_CLASS "make grade-class LAB=3 FROM=$SCRATCH/in REPORT=$SCRATCH/out"

// nvcc's time grows in step with the class, so a larger class takes its time from this many files.
enum { MOST_FOR_NVCC = 300 };

static void print_row(long students, const char *compile)
{
    make_up_class(students);
    timed("rm -rf $SCRATCH/{out,cache} && make grade LAB=3 FROM=solutions REPORT=$SCRATCH/warm");
    const long compiled = MIN(students, MOST_FOR_NVCC);
    const timing peer = timed("seq 0 %ld | xargs -P %u -I{} '%s' -Ilabs/03-atomic-sum "
                              "-c $SCRATCH/in/student{}/lab3.cu -o /dev/null",
                              compiled - 1, usable_cores(), compile);
    const double alone = peer.seconds * (double)students / (double)compiled;
    const timing ours = watched(GRADE_CLASS), again = timed(GRADE_CLASS);
    printf("%8ld %8.1f %8.1f %6.2f %8.0f %10.1f", students, alone, ours.seconds,
           ours.seconds / alone, ours.largest_megabytes, again.seconds);
    if (compiled < students) printf("  (nvcc's time is scaled up from %ld files)", compiled);
    puts("");
    fflush(stdout);
    cr_assert_eq((long)timed("grep -c ,graded, $SCRATCH/out/grades.csv").printed, students);
}

Test(bench, class)
{
    words sizes = {0}, nvcc = {0};
    words_split(&sizes, option_text("STUDENTS") ? option_text("STUDENTS") : "24");
    build_add_nvcc(&nvcc, lab_named("3"), BACKEND_SIM);
    char *compile = words_join(&nvcc, "' '");
    use_empty_cache();
    unsetenv("ROSTER");
    printf("A class of lab 3 on %u cores\nstudents   nvcc s   ours s  ratio  peak MB  regrade s\n",
           usable_cores());
    LIST_EACH (size, &sizes) print_row(strtol(*size, NULL, 10), compile);
    words_free(&sizes);
    words_free(&nvcc);
    free(compile);
}
