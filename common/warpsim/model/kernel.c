#include "warpsim/model/kernel.h"

#include <math.h>

#include "warpsim/model/speeds.h"

enum {
    USUAL_OPS = 60000, /**< So many operations are timed, if that makes at least two waves. */
    MOST_WAVES = 8,
    L1_RESERVED_BYTES = 28 * 1024, /**< `latency`: this much of L1 never holds a program's data. */
};

/// Beyond this load, DRAM's queue grows only because more requests are waiting in it.
#define HIGHEST_LOAD 0.82

/// Shared memory is taken out of L1 in one of a few sizes.
static double l1_bytes_of(const launch_work *work)
{
    static const unsigned sizes_kib[] = {0, 8, 16, 32, 64, 100, 132, 164, 196, 228};
    const uint64_t wanted =
        work->trace->shared_bytes
            ? (uint64_t)work->fit.blocks * (work->trace->shared_bytes + SHARED_RESERVED_PER_BLOCK)
            : 0;
    size_t size = 0;
    while (size + 1 < COUNT_OF(sizes_kib) && sizes_kib[size] * 1024ULL < wanted) size++;
    return MAX((double)CARD.l1_bytes - L1_RESERVED_BYTES - sizes_kib[size] * 1024.0,
               L1_RESERVED_BYTES);
}

/// The traced block that stands for the one so far along the grid.
static const block_work *block_at(const launch_work *work, double share)
{
    const block_work *b = work->blocks.items;
    for (double left = share * (double)work->trace->block_count;
         b < &LIST_LAST(&work->blocks) && left > b->stands_for; b++)
        left -= b->stands_for;
    return b;
}

/// Whole waves are left out, so that the last one is as full as on the card.
static size_t blocks_to_time(const launch_work *work, uint64_t wanted)
{
    const size_t resident = work->fit.blocks, wave_ops = resident * block_at(work, 0.5)->op_count;
    const size_t waves = MAX(MIN(USUAL_OPS / (wave_ops + 1), MOST_WAVES), 2);
    return MIN(wanted, (waves - 1) * resident + (wanted - 1) % resident + 1 +
                           (wanted % resident ? resident : 0));
}

/// The time of a multiprocessor that gets @p wanted blocks.
static sm_times run_blocks(const sm_job *job, uint64_t wanted)
{
    sm_times times = run_multiprocessor(job);
    times.cycles += times.interval * (double)(wanted - job->block_count);
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        times.busy[unit] *= (double)wanted / (double)job->block_count;
    return times;
}

static double queueing_at(const launch_traffic *traffic, double dram_cycles, double cycles)
{
    const double load = MIN(dram_cycles / cycles, HIGHEST_LOAD);
    const double scale =
        SPEEDS.read_queueing + traffic->mixing * (SPEEDS.mixed_queueing - SPEEDS.read_queueing);
    return scale * load / (1 - load);
}

/// DRAM's latency depends on its load, and the load on the time. Two runs give a line along which
/// to find where they agree.
static sm_times run_under_load(sm_job *job, uint64_t wanted)
{
    const sm_times idle = run_blocks(job, wanted);
    const double dram = idle.busy[LIMITER_DRAM],
                 most = queueing_at(job->traffic, dram, idle.cycles);
    if (most < 0.05 * SPEEDS.dram_latency ||
        idle.stalls[STALL_MEMORY] < 0.1 * idle.stalls[STALL_ON_CHIP])
        return idle;
    job->dram_queueing = most;
    sm_times loaded = run_blocks(job, wanted);
    const double slope = MAX(loaded.cycles - idle.cycles, 0) / most;
    double low = 0, high = most;
    while (high - low > 1) {
        const double middle = (low + high) / 2;
        *(queueing_at(job->traffic, dram, idle.cycles + slope * middle) > middle ? &low : &high) =
            middle;
    }
    loaded.cycles = idle.cycles + slope * low;
    job->dram_queueing = low;
    return loaded;
}

static sm_times run_alone(sm_job job, const block_work *b)
{
    job.blocks = &b, job.block_count = 1, job.sharers = 1, job.dram_queueing = 0,
    job.cycles_by_pc = NULL;
    job.atomic_pass_cycles = MIN(job.atomic_pass_cycles, SPEEDS.atomic_pass);
    return run_multiprocessor(&job);
}

static double sampled_instructions(const launch_work *work)
{
    double instructions = 0;
    LIST_EACH (b, &work->blocks) instructions += b->stands_for * b->trace->instructions;
    return instructions;
}

