// The updater, really killed and really refused its writes at each step, on two small releases.
#include <stdbool.h>

#include "testing/shell.h"

#define IN_SCRATCH "cd \"$SCRATCH\" && "
#define UPDATE "make -s -C copy update FROM=../2.tgz"

// `make state` works only if the Makefile and what it includes come from one release.
static const char make_releases[] =
    "set -e; updater=$PWD/grader/course/release/update.sh; cd \"$SCRATCH\"\n"
    "for n in 1 2; do\n"
    "  mkdir -p $n/cuda-labs/{rules$n,labs/01-a} && cd $n/cuda-labs && cp \"$updater\" .\n"
    "  printf 'include rules%s/x.mk\\nupdate: ; @./update.sh \"$$FROM\" .\\n' $n >Makefile\n"
    "  echo \"state: ; @cat code\" >rules$n/x.mk\n"
    "  for file in code README.md labs/01-a/lab1.cu; do echo $n >$file; done\n"
    "  ((n == 1)) || { mkdir labs/02-b && seq 2000 >labs/02-b/lab2.cu; }\n"
    "  find . -type f | xargs sha256sum >../hashes && mv ../hashes .release\n"
    "  cd .. && tar czf ../$n.tgz cuda-labs && cd ..\n"
    "done\n"
    "cp -r 1/cuda-labs before && cp -r 2/cuda-labs after\n"
    "echo work | tee {before,after}/labs/01-a/lab1.cu >before/README.md\n"
    "echo work >after/README.md.yours\n";

// Stands in for each program that the updater changes the disk with, and stops the STEP-th call.
static const char saboteur[] =
    "#!/bin/sh\n"
    "echo >>\"$SCRATCH/calls\"\n"
    "calls=$(wc -l <\"$SCRATCH/calls\")\n"
    "[ \"$calls\" != \"$STEP\" ] || { : >\"$SCRATCH/stopped\"; eval \"$STOP\"; }\n"
    "PATH=${PATH#*:} exec \"${0##*/}\" \"$@\"\n";

static void set_up(void)
{
    assert_status(shell("%s", make_releases), 0);
    scratch_file("saboteur", saboteur);
    assert_status(shell(IN_SCRATCH "chmod +x saboteur && mkdir bin && for program in tar cp mv rm "
                                   "mkdir rmdir tee; do ln -s ../saboteur bin/$program; done"),
                  0);
}

TestSuite(update, .init = set_up);

// Returns false once the command has fewer steps than that.
static bool stop_at(int step, const char *how, const char *start, const char *command)
{
    return shell(IN_SCRATCH "rm -rf copy calls stopped && %s && "
                            "STEP=%d STOP='%s' PATH=$PWD/bin:$PATH setsid -w %s; test -e stopped",
                 start, step, how, command)
               .status == 0;
}

static void assert_survives_each_stop(const char *how)
{
    int step = 1;
    for (; stop_at(step, how, "cp -r before copy", UPDATE); step++) {
        // Any make command finds one whole release or the other.
        assert_status(shell(IN_SCRATCH "case $(make -s -C copy state | tail -n 1) in "
                                       "1) diff -r -x .update before copy ;; "
                                       "2) diff -r -x .update -x rules1 after copy ;; "
                                       "*) echo step %d; false ;; esac",
                            step),
                      0);
        assert_status(shell(IN_SCRATCH UPDATE " && diff -r -x rules1 after copy"), 0);
    }
    cr_assert_gt(step, 15);
    assert_status(shell(IN_SCRATCH "diff -r after copy"), 0);
}

Test(update, a_kill_at_any_step_breaks_no_later_command)
{
    assert_survives_each_stop("kill -9 0");
}

Test(update, a_failure_at_any_step_breaks_no_later_command)
{
    assert_survives_each_stop("exit 1");
}

// This is what `make release TO=` does.
Test(update, a_rerun_fills_a_new_folder_after_a_kill)
{
    const char *command = "before/update.sh 2.tgz copy";
    int step = 1;
    for (; stop_at(step, "kill -9 0", "mkdir copy", command); step++)
        assert_status(shell(IN_SCRATCH "%s && diff -r 2/cuda-labs copy", command), 0);
    cr_assert_gt(step, 15);
}

// The disk gets one more block each time, until the update fits.
Test(update, a_full_disk_changes_nothing)
{
    skip_unless_mounts_work();
    scratch_file("fill.sh", "mkdir disk && mount -t tmpfs none disk && cp -r before disk/copy && "
                            "cp 2.tgz disk && cd disk || exit\n"
                            "for ((size = $(du -sk . | cut -f 1); size < 999; size += 4)); do\n"
                            "  mount -o remount,size=${size}k . || exit\n"
                            "  " UPDATE " && break\n"
                            "  diff -r ../before copy || exit\n"
                            "done\n"
                            "diff -r ../after copy\n");
    const shell_result run = shell(IN_SCRATCH "LC_ALL=C unshare -rm bash fill.sh");
    assert_status(run, 0);
    assert_contains(run.output, "No space left");
}

Test(update, a_skeleton_that_was_cut_short_is_repaired)
{
    const char *const cuts[] = {"0", "4096"};
    for (size_t i = 0; i < 2; i++)
        assert_status(shell(IN_SCRATCH "rm -rf copy && cp -r after copy && : >copy/code && "
                                       "truncate -s %s copy/labs/02-b/lab2.cu && " UPDATE
                                       " && diff -r after copy",
                            cuts[i]),
                      0);
    // A student who deleted the last lines has made an edit.
    assert_status(shell(IN_SCRATCH "seq 1990 | tee mine >copy/labs/02-b/lab2.cu && " UPDATE
                                   " && cmp mine copy/labs/02-b/lab2.cu"),
                  0);
}

Test(update, work_done_after_a_kill_is_kept)
{
    int step = 1;
    while (stop_at(step, "kill -9 0", "cp -r before copy", UPDATE) &&
           shell(IN_SCRATCH "test -e copy/GNUmakefile").status != 0)
        step++;
    assert_status(shell(IN_SCRATCH "test -e copy/GNUmakefile && mkdir copy/labs/02-b && "
                                   "echo mine | tee mine copy/code >copy/labs/02-b/lab2.cu && "
                                   "make -C copy state && cmp mine copy/code.yours && "
                                   "cmp mine copy/labs/02-b/lab2.cu"),
                  0);
}

Test(update, a_wrong_archive_changes_nothing)
{
    const char *const cases[][2] = {
        {"head -c 900 2.tgz >bad.tgz", "not a whole release"},
        {"tar czf bad.tgz bin", "not a whole release"},
        {"echo >>2/cuda-labs/code && tar czf bad.tgz -C 2 cuda-labs", "not a whole release"},
        {"cp 1.tgz bad.tgz", "lacks labs/02-b/lab2.cu"},
        {"rm bad.tgz", "There is no file"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        const shell_result run = shell(IN_SCRATCH "rm -rf copy && cp -r after copy && %s && "
                                                  "make -C copy update FROM=../bad.tgz",
                                       cases[i][0]);
        assert_status(run, 2);
        assert_contains(run.output, cases[i][1]);
        assert_status(shell(IN_SCRATCH "diff -r after copy"), 0);
    }
}
