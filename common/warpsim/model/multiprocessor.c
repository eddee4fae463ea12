#include "warpsim/model/multiprocessor.h"

#include "warpsim/model/memory_path.h"
#include "warpsim/model/speeds.h"

enum {
    SCHEDULERS = 4,
    MOST_WARPS = 64,
    LONGEST_TURN =
        32, /**< A warp keeps its scheduler while it need not wait, up to so many cycles. */
    BANK_BACKLOG = 48, /**< A warp goes on past a request until the banks are this far behind. */
};

typedef struct {
    double done;
    uint32_t pc;
    stall_kind stall; /**< What it is to wait for this result. */
} result;

typedef struct resident_block resident_block;

typedef struct {
    const op *next, *end;
    result *results; /**< By id. */
    double ready;    /**< When it can issue `next`. */

    double weighted; /**< Its time so far, with the rounds that the trace left out. */
    resident_block *block;
    unsigned scheduler;
    bool is_at_barrier;
    uint32_t awaited_phase; /**< If not 0, it waits for other warps to end this. */
} resident_warp;

/// One phase of a gate.
typedef struct {
    result latest; /**< Of the signals so far. */
    unsigned signals_due;
} phase;

struct resident_block {
    const block_work *work;
    resident_warp *warps;
    line_state *lines;
    phase *phases; /**< By number. */
    unsigned running, arrived;
    double start, latest, longest;
    double counted_in; /**< The barrier takes the arriving warps one at a time. */
};

typedef struct {
    const sm_job *job;
    unsigned block_warps;
    resident_warp warps[MOST_WARPS],
        *heap[MOST_WARPS]; /**< The one that is ready first is on top. */
    unsigned heap_count;
    resident_block blocks[MOST_WARPS];
    unit_queue issue[SCHEDULERS], pipes[SCHEDULERS][PIPE_COUNT], banks;
    memory_path memory;
    double *starts, lives, weighted_lives, clashing;
    size_t started;
    sm_times times;
} multiprocessor;

static void push_warp(multiprocessor *m, resident_warp *w)
{
    unsigned at = m->heap_count++;
    for (; at && m->heap[(at - 1) / 2]->ready > w->ready; at = (at - 1) / 2)
        m->heap[at] = m->heap[(at - 1) / 2];
    m->heap[at] = w;
}

static resident_warp *pop_warp(multiprocessor *m)
{
    resident_warp *top = m->heap[0], *last = m->heap[--m->heap_count];
    unsigned at = 0;
    for (unsigned child = 1; child < m->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < m->heap_count && m->heap[child + 1]->ready < m->heap[child]->ready;
        if (m->heap[child]->ready >= last->ready) break;
        m->heap[at] = m->heap[child];
    }
    m->heap[at] = last;
    return top;
}

/// Moves a warp's time on, and blames an instruction for it.
static void spend(multiprocessor *m, resident_warp *w, double until, float weight, uint32_t pc,
                  stall_kind stall)
{
    if (until <= w->ready) return;
    const double cycles = (until - w->ready) * weight;
    w->ready = until, w->weighted += cycles;
    m->times.stalls[stall] += cycles;
    if (m->job->cycles_by_pc) m->job->cycles_by_pc[pc] += cycles;
}

static void await_inputs(multiprocessor *m, resident_warp *w)
{
    const result *latest = &w->results[w->next->producers[0]];
    for (unsigned k = 1; k < MAX_PRODUCERS; k++)
        if (w->results[w->next->producers[k]].done > latest->done)
            latest = &w->results[w->next->producers[k]];
    spend(m, w, latest->done, w->next->weight, latest->pc, latest->stall);
}

static void start_block(multiprocessor *m, resident_block *b, double now)
{
    const block_work *work = m->job->blocks[m->started];
    if (m->started) now = MAX(now, m->starts[m->started - 1] + SPEEDS.block_interval);
    m->starts[m->started++] = now;
    *b = (resident_block){work,
                          b->warps,
                          NEW_ARRAY(line_state, work->lines.count),
                          NEW_ARRAY(phase, work->trace->phase_count + 1),
                          m->block_warps,
                          .start = now,
                          .latest = now};
    LIST_EACH (link, &work->links) b->phases[link->signalled_phase].signals_due++;
    for (unsigned i = 0; i < m->block_warps; i++) {
        resident_warp *w = &b->warps[i];
        const op_list *ops = &work->warps[i];
        *w = (resident_warp){ops->items,
                             ops->items + ops->count,
                             must_have(malloc((work->trace->warps[i].length + 1) * sizeof(result))),
                             .ready = now + SPEEDS.block_warm_up + 2 * i,
                             .weighted = SPEEDS.block_warm_up + 2 * i,
                             .block = b,
                             .scheduler =
                                 (w - m->warps + (m->block_warps % SCHEDULERS ? 0 : m->started)) %
                                 SCHEDULERS};
        w->results[0] = (result){0};
        push_warp(m, w);
    }
}

