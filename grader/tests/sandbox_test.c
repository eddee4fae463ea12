// Confinement, tried on files and a loopback server that each test sets up. The same probes run
// without isolation too, which shows that they can succeed.
#include <arpa/inet.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/report/results.h"
#include "grader/sandbox/sandbox.h"
#include "grader/sandbox/scratch.h"
#include "grader/sandbox/walls.h"
#include "grader/tests/graded.h"
#include "grader/tests/isolation.h"
#include "support/text.h"

// Runs a bash script as the compiler is run, and returns what it printed.
static char *confined(const char *script)
{
    char *folder = scratch_create();
    const sandbox_job job = {.folder = folder,
                             .output = capture_open(),
                             .cpu_seconds = 10,
                             .memory_gigabytes = 1,
                             .may_fork = true};
    words command = words_of("bash -c");
    words_add(&command, "%s", script);
    sandbox_finish(sandbox_start(&job, &command), 60);
    words_free(&command);
    scratch_destroy(folder);
    return capture_read(job.output, 0, 10000);
}

static int listen_on_loopback(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(bind(server, (struct sockaddr *)&address, size) == 0 && listen(server, 4) == 0 &&
              getsockname(server, (struct sockaddr *)&address, &size) == 0);
    return ntohs(address.sin_port);
}

// Each probe that gets through prints its name in capitals. File modes stop none of them.
static char *probes(void)
{
    const char *folder = scratch_folder();
    chmod(scratch_file("secret", "text"), 0666);
    chmod(folder, 0777);
    setenv("SEED", "987654", 1);
    const int port = listen_on_loopback();
    return text_format("echo x >own && echo OWN; cat %s/secret && echo READ;"
                       "ls %s && echo LIST; echo x >%s/new && echo WRITE;"
                       "echo x >/dev/tcp/127.0.0.1/%d && echo TCP;"
                       "echo x >/dev/udp/127.0.0.1/%d && echo UDP;"
                       "env | grep -q 987654 && echo ENVIRONMENT;"
                       "grep -qa . /proc/%d/cmdline && echo PROCESSES;"
                       "kill -0 %d && echo SIGNAL; true",
                       folder, folder, folder, port, port, getpid(), getpid());
}

static void assert_closed(const char *isolation)
{
    use_isolation(isolation);
    const char *const closed[] = {"READ", "LIST",        "WRITE",     "TCP",
                                  "UDP",  "ENVIRONMENT", "PROCESSES", "SIGNAL"};
    char *script = probes(), *inside = confined(script);
    assert_contains(inside, "OWN");
    const shell_result outside = shell("cd $SCRATCH; %s", script);
    for (size_t i = 0; i < COUNT_OF(closed); i++) {
        assert_lacks(inside, closed[i]);
        assert_contains(outside.output, closed[i]);
    }
    free(script);
    free(inside);
}

static void assert_nothing_survives(const char *isolation)
{
    use_isolation(isolation);
    char *script =
        text_format("sleep 20.%d & setsid sleep 20.%d & sleep 0.3; jobs -r", getpid(), getpid());
    char *inside = confined(script);
    assert_contains(inside, "Running");
    const shell_result left = shell("for i in {1..50}; do grep -qsa '20[.]%d' /proc/*/cmdline || "
                                    "exit 0; sleep 0.1; done; exit 1",
                                    getpid());
    assert_status(left, 0);
    free(script);
    free(inside);
}

static void assert_solutions_are_closed(const char *isolation)
{
    use_isolation(isolation);
    const char *solution = "solutions/03-atomic-sum/lab3.cu";
    char *checkout = getcwd(NULL, 0);
    const char *const forms[] = {"#include \"%s/%s\"\n", "#include \"../../%.0s%s\"\n",
                                 "asm(\".incbin \\\"%s/%s\\\"\");\n",
                                 "#line 20 \"%s/%s\"\nnot code\n"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        char *text = text_format(forms[i], checkout, solution);
        const graded result = grade_bytes(text, strlen(text), "");
        cr_assert(status_is(result.lab, STATUS_BUILD_FAILED), "%s", result.run.output);
        cr_assert_str_eq(text_at(result.report, "isolation"), isolation);
        assert_lacks(result.run.output, "__global__");
        free(text);
    }
    free(checkout);
}

