#include "grader/judge/driver_process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "grader/build/toolkit.h"
#include "grader/driver/protocol.h"
#include "grader/judge/channel.h"
#include "grader/judge/lazy_inputs.h"
#include "grader/sandbox/scratch.h"
#include "support/text.h"

enum {
    // An honest answer's host code takes a fraction of a second for all its cases.
    SIM_CPU_SECONDS = 4,
    // On a card, waiting for a kernel counts as CPU time, and the arrays have their full size.
    CARD_CPU_SECONDS = 90,
    // Each is many times the host memory that the largest case needs.
    SIM_HOST_GIGABYTES = 1,
    UNCHECKED_HOST_GIGABYTES = 2,
    CARD_HOST_GIGABYTES = 16,
    // With the checkers' own memory, this keeps the grader within Gradescope's smallest container.
    DEVICE_BYTES = 256 << 20,
    // An unchecked device takes memory only where it is touched.
    UNCHECKED_DEVICE_GIGABYTES = 8,
    // About a tenth of a second.
    SAMPLE_INSTRUCTIONS = 2500000,
    // Long enough for a process on a busy machine to finish a request, or to end.
    SECONDS_TO_EXIT = 20,
    // Enough for the message of an assertion or of CUDA_CHECK.
    LAST_WORDS_BYTES = 600,
};

struct driver_process {
    channel link;
    sandbox_job job;
    char *folder;
    bool has_greeted, is_unchecked, ended_itself;
    call_listener listener;
    stand_in_state stand_in;
    uint64_t addresses[MAX_ARGUMENTS]; // The last call's arrays, kept for their footprints.
    size_t sizes[MAX_ARGUMENTS];
};

// Returns our end. A program that stops halfway through a request cannot block us for long.
static int connect_to(int *theirs)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        give_up("cannot make a socket: %s", strerror(errno));
    const struct timeval patience = {.tv_sec = SECONDS_TO_EXIT};
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(ends[0], SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    *theirs = ends[1];
    return ends[0];
}

// The simulator has its checkers if @p unchecked_bytes, the size of its device otherwise, is 0.
static driver_process *start(const judge_task *task, backend target, uint64_t unchecked_bytes)
{
    _Static_assert(DRIVER_SOCKET == SANDBOX_FIRST_SOCKET + 1, "the driver's is the second socket");
    driver_process *running = NEW(driver_process);
    const bool on_card = target == BACKEND_GPU;
    running->is_unchecked = unchecked_bytes;
    if (!on_card && !unchecked_bytes) running->listener = task->listener;
    running->folder = scratch_create();
    folder_copy_in(running->folder, "program", task->executable);
    sandbox_job *job = &running->job;
    *job = (sandbox_job){.folder = running->folder,
                         .output = capture_open(),
                         .cpu_seconds = on_card ? CARD_CPU_SECONDS : SIM_CPU_SECONDS,
                         .memory_gigabytes = on_card           ? CARD_HOST_GIGABYTES
                                             : unchecked_bytes ? UNCHECKED_HOST_GIGABYTES
                                                               : SIM_HOST_GIGABYTES,
                         .uses_card = on_card};
    toolkit_open_libraries(job);
    running->link = (channel){.driver = connect_to(&job->sockets[1]), .device = -1};
    if (!on_card) {
        running->link.device = connect_to(&job->sockets[0]);
        running->link.sim = warpsim_create(&(warpsim_options){
            .program = task->executable,
            .sources = {source_text_named, task->file},
            .ptxas = toolkit_assembler(),
            .device_bytes = unchecked_bytes ? unchecked_bytes : DEVICE_BYTES,
            .is_unchecked = unchecked_bytes,
            .budget_advice = "look for a loop whose condition never becomes false"});
        words_add(&job->environment, WARPSIM_SOCKET_VARIABLE "=%d", SANDBOX_FIRST_SOCKET);
    }
    words command = words_of("./program");
    running->link.process = sandbox_start(job, &command);
    words_free(&command);
    for (int i = 0; i < SANDBOX_SOCKETS; i++)
        if (job->sockets[i]) close(job->sockets[i]);
    return running;
}

