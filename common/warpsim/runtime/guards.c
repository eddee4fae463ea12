/**
 * @file guards.c
 * @brief Catches the host touching device memory, or shared memory that the device is still using.
 *
 * When a protected page faults at a harmless byte, the one instruction is let through with the
 * CPU's single-step flag. Other CPUs than x86 have no such flag for a program to set, so there the
 * page stays open until the next CUDA call, and a fault on it can be missed.
 */
#include <errno.h>
#include <signal.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "warpsim/runtime/runtime.h"

/// A step takes tens of microseconds; after this many between two calls, pages are left open.
enum { MAX_STEPS = 20000, MAX_PAGES_IN_A_STEP = 4 };

static guard current[MAX_GUARDS];
static uint32_t current_count;
static unsigned faults_since_set;

static _Thread_local struct {
    void *page;
    int protection;
} stepping[MAX_PAGES_IN_A_STEP];
static _Thread_local unsigned stepping_count;

static void protect(const guard *g, int protection)
{
    // Other data shares a registered buffer's first and last page, and system calls do not fault.
    const uint64_t page = getpagesize(), inward = g->is_registered ? page - 1 : 0;
    const uint64_t start = (g->address + inward) / page * page;
    const uint64_t end = (g->address + g->size + page - 1 - inward) / page * page;
    if (start < end) mprotect(wsr_pointer(start), end - start, protection);
}

void wsr_set_guards(const guard *guards, uint32_t count)
{
    if (count == current_count && !faults_since_set &&
        (!count || !memcmp(guards, current, count * sizeof *guards)))
        return;
    for (uint32_t i = 0; i < current_count; i++) protect(&current[i], PROT_READ | PROT_WRITE);
    for (uint32_t i = 0; i < count; i++)
        if (guards[i].allows_reading) protect(&guards[i], PROT_READ);
    for (uint32_t i = 0; i < count; i++) {
        if (!guards[i].allows_reading) protect(&guards[i], PROT_NONE);
        current[i] = guards[i];
    }
    current_count = count;
    faults_since_set = 0;
}

bool wsr_has_guards(void)
{
    for (uint32_t i = 0; i < current_count; i++)
        if (current[i].is_registered) return true;
    return false;
}

#ifdef __x86_64__
enum { CAN_STEP = true, TRAP_FLAG = 0x100, FAULT_WAS_WRITE = 2 };

static bool was_write(const ucontext_t *context, const void *address)
{
    (void)address;
    return context->uc_mcontext.gregs[REG_ERR] & FAULT_WAS_WRITE;
}

static void set_stepping(ucontext_t *context, bool on)
{
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
}
#else
enum { CAN_STEP = false };

/// A page that can be read can only have faulted on a write.
static bool was_write(const ucontext_t *context, const void *address)
{
    (void)context;
    return access(address, F_OK) == 0 || errno != EFAULT;
}

static void set_stepping(ucontext_t *context, bool on)
{
    (void)context, (void)on;
}
#endif

static void on_step(int number, siginfo_t *info, void *context)
{
    (void)info;
    if (!stepping_count) {
        signal(number, SIG_DFL);
        raise(number);
    }
    for (; stepping_count; stepping_count--)
        mprotect(stepping[stepping_count - 1].page, 1, stepping[stepping_count - 1].protection);
    set_stepping(context, false);
}

static void on_fault(int number, siginfo_t *info, void *context)
{
    const int saved_errno = errno;
    const uint64_t address = (uintptr_t)info->si_addr, page_size = getpagesize();
    request r = {REQUEST_HOST_FAULT,
                 .fault = {address, page_size, was_write(context, info->si_addr)}};
    wsr_add_stack(&r);
    const reply answer = wsr_call_from_handler(&r);
    void *page = wsr_pointer(address - address % page_size);
    const bool opens = answer.values[0] == REMEDY_OPEN_PAGE;
    faults_since_set++;
    if (answer.values[0] == REMEDY_CRASH ||
        mprotect(page, 1, opens ? (int)answer.values[1] : PROT_READ | PROT_WRITE) != 0) {
        signal(number, SIG_DFL);
        raise(number);
    } else if (!opens && CAN_STEP && faults_since_set < MAX_STEPS &&
               stepping_count < MAX_PAGES_IN_A_STEP) {
        stepping[stepping_count].page = page;
        stepping[stepping_count++].protection = (int)answer.values[1];
        set_stepping(context, true);
    }
    errno = saved_errno;
}

__attribute__((constructor(101))) static void watch_for_faults(void)
{
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO}, NULL);
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_step, .sa_flags = SA_SIGINFO}, NULL);
}