static void end_block(multiprocessor *m, resident_block *b)
{
    const block_waits *watched = m->job->watched;
    if (watched)
        m->times.hop = b->warps[watched->signal.warp].results[watched->signal.id].done -
                       b->warps[watched->poll.warp].results[watched->poll.id].done;
    for (unsigned i = 0; i < m->block_warps; i++) free(b->warps[i].results);
    free(b->lines), free(b->phases);
    m->lives += b->latest - b->start + SPEEDS.block_gap;
    m->weighted_lives += MAX(b->longest, b->latest - b->start) + SPEEDS.block_gap;
    m->times.cycles = MAX(m->times.cycles, b->latest);
    if (m->started < m->job->block_count) start_block(m, b, b->latest + SPEEDS.block_gap);
}

static void resume(multiprocessor *m, resident_warp *w)
{
    if (w->next < w->end) await_inputs(m, w);
    push_warp(m, w);
}

static void open_barrier(multiprocessor *m, resident_block *b)
{
    const double opens = MAX(b->latest, b->counted_in) + SPEEDS.barrier;
    b->arrived = 0;
    for (resident_warp *w = b->warps; w < b->warps + m->block_warps; w++) {
        if (!w->is_at_barrier) continue;
        w->is_at_barrier = false;
        spend(m, w, opens, w->next[-1].weight, w->next[-1].pc, STALL_BARRIER);
        resume(m, w);
    }
}

static void pass_gate(multiprocessor *m, resident_warp *w)
{
    const result *latest = &w->block->phases[w->awaited_phase].latest;
    w->awaited_phase = 0;
    spend(m, w, latest->done + SPEEDS.barrier, w->next[-1].weight, w->next[-1].pc,
          latest->stall == STALL_MEMORY ? STALL_MEMORY : STALL_BARRIER);
    resume(m, w);
}

static void signal_gate(multiprocessor *m, resident_block *b, uint32_t number, result signal)
{
    phase *p = &b->phases[number];
    if (signal.done > p->latest.done) p->latest = signal;
    if (--p->signals_due) return;
    for (resident_warp *w = b->warps; w < b->warps + m->block_warps; w++)
        if (w->awaited_phase == number) pass_gate(m, w);
}

/// Warps can seem to wait for each other. Usually some lanes of a warp came early to a barrier, and
/// the warp then went on with its other lanes. Left-out rounds can also have this effect.
static void break_deadlock(multiprocessor *m, resident_block *b)
{
    resident_warp *chosen = NULL;
    unsigned blocked = 0;
    for (resident_warp *w = b->warps; w < b->warps + m->block_warps; w++) {
        if (!w->is_at_barrier && !w->awaited_phase) continue;
        blocked++;
        if (!chosen || w->is_at_barrier) chosen = w;
    }
    if (!chosen || blocked < b->running) return;
    if (chosen->awaited_phase) {
        pass_gate(m, chosen);
        return;
    }
    chosen->is_at_barrier = false, b->arrived--;
    resume(m, chosen);
}

/// The warp has just issued an operation that has a link.
static void meet_gate(multiprocessor *m, resident_warp *w)
{
    resident_block *b = w->block;
    const gate_link *link = &b->work->links.items[w->next[-1].link - 1];
    if (link->signalled_phase)
        signal_gate(m, b, link->signalled_phase, w->results[link->signaller]);
    w->awaited_phase = link->awaited_phase;
    if (!w->awaited_phase)
        resume(m, w);
    else if (!b->phases[w->awaited_phase].signals_due)
        pass_gate(m, w);
    else
        break_deadlock(m, b);
}

/// The warp has come to a barrier, or to its end.
static void stop_warp(multiprocessor *m, resident_warp *w, bool at_barrier)
{
    resident_block *b = w->block;
    w->is_at_barrier = at_barrier;
    if (at_barrier) b->counted_in = MAX(b->counted_in, w->ready) + SPEEDS.barrier_per_warp;
    b->arrived += at_barrier, b->running -= !at_barrier;
    b->latest = MAX(b->latest, w->ready), b->longest = MAX(b->longest, w->weighted);
    if (!b->running)
        end_block(m, b);
    else if (b->arrived == b->running)
        open_barrier(m, b);
    else if (b->work->links.count)
        break_deadlock(m, b);
}

static memory_times use_memory(multiprocessor *m, const resident_warp *w, const op *o, double now)
{
    const double clashing = clashing_passes(w->block->work, w->block->lines, o, now);
    const double passes = o->passes + clashing;
    m->clashing += clashing * o->weight;
    const double start = enqueue(&m->banks, now, passes * SPEEDS.pass_cycles, o->weight);
    const double through =
        start + (o->holds_warp ? 0 : SPEEDS.pass_latency * MAX(o->passes - 1, 0));
    m->times.busy[o->kind == OP_SHARED ? LIMITER_SHARED : LIMITER_L1] += passes * o->weight;
    if (o->kind == OP_SHARED)
        return (memory_times){through + o->cost.latency, 0, start - BANK_BACKLOG};
    memory_times times = send_to_memory(&m->memory, w->block->work, w->block->lines, o, start);
    enqueue(&m->banks, start, times.fill_passes, o->weight);
    m->times.busy[LIMITER_L1] += times.fill_passes * o->weight;
    return (memory_times){times.done + through - start, 0, MAX(times.sent, start - BANK_BACKLOG)};
}