driver_process *driver_start(const judge_task *task, backend target)
{
    return start(task, target, 0);
}

driver_process *driver_start_unchecked(const judge_task *task)
{
    return start(task, BACKEND_SIM, (uint64_t)UNCHECKED_DEVICE_GIGABYTES << 30);
}

driver_process *driver_start_large(const judge_task *task, uint64_t device_bytes)
{
    return start(task, BACKEND_SIM, device_bytes);
}

static ending end_process(driver_process *running, double seconds)
{
    const ending end = sandbox_finish(running->link.process, seconds);
    running->link.process = 0;
    return end;
}

void driver_stop(driver_process *running)
{
    if (running->link.process) end_process(running, 0);
    close(running->link.driver);
    if (running->link.sim) close(running->link.device);
    warpsim_destroy(running->link.sim);
    close(running->job.output);
    words_free(&running->job.readable);
    words_free(&running->job.environment);
    scratch_destroy(running->folder);
    free(running);
}

warpsim *driver_simulator(const driver_process *running)
{
    return running->link.sim;
}

char *driver_output(const driver_process *running, size_t limit)
{
    const size_t size = capture_size(running->job.output);
    return capture_read(running->job.output, size - MIN(size, limit), MIN(size, limit));
}

static char *explain_signal(const driver_process *running, int number)
{
    switch (number) {
    case SIGKILL:
    case SIGXCPU:
        return text_format("was stopped after %u seconds in host code; look for an endless loop",
                           running->job.cpu_seconds);
    case SIGXFSZ:
        return text_format("was stopped for printing or writing more than %d MB of output",
                           SANDBOX_FILE_MEGABYTES);
    case SIGSYS: return text_copy("was stopped for trying to start another process");
    default: break;
    }
    const char *place = running->link.sim ? warpsim_crash_place(running->link.sim) : NULL;
    return text_format("crashed in host code (%s)%s%s", strsignal(number), place ? " at " : "",
                       place ? place : "");
}

static char *explain_no_start(const driver_process *running)
{
    char *printed = driver_output(running, LAST_WORDS_BYTES);
    char *cause =
        text_format("could not be started on this machine. Run `make doctor`.\n%s", printed);
    free(printed);
    return cause;
}

// CUDA_CHECK prints "FILE:LINE: error: CALL failed: REASON", and exits.
static char *explain_failed_check(ending end, const char *printed)
{
    const char *newline = *printed ? memrchr(printed, '\n', strlen(printed) - 1) : NULL;
    const char *line = newline ? newline + 1 : printed, *call = strstr(line, ": error: ");
    if (end.how != ENDED_EXIT || end.code != EXIT_FAILURE || !call || !strstr(call, " failed: "))
        return NULL;
    return text_format("was stopped by CUDA_CHECK, because a CUDA call failed:\n%.*s",
                       (int)strcspn(line, "\n"), line);
}

static bool is_sent_at_a_limit(int signal)
{
    return signal == SIGKILL || signal == SIGXCPU || signal == SIGXFSZ || signal == SIGSYS;
}

static char *explain_end(driver_process *running, bool *is_ours)
{
    const ending end = end_process(running, SECONDS_TO_EXIT);
    running->ended_itself =
        end.how == ENDED_EXIT || (end.how == ENDED_SIGNAL && !is_sent_at_a_limit(end.code));
    *is_ours = sandbox_was_interrupted(&running->job, end);
    if (*is_ours)
        return text_copy("was ended from outside, as happens when the machine runs out of memory");
    *is_ours = end.how == ENDED_EXIT && !running->has_greeted;
    if (*is_ours) return explain_no_start(running);
    *is_ours = end.how == ENDED_LATE;
    if (*is_ours) return text_copy("stopped answering the grader, as happens on a stalled machine");
    // The limits on host code are set for the usual cases, and a large call may rightly need more.
    *is_ours = running->is_unchecked && end.how == ENDED_SIGNAL &&
               (end.code == SIGKILL || end.code == SIGXCPU);
    char *cause = end.how == ENDED_SIGNAL
                      ? explain_signal(running, end.code)
                      : text_format("called exit(%d) instead of returning", end.code);
    // CUDA_CHECK, an assertion and an uncaught exception each print why they stop.
    char *last_words = driver_output(running, LAST_WORDS_BYTES);
    const bool says_why = end.how == ENDED_EXIT ? end.code != 0 : end.code == SIGABRT;
    char *whole = explain_failed_check(end, last_words);
    if (!whole)
        whole = says_why && *last_words ? text_format("%s, after printing:\n%s", cause, last_words)
                                        : text_copy(cause);
    free(cause);
    free(last_words);
    return whole;
}

