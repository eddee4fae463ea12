#include "grader/sandbox/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <linux/capability.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "grader/options.h"
#include "grader/sandbox/scratch.h"
#include "grader/sandbox/walls.h"
#include "support/text.h"

typedef enum { BUBBLEWRAP, LANDLOCK, USER, NONE, ISOLATIONS } isolation;

static const char *const isolation_names[] = {"bubblewrap", "landlock", "user", "none"};

// Not the whole of /usr: a checkout may be in /usr/src or /usr/local.
static const char system_paths[] =
    "/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include "
    "/etc/ld.so.cache /etc/alternatives /etc/nvcc.profile";

// Debian and systemd leave these user numbers unassigned. Jobs side by side get different ones.
enum { FIRST_USER = 60706, USERS = 400, EXIT_NO_SANDBOX = 126, PROCESS_LIMIT = 64 };

enum { LOOK_MILLISECONDS = 10 };

static _Noreturn void cannot(const char *what)
{
    dprintf(STDERR_FILENO, "the sandbox cannot %s: %s\n", what, strerror(errno));
    _exit(EXIT_NO_SANDBOX);
}

static sandbox_view view_of(const sandbox_job *job)
{
    sandbox_view view = {0};
    words_split(&view.readable, system_paths);
    words_extend(&view.readable, &job->readable);
    words_split(&view.devices, "/dev/null /dev/zero /dev/urandom");
    if (!job->uses_card) return view;
    words_split(&view.readable, "/sys /usr/local/nvidia /usr/local/cuda/compat");
    AUTO(words_free) words cards = paths_like("/dev/{nvidia*,dxg}");
    words_extend(&view.devices, &cards);
    return view;
}

// Leaves stdin, the output and the sockets open, and nothing else.
static void arrange_descriptors(const sandbox_job *job)
{
    const int null = open("/dev/null", O_RDONLY);
    int wanted[SANDBOX_FIRST_SOCKET + SANDBOX_SOCKETS] = {null, job->output, job->output};
    const int count = COUNT_OF(wanted);
    for (int i = 0; i < SANDBOX_SOCKETS; i++)
        wanted[SANDBOX_FIRST_SOCKET + i] = job->sockets[i] ? job->sockets[i] : null;
    for (int i = 0; i < count; i++) wanted[i] = fcntl(wanted[i], F_DUPFD, count);
    for (int i = 0; i < count; i++) dup2(wanted[i], i);
    closefrom(count);
}

static uid_t job_user(void)
{
    return FIRST_USER + getpid() % USERS;
}

static int hand_over(const char *path, const struct stat *info, int type, struct FTW *walk)
{
    (void)info, (void)type, (void)walk;
    return lchown(path, job_user(), job_user());
}

// Not faccessat(), which answers for the real user where the kernel lacks faccessat2.
static bool is_closed(const char *path)
{
    const int file = open(path, O_RDONLY);
    if (file < 0) return errno == EACCES;
    close(file);
    return false;
}

// False if the job could not run as that user, as when the toolkit is under /root.
static bool user_reaches(const sandbox_job *job)
{
    if (seteuid(job_user()) != 0) return false;
    bool reaches = !is_closed(job->folder);
    LIST_EACH (path, &job->readable) reaches = reaches && !is_closed(*path);
    if (seteuid(0) != 0) cannot("regain its user");
    return reaches;
}

// Returns whether this process now has a user to itself.
static bool leave_root(const sandbox_job *job)
{
    if (geteuid() != 0 || nftw(job->folder, hand_over, 16, FTW_PHYS) != 0) return false;
    if (user_reaches(job) && setgroups(0, NULL) == 0 && setgid(job_user()) == 0 &&
        setuid(job_user()) == 0)
        return true;
    // Root is about to lose its privileges, and then needs to own the folder.
    if (chown(job->folder, 0, 0) != 0) cannot("take its folder back");
    return false;
}