/// Returns whether the warp can go straight on, as the scheduler prefers.
static bool issue(multiprocessor *m, resident_warp *w)
{
    const op *o = w->next++;
    const double issued = enqueue(&m->issue[w->scheduler], w->ready, o->cost.issues, o->weight);
    const double start = o->cost.pipe ? enqueue(&m->pipes[w->scheduler][o->cost.pipe], issued,
                                                o->cost.busy, o->weight)
                                      : issued;
    memory_times times = {start + o->cost.latency, 0, 0};
    if (o->kind != OP_COMPUTE && o->kind != OP_BARRIER) times = use_memory(m, w, o, start);
    const stall_kind stall =
        o->kind >= OP_LOAD || o->cost.latency > SPEEDS.l2_latency ? STALL_MEMORY : STALL_ON_CHIP;

    w->results[o->id] = (result){times.done, o->pc, stall};
    spend(m, w, start + o->cost.issues, o->weight, o->pc, STALL_ON_CHIP);
    if (o->kind == OP_BARRIER) return false;
    spend(m, w, o->holds_warp ? times.done : times.sent, o->weight, o->pc, stall);
    if (w->next == w->end || o->link) return false;
    await_inputs(m, w);
    const double lead = m->heap_count ? w->ready - m->heap[0]->ready : 0;
    // What the schedulers have in common must be asked for in the order of time.
    return lead <= 0 || (w->ready <= issued + o->cost.issues && w->next->kind == OP_COMPUTE &&
                         lead < LONGEST_TURN);
}

static void run_warp(multiprocessor *m, resident_warp *w)
{
    if (w->next == w->end) {
        stop_warp(m, w, false);
        return;
    }
    while (issue(m, w)) continue;
    if (w->next[-1].kind == OP_BARRIER)
        stop_warp(m, w, true);
    else if (w->next[-1].link)
        meet_gate(m, w);
    else
        push_warp(m, w);
}

static void add_up_loads(multiprocessor *m)
{
    static const time_limiter units[PIPE_COUNT] = {
        [PIPE_NONE] = LIMITER_ISSUE, [PIPE_ALU] = LIMITER_INTEGER,
        [PIPE_FMA] = LIMITER_SINGLE, [PIPE_FP64] = LIMITER_DOUBLE,
        [PIPE_XU] = LIMITER_SPECIAL, [PIPE_TENSOR] = LIMITER_TENSOR,
        [PIPE_LSU] = LIMITER_ISSUE,  [PIPE_CONSTANT] = LIMITER_CONSTANT};
    double *busy = m->times.busy;
    for (unsigned s = 0; s < SCHEDULERS; s++) {
        busy[LIMITER_ISSUE] = MAX(busy[LIMITER_ISSUE], m->issue[s].busy);
        for (unsigned p = 0; p < PIPE_COUNT; p++)
            if (p != PIPE_LSU) busy[units[p]] = MAX(busy[units[p]], m->pipes[s][p].busy);
    }
    const memory_path *far = &m->memory;
    busy[LIMITER_L2] = MAX(MAX(far->l2_reads.busy, far->l2_writes.busy),
                           MAX(far->link_in.busy, far->link_out.busy));
    m->times.storing = far->l2_writes.busy;
    m->times.clash_share = m->clashing / MAX(busy[LIMITER_L1], 1);
    busy[LIMITER_DRAM] = far->dram.busy;
    busy[LIMITER_ATOMICS] = far->atomics.busy;
    busy[LIMITER_BLOCK_STARTS] = SPEEDS.block_interval * (double)m->started;
}

/// The first blocks start together, so their wave is unlike the later ones.
static double settled_interval(const multiprocessor *m, size_t resident)
{
    const size_t last = m->started - 1, waves = last / resident;
    if (!waves) return m->times.cycles / (double)m->started;
    const size_t apart = (waves > 1 ? waves - 1 : 1) * resident;
    return (m->starts[last] - m->starts[last - apart]) / (double)apart;
}

sm_times run_multiprocessor(const sm_job *job)
{
    multiprocessor *m = NEW(multiprocessor);
    m->job = m->memory.job = job;
    m->block_warps = job->work->trace->block_warps;
    m->starts = NEW_ARRAY(double, job->block_count);
    const size_t resident = MIN(job->work->fit.blocks, job->block_count);
    for (size_t i = 0; i < resident; i++) {
        m->blocks[i].warps = m->warps + i * m->block_warps;
        start_block(m, &m->blocks[i], 0);
    }
    while (m->heap_count) run_warp(m, pop_warp(m));

    add_up_loads(m);
    sm_times times = m->times;
    const double stretch = m->weighted_lives / m->lives;
    times.cycles = MAX(times.cycles, memory_drained(&m->memory)) * stretch;
    times.interval = settled_interval(m, resident) * stretch;
    times.life = m->weighted_lives / (double)m->started;
    free(m->starts);
    free(m);
    return times;
}