/// A block with far more work than the others may still run when they have all ended.
static void allow_for_straggler(launch_estimate *e, const sm_job *job, double life)
{
    const launch_trace *trace = e->work->trace;
    const block_work *heaviest = e->work->blocks.items;
    LIST_EACH (b, &e->work->blocks)
        if (b->trace->instructions > heaviest->trace->instructions) heaviest = b;
    const double most = MAX(heaviest->trace->instructions, (double)trace->most_instructions);
    if (most < 1.5 * sampled_instructions(e->work) / (double)trace->block_count) return;
    const bool is_traced = most < 1.1 * heaviest->trace->instructions;
    const double alone = run_alone(*job, heaviest).cycles * most / heaviest->trace->instructions;
    const double along = (double)(is_traced ? heaviest->trace->number : trace->busiest_block) /
                         (double)trace->block_count;
    const bool is_last = along * (double)trace->block_count + 1 >= (double)trace->block_count;
    const double starts = e->work->waves > 1 || is_last ? along * MAX(e->cycles - life, 0) : 0;
    // While the others run, they slow it down as much as they do each other.
    const double speed = MIN(run_alone(*job, block_at(e->work, 0.5)).life / life, 1);
    e->straggler_cycles = MAX(alone - speed * (e->cycles - starts), 0);
    e->cycles += e->straggler_cycles;
}

/// A scheduler prefers its oldest warp. So blocks that compete for it end one after another, and
/// all but the last store their results while others still compute. Those timed here end together.
static double overlapped_stores(const launch_work *work, const sm_times *times, uint64_t wanted)
{
    const double issuing = times->busy[LIMITER_ISSUE];
    if (work->waves > 1) return 0;
    // The effect fades out, since a threshold would let a tiny change move the whole prediction.
    const double competing = MIN(MAX(4 * issuing / times->cycles - 1, 0), 1);
    return competing * (1 - 1 / (double)wanted) * MIN(times->storing, times->cycles - issuing);
}

/// The faster blocks start, the further back each must look for one that has finished, and the
/// longer it holds its place. Each wave takes signal * (1 + rate * step / lanes) longer.
static double looking_back_cycles(const launch_estimate *e)
{
    const double waves = e->work->waves, blocks = (double)e->work->trace->block_count;
    const double plain = e->cycles * (1 + SPEEDS.slowest_neighbour) + waves * SPEEDS.signal;
    const double growing = waves * SPEEDS.signal * blocks * SPEEDS.signal / e->waits.lanes;
    return (plain + sqrt(plain * plain + 4 * growing)) / 2;
}

static void allow_for_waiting(launch_estimate *e, sm_job job)
{
    const double before = e->cycles;
    e->waits = waits_of(e->work);
    job.watched = &e->waits;
    if (e->waits.kind == WAITS_LOOKING_BACK) e->cycles = looking_back_cycles(e);
    if (e->waits.kind == WAITS_IN_CHAIN) {
        const sm_times alone = run_alone(job, e->waits.block);
        const double chain =
            (double)(e->work->trace->block_count - 1) * (SPEEDS.signal + MAX(alone.hop, 0));
        e->cycles = MAX(e->cycles, alone.cycles + chain);
    }
    e->waiting_cycles = e->cycles - before;
}

static void add_totals(launch_estimate *e)
{
    LIST_EACH (b, &e->work->blocks) {
#define ADD(total) e->totals.total += b->stands_for * b->totals.total
        ADD(global_bytes), ADD(global_sectors), ADD(shared_passes), ADD(fewest_shared_passes);
        ADD(shared_atomic_passes), ADD(local_passes), ADD(flops);
#undef ADD
    }
}

/// Where every block ran, their count of instructions shows what the traced ones left out.
static double correction_of(const launch_work *work)
{
    const double ratio = (double)work->trace->instructions / sampled_instructions(work);
    return work->trace->instructions && work->waves > 2 ? ratio : 1;
}