static char *explain_fault(driver_process *running, bool *is_ours)
{
    switch (running->link.state) {
    case CHANNEL_GARBLED: return text_copy("wrote to the simulator's connection");
    case CHANNEL_RESTLESS:
        *is_ours = running->is_unchecked;
        return text_format("was stopped after %d CUDA calls; look for an endless loop",
                           CHANNEL_REQUEST_LIMIT);
    case CHANNEL_ASLEEP:
        return text_format("was stopped after waiting %d seconds in host code for nothing",
                           CHANNEL_SLEEP_SECONDS);
    case CHANNEL_SPENT: return NULL;
    case CHANNEL_LATE:
        *is_ours = true;
        return text_format("had not finished after %d seconds, though it met no other limit",
                           CHANNEL_WALL_SECONDS);
    default: return explain_end(running, is_ours);
    }
}

static passing passing_of(const driver_process *running, const lab_call *call, const argument *each)
{
    if (each->role == SCALAR) return PASS_VALUE;
    if (call->on_host && !each->before) return PASS_BLANK_ARRAY;
    return call->on_host ? PASS_HOST_ARRAY : running->link.sim ? PASS_VALUE : PASS_CARD_ARRAY;
}

static bool travels(const call_request *order, unsigned index)
{
    return order->how[index] != PASS_VALUE && order->how[index] != PASS_BLANK_ARRAY;
}

// An input of the same size stays at the same address, to show up an answer that remembers it.
// Anything else is new, and so unset.
static void place_on_device(driver_process *running, lab_call *call, unsigned index)
{
    argument *array = &call->arguments[index];
    warpsim *sim = running->link.sim;
    const size_t bytes = argument_bytes(array);
    const bool has_values = is_input(array);
    uint64_t *address = &running->addresses[index];
    if (!*address || !has_values || running->sizes[index] != bytes) {
        if (*address) warpsim_release(sim, *address);
        *address = warpsim_allocate(sim, array->name, bytes);
        running->sizes[index] = bytes;
    }
    array->address = *address;
    // What a sample leaves unwritten is safest as zeros. An output that will be judged holds
    // garbage.
    if (running->is_unchecked && (has_values || array->after))
        argument_send_lazily(sim, call, array);
    else if (has_values)
        warpsim_write(sim, *address, array->before, bytes);
}

static call_request request_for(driver_process *running, const char *function, lab_call *call)
{
    call_request order;
    memset(&order, 0, sizeof order); // Not even padding may carry something of ours across.
    snprintf(order.function, sizeof order.function, "%s", function);
    order.on_card = !running->link.sim;
    order.is_metered = order.on_card && call->purpose == FOR_TIMING;
    order.guard_before = call->values != RANDOM;
    for (unsigned i = 0; i < call->count; i++) {
        argument *each = &call->arguments[i];
        order.how[i] = passing_of(running, call, each);
        if (each->role != SCALAR && order.how[i] == PASS_VALUE) place_on_device(running, call, i);
    }
    order.call = call_invocation(call);
    for (unsigned i = 0; i < call->count; i++)
        if (order.how[i] != PASS_VALUE) order.call.values[i] = argument_bytes(&call->arguments[i]);
    return order;
}

static bool device_is_full(const lab_call *call, const call_request *order)
{
    for (unsigned i = 0; i < call->count; i++)
        if (call->arguments[i].role != SCALAR && order->how[i] == PASS_VALUE &&
            !call->arguments[i].address)
            return true;
    return false;
}