#define UNDER(isolation)                                          \
    Test(sandbox, isolation##_closes_files_network_and_processes) \
    {                                                             \
        assert_closed(#isolation);                                \
    }                                                             \
    Test(sandbox, isolation##_leaves_no_process)                  \
    {                                                             \
        assert_nothing_survives(#isolation);                      \
    }                                                             \
    Test(sandbox, isolation##_hides_solutions_from_nvcc)          \
    {                                                             \
        assert_solutions_are_closed(#isolation);                  \
    }

UNDER(bubblewrap)
UNDER(landlock)

static void assert_full_marks(const char *isolation)
{
    use_isolation(isolation);
    const graded result = grade("LAB=1 FROM=solutions/01-simple-sum/answers/managed_memory.cu");
    assert_status(result.run, 0);
    cr_assert_eq(integer_at(result.lab, "score"), 100, "%s", result.run.output);
    cr_assert_str_eq(text_at(result.report, "isolation"), isolation);
}

Test(sandbox, landlock_gives_the_same_score)
{
    assert_full_marks("landlock");
}

Test(sandbox, another_user_gives_the_same_score)
{
    assert_full_marks("user");
}

Test(sandbox, no_isolation_gives_the_same_score)
{
    assert_full_marks("none");
}

enum { KILLED = -1, NO_FILTER = 255 };

// Makes one call in a filtered process. Returns its errno, or 0 if it worked.
static int filtered_call(const sandbox_job *job, long call, long first_argument)
{
    const pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_DUMPABLE, 0);
        if (!filter_apply(job)) _exit(NO_FILTER);
        _exit(syscall(call, first_argument, (long)SOCK_STREAM, 0L, 0L, 0L) < 0 ? errno : 0);
    }
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGSYS ? KILLED : WEXITSTATUS(status);
}

Test(sandbox, the_filter_answers_by_job_and_argument)
{
    if (prctl(PR_GET_SECCOMP) < 0) skip_because("this kernel has no seccomp");
    const sandbox_job program = {0}, compiler = {.may_fork = true}, card = {.uses_card = true};
    enum { FCHMODAT2 = 452 };
    const struct {
        const sandbox_job *job;
        long call, first_argument;
        int expected;
    } rows[] = {
        {&program, SYS_getpid, 0, 0},           {&program, SYS_socket, AF_UNIX, EPERM},
        {&card, SYS_socket, AF_UNIX, 0},        {&card, SYS_socket, AF_INET, EPERM},
        {&program, SYS_prlimit64, 0, 0},        {&program, SYS_prlimit64, getpid(), EPERM},
        {&program, SYS_clone, SIGCHLD, KILLED}, {&card, SYS_clone, SIGCHLD, EPERM},
        {&program, SYS_clone3, 0, ENOSYS},      {&program, SYS_clone, CLONE_THREAD, EINVAL},
        {&program, SYS_fchmodat, -1, EPERM},    {&compiler, SYS_setsid, 0, EPERM},
        {&compiler, FCHMODAT2, -1, ENOSYS},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        cr_expect_eq(filtered_call(rows[i].job, rows[i].call, rows[i].first_argument),
                     rows[i].expected, "row %zu", i);
}

Test(sandbox, a_link_in_a_submission_is_not_followed)
{
    shell("mkdir $SCRATCH/a $SCRATCH/b && ln -s \"$PWD\"/solutions/03-*/lab3.cu $SCRATCH/a/ && "
          "ln -s \"$PWD\"/solutions $SCRATCH/b/labs");
    const char *const places[] = {"a", "a/lab3.cu", "b/"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const graded result = grade("LAB=3 FROM=$SCRATCH/%s", places[i]);
        cr_assert_eq(integer_at(result.lab, "score"), 0);
        assert_contains(result.run.output, "symbolic link");
    }
}

Test(sandbox, nothing_above_the_lab_file_is_taken)
{
    shell("cp solutions/03-atomic-sum/answers/plain.cu $SCRATCH/helper.h && mkdir $SCRATCH/in");
    const graded result =
        grade("LAB=3 FROM=%s", scratch_file("in/lab3.cu", "#include \"../helper.h\"\n"));
    cr_assert(status_is(result.lab, STATUS_BUILD_FAILED));
    assert_contains(result.run.output, "must lie beside or below labN.cu");
}

Test(sandbox, make_lab_confines_another_file)
{
    char *open_it = text_format("#include <stdio.h>\n#include \"lab.h\"\nint simple_sum(int, int) {"
                                "puts(fopen(\"%s\", \"r\") ? \"OPEN\" : \"CLOSED\"); return 0; }",
                                scratch_file("secret", "text"));
    const shell_result run = shell("chmod 755 $SCRATCH; make lab1 BACKEND=sim FROM=%s",
                                   scratch_file("lab1.cu", open_it));
    assert_status(run, 0);
    assert_contains(run.output, "CLOSED");
    free(open_it);
}