static void drop_privileges(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct none[_LINUX_CAPABILITY_U32S_3] = {0};
    if (syscall(SYS_capset, &header, none) != 0 || prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
        cannot("drop its privileges");
}

static void add_limits(words *command, const sandbox_job *job, bool has_own_count)
{
    words_split(command, "prlimit --core=0 --nofile=256");
    // The soft limit sends SIGXCPU, which names the cause; the hard one cannot be ignored.
    words_add(command, "--cpu=%u:%u", job->cpu_seconds, job->cpu_seconds + 1);
    words_add(command, "--fsize=%d", SANDBOX_FILE_MEGABYTES << 20);
    // A card's driver reserves far more addresses than it uses memory.
    words_add(command, "--%s=%zu", job->uses_card ? "data" : "as",
              (size_t)job->memory_gigabytes << 30);
    // The kernel counts threads by user, so a shared user must leave room for its other programs.
    words_add(command, "--nproc=%d", PROCESS_LIMIT * (has_own_count ? 1 : 64));
}

static void replace_environment(const sandbox_job *job)
{
    words environment = words_of("PATH=/usr/bin:/bin LC_ALL=C");
    words_add(&environment, "TMPDIR=%s", job->folder);
    const char *const for_card[] = {"CUDA_VISIBLE_DEVICES", "LD_LIBRARY_PATH"};
    for (size_t i = 0; job->uses_card && i < COUNT_OF(for_card); i++)
        if (getenv(for_card[i])) words_add(&environment, "%s=%s", for_card[i], getenv(for_card[i]));
    words_extend(&environment, &job->environment);
    clearenv();
    LIST_EACH (setting, &environment) putenv(*setting);
}

// On a small machine, the kernel then ends the job and not the grader.
static void volunteer_when_memory_runs_out(void)
{
    const int score = open("/proc/self/oom_score_adj", O_WRONLY);
    dprintf(score, "1000");
    close(score);
}

// Isolation by namespaces: what is not mounted does not exist. Paths keep their names inside, so a
// job means the same under every isolation.
static words bubblewrap_prefix(const sandbox_job *job, const sandbox_view *view)
{
    words line = words_of("bwrap --unshare-all --die-with-parent --cap-drop ALL --seccomp %d",
                          filter_as_file(job));
    if (job->uses_card || job->may_fork) words_split(&line, "--proc /proc --remount-ro /proc");
    LIST_EACH (path, &view->readable) words_append(&line, "--ro-bind-try", *path, *path, NULL);
    LIST_EACH (path, &view->devices) words_append(&line, "--dev-bind-try", *path, *path, NULL);
    words_append(&line, "--bind", job->folder, job->folder, NULL);
    words_append(&line, "--remount-ro", "/", "--chdir", job->folder, NULL);
    return line;
}

static _Noreturn void enter(isolation kind, const sandbox_job *job, const words *command)
{
    setsid();
    arrange_descriptors(job);
    for (int number = 1; number < NSIG; number++) signal(number, SIG_DFL);
    if (chdir(job->folder) != 0) cannot("enter its folder");
    volunteer_when_memory_runs_out();
    const sandbox_view view = view_of(job);
    const bool has_own_user = kind != NONE && leave_root(job);
    if (kind == USER && !has_own_user) cannot("change to an unprivileged user");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    replace_environment(job);

    words line = {0};
    if (kind == BUBBLEWRAP) {
        line = bubblewrap_prefix(job, &view);
    } else {
        if (kind != NONE) drop_privileges();
        if (kind == LANDLOCK && !landlock_restrict(job, &view)) cannot("start Landlock");
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        if (!filter_apply(job) && kind == LANDLOCK) cannot("filter system calls");
    }
    add_limits(&line, job, has_own_user || kind == BUBBLEWRAP);
    words_extend(&line, command);
    command_exec(&line);
}

static pid_t start(isolation kind, const sandbox_job *job, const words *command)
{
    // The job's orphans become ours, so that sandbox_finish() can see them all gone.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    const pid_t process = child_start();
    if (process == 0) enter(kind, job, command);
    return process;
}

static bool starts_here(isolation kind)
{
    char *folder = scratch_create();
    const sandbox_job job = {.folder = folder,
                             .output = capture_open(),
                             .cpu_seconds = 10,
                             .memory_gigabytes = 1,
                             .may_fork = true};
    AUTO(words_free) words command = words_of("true");
    const ending end = sandbox_finish(start(kind, &job, &command), 60);
    close(job.output);
    scratch_destroy(folder);
    return succeeded(end);
}

// The choice is left in the environment, so that child processes need not try again.
static isolation chosen_isolation(void)
{
    const char *known = getenv("ISOLATION_FOUND"), *wanted = known ? known : options()->isolation;
    for (isolation kind = 0; kind < ISOLATIONS; kind++) {
        if (wanted && !text_equal(wanted, isolation_names[kind])) continue;
        if (known) return kind;
        if (!starts_here(kind)) continue;
        setenv("ISOLATION_FOUND", isolation_names[kind], 1);
        return kind;
    }
    if (!wanted) give_up("No program can be started under limits. Run `make doctor`.");
    give_up("ISOLATION=%s does not start here. The kinds are bubblewrap, landlock, user and none.",
            wanted);
}

const char *sandbox_isolation(void)
{
    return isolation_names[chosen_isolation()];
}

pid_t sandbox_start(const sandbox_job *job, const words *command)
{
    return start(chosen_isolation(), job, command);
}

static bool has_ended(pid_t process)
{
    siginfo_t info = {0};
    return waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

static bool reap(pid_t which, int *status, double *cpu_seconds)
{
    struct rusage usage;
    if (wait4(which, status, 0, &usage) < 0) return false;
    *cpu_seconds += (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
                    (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
    return true;
}

ending sandbox_finish(pid_t process, double seconds)
{
    const double deadline = clock_seconds() + seconds;
    struct pollfd end = {(int)syscall(SYS_pidfd_open, process, 0), POLLIN, 0};
    while (!has_ended(process) && clock_seconds() < deadline) poll(&end, 1, LOOK_MILLISECONDS);
    close(end.fd);
    const bool late = !has_ended(process);
    // It is not reaped yet, so its number still names its own group and no other.
    kill(-process, SIGKILL);
    kill(process, SIGKILL);
    int status = 0;
    double used = 0;
    reap(process, &status, &used);
    while (reap(-process, NULL, &used)) continue;
    if (late) return (ending){ENDED_LATE, 0, used};
    if (WIFSIGNALED(status)) return (ending){ENDED_SIGNAL, WTERMSIG(status), used};
    // Bubblewrap passes a signal on as a shell does.
    const int code = WEXITSTATUS(status);
    if (code > 128 && code < 128 + SIGRTMIN) return (ending){ENDED_SIGNAL, code - 128, used};
    return (ending){ENDED_EXIT, code, used};
}

bool sandbox_was_interrupted(const sandbox_job *job, ending end)
{
    // The hard limit on CPU time sends SIGKILL too.
    return end.how == ENDED_SIGNAL && (end.code == SIGKILL || end.code == SIGTERM) &&
           end.cpu_seconds < job->cpu_seconds;
}

// Reads the start of a file under /proc/PROCESS/task/PROCESS, whose size stat() does not know.
static bool read_about(pid_t process, const char *name, char *text, size_t size)
{
    AUTO_FREE char *path = text_format("/proc/%d/task/%d/%s", process, process, name);
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const ssize_t length = read(file, text, size - 1);
    close(file);
    text[MAX(length, 0)] = '\0';
    return length >= 0;
}

bool sandbox_is_asleep(pid_t process)
{
    char text[128];
    // Under bubblewrap, the program is the last of a chain of children.
    while (read_about(process, "children", text, sizeof text)) {
        if (*text) {
            process = (pid_t)strtol(text, NULL, 10);
            continue;
        }
        // The state follows the name, which may itself hold a bracket.
        const char *end =
            read_about(process, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
        return end && (text_starts_with(end, ") S") || text_starts_with(end, ") T"));
    }
    return false;
}