static void estimate(launch_estimate *e, l2_cache *cache)
{
    const launch_work *work = e->work;
    const uint64_t wanted =
        (work->trace->block_count + CARD.multiprocessors - 1) / CARD.multiprocessors;
    const size_t count = blocks_to_time(work, wanted);
    const block_work **blocks = NEW_ARRAY(const block_work *, count);
    for (size_t i = 0; i < count; i++)
        blocks[i] = block_at(work, ((double)i + 0.5) / (double)count);
    e->traffic = traffic_of(work, cache, l1_bytes_of(work));
    e->atomics = atomics_of(work, e->traffic.dram_cycles);
    sm_job job = {work,
                  &e->traffic,
                  blocks,
                  count,
                  (double)work->trace->block_count / (double)wanted,
                  l1_bytes_of(work),
                  .atomic_pass_cycles = e->atomics.cycles / MAX(e->atomics.passes, 1),
                  .cycles_by_pc = e->cycles_by_pc};
    const sm_times times = run_under_load(&job, wanted);
    const double correction = correction_of(work);
    e->clash_share = times.clash_share;
    memcpy(e->stalls, times.stalls, sizeof e->stalls);
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        e->busy[unit] = times.busy[unit] * (unit == LIMITER_BLOCK_STARTS ? 1 : correction);
    e->busy[LIMITER_ATOMICS] = e->atomics.cycles;
    e->cycles = MAX(times.cycles * correction - overlapped_stores(work, &times, wanted),
                    e->busy[LIMITER_L1] + e->busy[LIMITER_SHARED]);
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++) e->cycles = MAX(e->cycles, e->busy[unit]);
    allow_for_straggler(e, &job, times.life);
    allow_for_waiting(e, job);
    add_totals(e);
    free(blocks);
}

/// A warp goes on past an atomic, and a traced block finds its flag already set. So the warps' own
/// waits do not show these queues, and what they add to the time goes to their instructions here.
static void blame_queues(const launch_estimate *e)
{
    const launch_work *work = e->work;
    const size_t count = work->trace->code->code.count;
    AUTO_FREE double *queued = NEW_ARRAY(double, count);
    double spent = 0, all_queued = 0, needed = 0;
    LIST_EACH (b, &work->blocks)
        for (uint32_t w = 0; w < work->trace->block_warps; w++)
            LIST_EACH (o, &b->warps[w])
                queued[o->pc] += o->weight * (e->waits.kind ? (float)work->recipes[o->pc].is_poll
                                                            : o->atomic_passes);
    for (size_t pc = 0; pc < count; pc++) spent += e->cycles_by_pc[pc], all_queued += queued[pc];
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        needed = MAX(needed, unit == LIMITER_ATOMICS ? 0 : e->busy[unit]);
    for (size_t pc = 0; pc < count && all_queued > 0; pc++)
        e->cycles_by_pc[pc] =
            e->cycles_by_pc[pc] / spent * needed + queued[pc] / all_queued * (e->cycles - needed);
}

static void share_out_by_line(const program *code, const double *cycles_by_pc, kernel_prediction *p)
{
    double all = 0;
    numbering sites = {0};
    for (size_t pc = 0; pc < code->code.count; pc++) all += cycles_by_pc[pc];
    for (size_t pc = 0; pc < code->code.count; pc++) {
        if (cycles_by_pc[pc] == 0) continue;
        site *where = code->code.items[pc].where;
        const uint32_t line = number_of(&sites, (uintptr_t)where);
        if (line == p->lines.count) LIST_PUSH(&p->lines, (line_time){where, 0});
        p->lines.items[line].us += p->time.us * cycles_by_pc[pc] / all;
    }
    free(sites.cells);
}

kernel_prediction predict_kernel(const launch_work *work, l2_cache *cache)
{
    static const char *const limits[] = {[LIMITED_BY_THREADS] = "threads",
                                         [LIMITED_BY_BLOCKS] = "blocks",
                                         [LIMITED_BY_REGISTERS] = "registers",
                                         [LIMITED_BY_SHARED_MEMORY] = "shared memory"};
    const launch_trace *trace = work->trace;
    AUTO_FREE double *cycles_by_pc = NEW_ARRAY(double, trace->code->code.count);
    launch_estimate e = {work, .cycles_by_pc = cycles_by_pc};
    estimate(&e, cache);
    kernel_prediction p = {{cycles_to_us(e.cycles), .is_lower_bound = work->is_cut_short},
                           .blocks = trace->block_count,
                           trace->block_threads,
                           trace->code->resources.registers,
                           trace->shared_bytes,
                           work->fit.blocks,
                           limits[work->fit.limit],
                           (double)(work->fit.blocks * trace->block_warps * WARP_SIZE) /
                               CARD.max_threads,
                           .dram_bytes = e.traffic.dram_bytes,
                           .flops = e.totals.flops};
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++) p.busy_us[unit] = cycles_to_us(e.busy[unit]);
    explain_launch(&e, &p.time);
    if (p.time.limiter == LIMITER_ATOMICS || p.time.limiter == LIMITER_CHAIN) blame_queues(&e);
    share_out_by_line(trace->code, cycles_by_pc, &p);
    return p;
}
