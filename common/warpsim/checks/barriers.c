#include "warpsim/checks/barriers.h"

#include "warpsim/checks/departure.h"

/// Stands for a place inside a called function, from which the kernel's paths cannot be followed.
#define IN_A_CALL UINT32_MAX

/// The note on a block's shared region: how things stood when its threads last met.
typedef struct {
    uint32_t start; /**< Where they went on. */
    lane_mask live[MAX_THREADS_PER_BLOCK / WARP_SIZE];
} last_meeting;

typedef struct {
    const warp *warp;
    const path *path;
} waiter;

static const instruction *barrier_of(waiter who)
{
    return step_of(who.warp, who.path);
}

static site *site_of(waiter who)
{
    return site_on_path(who.path, barrier_of(who));
}

static phrase name_of(waiter who)
{
    return thread_name(who.warp->launch, thread_number(who.warp, first_lane(who.path->lanes)));
}

static bool wait_together(waiter a, waiter b)
{
    return a.path->call_place == b.path->call_place &&
           (a.path->pc == b.path->pc || barrier_of(a)->place == barrier_of(b)->place);
}

static void note_block(finding *found, waiter who)
{
    const launch *l = who.warp->launch;
    finding_note(found, "in %s of `%.100s`", block_name(l, who.warp->block->number).text, l->name);
}

static void explain_error(finding *found, waiter who, const char *consequence)
{
    note_block(found, who);
    finding_note(found, "%s", consequence);
    finding_help(found, "every thread of the block must reach the same `__syncthreads()`: move it "
                        "out of any `if` or loop whose condition differs between threads");
}

static void report_divergence(finding_log *log, waiter a, waiter b)
{
    finding *found =
        log_open(log, FINDING_BARRIER_DIVERGENCE, SEVERITY_ERROR, site_of(a), site_of(b));
    if (!found) return;
    if (site_of(b)->line < site_of(a)->line) {
        const waiter earlier = b;
        b = a;
        a = earlier;
    }
    finding_say(found, "threads of one block wait at different barriers");
    finding_label(found, site_of(a), "%s waits here", name_of(a).text);
    finding_label(found, site_of(b), "%s waits here", name_of(b).text);
    explain_error(found, a, "a GPU may hang, or let them through too early");
}

static void report_exit(finding_log *log, waiter waiting, unsigned gone)
{
    finding *found =
        log_open(log, FINDING_BARRIER_DIVERGENCE, SEVERITY_WARNING, site_of(waiting), NULL);
    if (!found) return;
    const launch *l = waiting.warp->launch;
    finding_say(found, "some threads exit without reaching this barrier");
    finding_label(found, site_of(waiting), "%s waits here, but %s has exited",
                  name_of(waiting).text, thread_name(l, gone).text);
    note_block(found, waiting);
    finding_note(found, "current GPUs count an exited thread as arrived, but it no longer fills "
                        "in its share of shared memory");
    finding_help(found, "let every thread reach the `__syncthreads()`, and guard only the work");
}

static void report_detour(finding_log *log, waiter waiting, unsigned gone, site *condition)
{
    finding *found =
        log_open(log, FINDING_BARRIER_DIVERGENCE, SEVERITY_ERROR, site_of(waiting), NULL);
    if (!found) return;
    const launch *l = waiting.warp->launch;
    finding_say(found, "only some threads of the block enter the code that holds this barrier");
    finding_label(found, site_of(waiting), "%s waits here", name_of(waiting).text);
    finding_label(found, condition, "%s goes around it, and runs to the end of the kernel",
                  thread_name(l, gone).text);
    explain_error(found, waiting, "CUDA leaves this undefined, so a GPU may get it right by luck");
}

static void judge_exit(barrier_checker *c, waiter waiting, uint32_t start, unsigned gone)
{
    const uint32_t pair[] = {start, waiting.path->pc};
    uint64_t *entry = table_at(&c->judged, pair, sizeof pair);
    if (!*entry) {
        const bool in_kernel = start != IN_A_CALL && waiting.path->depth == 0;
        site *condition = in_kernel ? condition_around_barrier(waiting.warp->launch->code, start,
                                                               waiting.path->pc, c->sources)
                                    : NULL;
        if (condition) report_detour(c->log, waiting, gone, condition);
        *entry = 1 + (condition ? SEVERITY_ERROR : SEVERITY_WARNING);
    }
    if (*entry == 1 + SEVERITY_WARNING) report_exit(c->log, waiting, gone);
}

/// Returns whether all that wait do so at the same barrier, as @p first does.
static bool check_waiters(finding_log *log, const block *b, waiter *first)
{
    for (const warp *w = b->warps; w < b->warps + b->launch->block_warps; w++) {
        for (const path *p = w->waiting; p < w->waiting + w->waiting_count; p++) {
            // A barrier with a number or a count is meant to be reached from several places.
            if (b->has_gates && !is_at_syncthreads(w, p)) return false;
            if (!first->warp) *first = (waiter){w, p};
            if (wait_together(*first, (waiter){w, p})) continue;
            report_divergence(log, *first, (waiter){w, p});
            return false;
        }
    }
    return first->warp;
}

/// The usual case: no thread has exited, and all wait at one `__syncthreads()` in the kernel
/// itself.
static bool all_wait_at_one(const block *b)
{
    const uint32_t pc = b->warps->waiting->pc;
    // A path that has all of its warp's threads is its only one.
    for (const warp *w = b->warps, *end = w + b->launch->block_warps; w < end; w++)
        if (!w->live || w->waiting->lanes != w->present || w->waiting->pc != pc) return false;
    return !b->has_gates && b->warps->waiting->depth == 0;
}

RARE void judge_barrier(barrier_checker *c, const block *b, last_meeting *last)
{
    waiter first = {0};
    const bool together = check_waiters(c->log, b, &first);
    bool is_due = together && !site_of(first)->in_library;
    for (const warp *w = b->warps; w < b->warps + b->launch->block_warps; w++) {
        const lane_mask gone = last->live[w->number] & w->present & ~w->live;
        if (!gone) continue;
        if (is_due) judge_exit(c, first, last->start, thread_number(w, first_lane(gone)));
        is_due = false;
        last->live[w->number] = w->live;
    }
    last->start = together && first.path->depth == 0 ? first.path->pc + 1 : IN_A_CALL;
}

static void barrier_opening(void *self, block *b)
{
    barrier_checker *c = self;
    last_meeting *last = b->shared.notes[c->note];
    if (all_wait_at_one(b))
        last->start = b->warps->waiting->pc + 1;
    else
        judge_barrier(c, b, last);
}

static void block_starting(void *self, block *b)
{
    void **note = &b->shared.notes[((barrier_checker *)self)->note];
    last_meeting *last = *note ? *note : (*note = NEW(last_meeting));
    last->start = 0;
    memset(last->live, 0xff, sizeof last->live);
}

static void region_ending(void *self, region *r)
{
    free(r->notes[((barrier_checker *)self)->note]);
}

static void launch_ended(void *self, const launch *l)
{
    (void)l;
    table_free(&((barrier_checker *)self)->judged);
}

void barriers_attach(barrier_checker *checker, machine *m)
{
    checker->note = machine_attach(m, (observer){.self = checker,
                                                 .launch_ended = launch_ended,
                                                 .block_starting = block_starting,
                                                 .region_ending = region_ending,
                                                 .barrier_opening = barrier_opening});
}
