// A seccomp filter: it closes what file rules cannot, namely the network and other processes.
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <unistd.h>

#include "grader/sandbox/walls.h"

#define REFUSE SCMP_ACT_ERRNO(EPERM)
// The C library answers this by trying an older call, whose arguments a filter can read.
#define ABSENT SCMP_ACT_ERRNO(ENOSYS)

enum {
    // Calls from this number on are newer than the lists below, so they are ABSENT.
    FIRST_UNREVIEWED_CALL = 451,
    // libseccomp takes one rule for each number. Linux adds about five calls each year.
    UNUSED_CALLS_FROM = 576,
    // libseccomp's probe for SCMP_ACT_KILL_PROCESS can fail on a kernel that does filter.
    LEVEL_WITH_KILL_PROCESS = 3,
};

static const int refused_calls[] = {
    // Leaving the process group by which the job is ended.
    SCMP_SYS(setsid), SCMP_SYS(setpgid), SCMP_SYS(unshare),
    // Reaching into other processes.
    SCMP_SYS(kill), SCMP_SYS(tkill), SCMP_SYS(rt_sigqueueinfo), SCMP_SYS(rt_tgsigqueueinfo),
    SCMP_SYS(pidfd_open), SCMP_SYS(ptrace), SCMP_SYS(process_vm_writev),
    // Changes to files that Landlock does not govern.
    SCMP_SYS(truncate), SCMP_SYS(utimensat), SCMP_SYS(utime), SCMP_SYS(utimes), SCMP_SYS(futimesat),
    SCMP_SYS(setxattr), SCMP_SYS(lsetxattr),
    // Things that outlive a process.
    SCMP_SYS(shmget), SCMP_SYS(msgget), SCMP_SYS(semget), SCMP_SYS(mq_open), SCMP_SYS(add_key),
    SCMP_SYS(keyctl),
    // A second way to make any call.
    SCMP_SYS(io_uring_setup)};

// The functions that add rules return how many of them libseccomp did not accept.
static int answer(scmp_filter_ctx filter, int call, uint32_t action)
{
    return seccomp_rule_add(filter, action, call, 0) != 0;
}

static int answer_if(scmp_filter_ctx filter, int call, struct scmp_arg_cmp test, uint32_t action)
{
    return seccomp_rule_add(filter, action, call, 1, test) != 0;
}

static int add_common_rules(scmp_filter_ctx filter, const sandbox_job *job)
{
    int failed = seccomp_attr_set(filter, SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS) != 0;
    for (int call = FIRST_UNREVIEWED_CALL; call < UNUSED_CALLS_FROM; call++)
        failed += answer(filter, call, ABSENT);
    for (size_t i = 0; i < COUNT_OF(refused_calls); i++)
        failed += answer(filter, refused_calls[i], REFUSE);
    // Process 0 is the caller itself.
    failed += answer_if(filter, SCMP_SYS(prlimit64), SCMP_A0(SCMP_CMP_NE, 0, 0), REFUSE);
    // The card's driver opens local sockets.
    if (job->uses_card)
        return failed +
               answer_if(filter, SCMP_SYS(socket), SCMP_A0(SCMP_CMP_NE, AF_UNIX, 0), REFUSE);
    return failed + answer(filter, SCMP_SYS(socket), REFUSE);
}

// A linker changes a file's mode, and a compiler starts processes. A student's code need not.
static int add_student_rules(scmp_filter_ctx filter, const sandbox_job *job)
{
    // The card's driver may try to run a helper that it can do without.
    const uint32_t on_process = job->uses_card ? REFUSE : SCMP_ACT_KILL_PROCESS;
    const struct scmp_arg_cmp not_a_thread = SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, 0);
    int failed = answer(filter, SCMP_SYS(chmod), REFUSE);
    failed += answer(filter, SCMP_SYS(fchmodat), REFUSE);
    failed += answer(filter, SCMP_SYS(fork), on_process);
    failed += answer(filter, SCMP_SYS(vfork), on_process);
    failed += answer(filter, SCMP_SYS(clone3), ABSENT);
    return failed + answer_if(filter, SCMP_SYS(clone), not_a_thread, on_process);
}

// Returns NULL unless the filter has every rule.
static scmp_filter_ctx build_filter(const sandbox_job *job)
{
    if (seccomp_api_get() < LEVEL_WITH_KILL_PROCESS) seccomp_api_set(LEVEL_WITH_KILL_PROCESS);
    scmp_filter_ctx filter = must_have(seccomp_init(SCMP_ACT_ALLOW));
    int failed = add_common_rules(filter, job);
    if (!job->may_fork) failed += add_student_rules(filter, job);
    if (failed == 0) return filter;
    seccomp_release(filter);
    return NULL;
}

int filter_as_file(const sandbox_job *job)
{
    scmp_filter_ctx filter = build_filter(job);
    const int file = capture_open();
    const bool written = filter && seccomp_export_bpf(filter, file) == 0;
    seccomp_release(filter);
    return written && lseek(file, 0, SEEK_SET) == 0 && fcntl(file, F_SETFD, 0) == 0 ? file : -1;
}

bool filter_apply(const sandbox_job *job)
{
    scmp_filter_ctx filter = build_filter(job);
    const bool applied = filter && seccomp_load(filter) == 0;
    seccomp_release(filter);
    return applied;
}
