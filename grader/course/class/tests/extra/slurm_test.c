// Starts a one-node Slurm of its own on loopback, grades a class as an array on it, and compares
// the grades with those of a plain run.
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "grader/course/class/tests/extra/made_up_class.h"
#include "support/text.h"

// The daemon ends when the test does.
static void start_daemon(const char *command)
{
    if (fork() != 0) return;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    execlp("bash", "bash", "-c", "eval \"exec $0\" &>>$SCRATCH/daemons.log", command, NULL);
    _exit(127);
}

static void await(const char *condition)
{
    timed("until %s; do ((SECONDS < 30)) || { cat $SCRATCH/daemons.log; exit 1; }; sleep 0.2; done",
          condition);
}

static void start_cluster(void)
{
    // In a network of its own, loopback is all that there is, and no port can clash. Slurm looks up
    // no address while 127.0.0.1 is the only one.
    if (unshare(CLONE_NEWNET) != 0) skip_because("this needs root, and a network namespace");
    timed("ip link set lo up && ip address add 127.0.0.2/8 dev lo && chmod 755 $SCRATCH && "
          "mkdir $SCRATCH/{state,spool} && sed \"s|HOST|$(hostname -s)|; s|WORK|$SCRATCH|\" "
          "grader/course/class/tests/extra/slurm.conf >$SCRATCH/slurm.conf && "
          "umask 077 && head -c 128 /dev/urandom >$SCRATCH/munge.key");
    char *configuration = text_format("%s/slurm.conf", scratch_folder());
    setenv("SLURM_CONF", configuration, 1);
    free(configuration);
    start_daemon("munged --foreground --force --key-file=$SCRATCH/munge.key "
                 "--socket=$SCRATCH/munge.socket --pid-file=$SCRATCH/munge.pid "
                 "--seed-file=$SCRATCH/munge.seed");
    await("test -S $SCRATCH/munge.socket");
    start_daemon("slurmctld -D");
    start_daemon("slurmd -D");
    await("[[ $(timeout 2 sinfo --noheader --format %t) == idle ]]");
}

Test(slurm, an_array_shares_the_class_out_and_gives_the_same_grades, .init = start_cluster)
{
    make_up_class(10);
    unsetenv("ROSTER");
    timed("mkdir \"$SCRATCH/in/nothing handed in\" && export LAB=3 SEED=5 FROM=$SCRATCH/in && "
          "make grade-class REPORT=\"$SCRATCH/as array\" SLURM=3 && "
          "make grade-class REPORT=$SCRATCH/plain && cmp $SCRATCH/{'as array',plain}/grades.csv");
    const shell_result shares = shell("sed -nE 's/^Graded ([0-9]+) of \\1$/\\1/p' "
                                      "\"$SCRATCH/as array\"/slurm/task-*.log | xargs");
    cr_assert_str_eq(shares.output, "4 3 3\n");
}