// False if an array is no longer on the simulated device.
static bool collect(channel *link, const call_request *order, lab_call *call)
{
    bool all_there = true;
    for (unsigned i = 0; i < call->count; i++) {
        const argument *each = &call->arguments[i];
        if (travels(order, i)) channel_receive(link, each->after, argument_bytes(each));
        if (each->address && each->count && each->after &&
            !warpsim_read(link->sim, each->address, each->after, argument_bytes(each)))
            all_there = false;
    }
    return all_there;
}

// On a busy machine, a program may have greeted and ended before we look. The channel then sees
// only the end.
static bool receive_greeting(channel *link)
{
    char greeting;
    return channel_receive(link, &greeting, 1) ||
           recv(link->driver, &greeting, 1, MSG_DONTWAIT) == 1;
}

// The call is sampled if there is a plan.
static call_outcome make_call(driver_process *running, const char *function, lab_call *call,
                              uint64_t instructions, const sample_plan *plan)
{
    channel *link = &running->link;
    if (running->has_greeted && ftruncate(running->job.output, 0) != 0)
        give_up("cannot clear a file: %s", strerror(errno));
    const call_request order = request_for(running, function, call);
    if (link->sim) warpsim_begin_trial(link->sim, instructions);
    if (device_is_full(call, &order))
        return (call_outcome){.fault = text_copy("found the simulated device full of what earlier "
                                                 "calls allocated and never freed"),
                              .is_ours = true};
    channel_renew(link);
    // Before the first call, the student's global constructors run too.
    const bool only_we_prepare = running->has_greeted || !link->sim;
    char signal = 0;
    if (!running->has_greeted) running->has_greeted = receive_greeting(link);
    channel_send(link, &order, sizeof order);
    for (unsigned i = 0; i < call->count; i++)
        if (travels(&order, i))
            channel_send(link, call->arguments[i].before, argument_bytes(&call->arguments[i]));
    // What global constructors did before the first call is no part of it.
    const bool is_prepared = channel_receive(link, &signal, 1);
    if (is_prepared && link->sim) warpsim_begin_trial(link->sim, instructions);
    if (plan) warpsim_sample(link->sim, plan);

    call_reply answer = {0};
    link->spin = !link->sim;
    const double start = clock_seconds();
    channel_send(link, &signal, 1);
    channel_receive(link, &answer, sizeof answer);
    call_outcome outcome = {.seconds = clock_seconds() - start,
                            .metered_us = 1e3 * answer.milliseconds};
    link->spin = false;
    const bool all_there = collect(link, &order, call);
    if (call->result.after) memcpy(call->result.after, &answer.value, sizeof answer.value);

    if (link->state != CHANNEL_OPEN) {
        outcome.fault = explain_fault(running, &outcome.is_ours);
        outcome.met_limit = !running->ended_itself;
        // The driver itself found no memory for the arrays, on the host or on a shared card.
        if (!is_prepared && only_we_prepare && link->state == CHANNEL_CLOSED)
            outcome.is_ours = true;
    } else if (*answer.cuda_error) {
        outcome.fault = text_format("left the device with an error: %.*s",
                                    (int)sizeof answer.cuda_error, answer.cuda_error);
    } else if (!all_there) {
        outcome.fault = text_copy("destroyed its caller's arrays, as cudaDeviceReset() does");
    }
    return outcome;
}

call_outcome driver_call(driver_process *running, const char *function, lab_call *call,
                         uint64_t instructions)
{
    made_call made = {call, instructions, !running->has_greeted, .sim = running->link.sim};
    made.outcome = make_call(running, function, call, instructions, NULL);
    if (running->listener.hear) running->listener.hear(running->listener.context, &made);
    return made.outcome;
}

call_outcome driver_sample(driver_process *running, const exercise *which, lab_call *call)
{
    running->stand_in = (stand_in_state){which, call, 0};
    const sample_plan plan = {SAMPLE_INSTRUCTIONS, .stand_in = stand_in_for(&running->stand_in)};
    return driver_sample_by_plan(running, which->name, call, &plan);
}

call_outcome driver_sample_by_plan(driver_process *running, const char *function, lab_call *call,
                                   const sample_plan *plan)
{
    return make_call(running, function, call, plan->budget, plan);
}
