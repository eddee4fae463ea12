/**
 * @file explain.c
 * @brief Says in a sentence what holds a launch back, and what to try.
 */
#include "warpsim/model/kernel.h"
#include "warpsim/model/speeds.h"

/// A unit that is busy for this share of the time is what limits it.
#define SATURATED 0.7

/// Threads are too few if they fill less than this share of the room for them.
#define FEW 0.6

static double blocks_of(const launch_estimate *e)
{
    return (double)e->work->trace->block_count;
}

static count_words blocks_text(const launch_estimate *e)
{
    return counted(blocks_of(e), "block");
}

static count_words threads_text(const launch_estimate *e)
{
    return counted(e->work->trace->block_threads, "thread");
}

static double sector_use(const launch_estimate *e)
{
    return e->totals.global_bytes / MAX(e->totals.global_sectors * SECTOR_BYTES, 1);
}

static void explain_global_memory(const launch_estimate *e, time_limiter unit, prediction *p)
{
    const work_totals *t = &e->totals;
    if (t->local_passes > t->global_sectors / SECTORS_IN_LINE)
        prediction_say(
            p, unit,
            "index a thread's own arrays only by constants, and keep fewer values alive at once",
            "the threads keep their own variables in local memory, not in registers");
    else if (unit == LIMITER_L1 && e->clash_share > 0.5)
        prediction_say(p, unit,
                       "store into another array, or store only after the values that you loaded "
                       "from nearby have been used",
                       "stores wait for loads that are still using the same cache lines");
    else if (sector_use(e) < 0.55)
        prediction_say(
            p, unit,
            "let neighbouring threads touch neighbouring elements; if they cannot, go through a "
            "tile in shared memory",
            "a warp's accesses are scattered, and use %.0f%% of each sector that they move",
            100 * sector_use(e));
    else if (unit == LIMITER_DRAM)
        prediction_say(
            p, unit,
            "only moving fewer bytes can help: read and write each element once, in one kernel",
            "device memory is busy, moving %.3g MB", e->traffic.dram_bytes / 1e6);
    else if (t->global_bytes > 2 * e->traffic.array_bytes)
        prediction_say(
            p, unit,
            "load each value once, and use it many times from shared memory or from registers",
            "each byte passes through %s about %s", limiter_words(unit),
            counted(t->global_bytes / MAX(e->traffic.array_bytes, 1), "time").text);
    else
        prediction_say(p, unit, "move fewer bytes, in wider accesses",
                       "%s is busy with %.3g MB of accesses", limiter_words(unit),
                       t->global_bytes / 1e6);
}

static void explain_shared_memory(const launch_estimate *e, prediction *p)
{
    const work_totals *t = &e->totals;
    if (t->local_passes > t->shared_passes + t->shared_atomic_passes)
        explain_global_memory(e, LIMITER_L1, p);
    else if (t->shared_atomic_passes > t->shared_passes)
        prediction_say(
            p, LIMITER_SHARED,
            "combine values in registers first, or give the warps separate copies to add to",
            "atomics in shared memory wait for each other");
    else if (t->shared_passes > 1.5 * t->fewest_shared_passes)
        prediction_say(p, LIMITER_SHARED,
                       "let the lanes of a warp use different banks, for example by padding each "
                       "row of a tile",
                       "bank conflicts make shared memory take %.1f times as many passes",
                       t->shared_passes / t->fewest_shared_passes);
    else
        prediction_say(
            p, LIMITER_SHARED,
            "give each thread several elements, and do more of the work in its registers",
            "shared memory and shuffles are busy nearly all the time");
}

static void explain_atomics(const launch_estimate *e, prediction *p)
{
    const char *advice = "combine values in each thread and then in each block, and make one "
                         "atomic for many elements";
    if (e->atomics.swaps)
        prediction_say(p, LIMITER_ATOMICS, advice,
                       "%s on one address take turns, and the losers try again",
                       counted(e->atomics.hottest_count, "compare-and-swap").text);
    else if (e->atomics.hottest_count > 0)
        prediction_say(p, LIMITER_ATOMICS, advice, "about %s on one address take turns",
                       counted(e->atomics.hottest_count, "atomic").text);
    else
        prediction_say(p, LIMITER_ATOMICS, advice,
                       "about %s in global memory queue in the L2 cache",
                       counted(e->atomics.count, "atomic").text);
}

static const char *advice_for_arithmetic(time_limiter unit)
{
    switch (unit) {
    case LIMITER_TENSOR:
        return "only fewer products can help, or `wgmma`, which is 1.5 times as fast as `mma` "
               "and `wmma`";
    case LIMITER_DOUBLE:
        return "use float where it is exact enough, and write its constants as 0.5f, since 0.5 is "
               "a double";
    case LIMITER_SPECIAL:
        return "work out each exponential, root, quotient or conversion once, and keep its result";
    default:
        return "run fewer instructions for each element: keep all lanes busy, and move divisions "
               "and index arithmetic out of loops";
    }
}

static void explain_unit(const launch_estimate *e, time_limiter unit, prediction *p)
{
    switch (unit) {
    case LIMITER_DRAM:
    case LIMITER_L2:
    case LIMITER_L1: explain_global_memory(e, unit, p); break;
    case LIMITER_SHARED: explain_shared_memory(e, p); break;
    case LIMITER_ATOMICS: explain_atomics(e, p); break;
    case LIMITER_BLOCK_STARTS:
        prediction_say(p, unit, "use larger blocks, and give each thread several elements",
                       "%s of %s have too little to do, and the card cannot start them faster",
                       blocks_text(e).text, threads_text(e).text);
        break;
    case LIMITER_CONSTANT:
        prediction_say(p, unit, "use constant memory only where all lanes read the same place",
                       "constant memory serves the lanes of a warp one address at a time");
        break;
    default:
        prediction_say(p, unit, advice_for_arithmetic(unit), "the %s are busy nearly all the time",
                       limiter_words(unit));
    }
}

static const char *what_too_few_do(const launch_estimate *e, bool is_one)
{
    if (e->stalls[STALL_MEMORY] > e->stalls[STALL_ON_CHIP])
        return is_one ? "keeps too few loads in flight" : "keep too few loads in flight";
    return "cannot hide the wait for each result";
}

static const char *advice_for_more_threads(occupancy_limit limit)
{
    if (limit == LIMITED_BY_REGISTERS)
        return "use fewer registers, or give each thread more work that is independent";
    return limit == LIMITED_BY_SHARED_MEMORY ? "use less shared memory for each thread"
                                             : "use blocks of 128 to 512 threads";
}

static void explain_latency(const launch_estimate *e, prediction *p)
{
    const occupancy fit = e->work->fit;
    const unsigned room = fit.blocks * e->work->trace->block_threads;
    if (blocks_of(e) < FEW * fit.blocks * CARD.multiprocessors)
        prediction_say(p, LIMITER_LATENCY,
                       "launch more blocks: an H100 has 132 multiprocessors, and each holds up to "
                       "2,048 threads",
                       "%s of %s %s", blocks_text(e).text, threads_text(e).text,
                       what_too_few_do(e, blocks_of(e) == 1));
    else if (room < FEW * CARD.max_threads)
        prediction_say(p, LIMITER_LATENCY, advice_for_more_threads(fit.limit),
                       "only %s fit on a multiprocessor, and they %s", counted(room, "thread").text,
                       what_too_few_do(e, false));
    else if (e->stalls[STALL_BARRIER] > MAX(e->stalls[STALL_MEMORY], e->stalls[STALL_ON_CHIP]))
        prediction_say(p, LIMITER_LATENCY,
                       "give each thread several elements between barriers, or use smaller blocks",
                       "the warps spend most of their time waiting at barriers");
    else if (e->stalls[STALL_MEMORY] > e->stalls[STALL_ON_CHIP])
        prediction_say(p, LIMITER_LATENCY,
                       "let each thread load several elements before it uses the first, for "
                       "example as one float4",
                       "each thread keeps too few loads in flight");
    else
        prediction_say(p, LIMITER_LATENCY,
                       "give each thread several elements, so that it has independent work",
                       "each instruction waits for the one before it");
}

static void explain_waiting(const launch_estimate *e, prediction *p)
{
    if (e->waits.is_lock)
        prediction_say(p, LIMITER_CHAIN,
                       "replace the lock with one atomic, or let each block store its own part for "
                       "a second kernel",
                       "%s take turns to hold a lock", blocks_text(e).text);
    else if (e->waits.kind == WAITS_IN_CHAIN)
        prediction_say(
            p, LIMITER_CHAIN,
            "use fewer and larger blocks, or let a block publish its own part before it waits",
            "each of %s waits for the one before it", blocks_text(e).text);
    else
        prediction_say(p, LIMITER_CHAIN, "use larger tiles, and let a whole warp look back at once",
                       "each of %s looks far back for one that has finished", blocks_text(e).text);
}

/// L1 and shared memory are one unit, which is named after the one that uses it more.
static time_limiter busiest_unit(const launch_estimate *e, double *cycles)
{
    time_limiter busiest =
        e->busy[LIMITER_L1] > e->busy[LIMITER_SHARED] ? LIMITER_L1 : LIMITER_SHARED;
    *cycles = e->busy[LIMITER_L1] + e->busy[LIMITER_SHARED];
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        if (e->busy[unit] > *cycles) busiest = unit, *cycles = e->busy[unit];
    return busiest;
}

void explain_launch(const launch_estimate *e, prediction *p)
{
    double busy = 0;
    const time_limiter unit = busiest_unit(e, &busy);
    const bool is_cards = unit == LIMITER_DRAM || unit == LIMITER_ATOMICS;
    if (e->waiting_cycles > 0.35 * e->cycles)
        explain_waiting(e, p);
    else if (e->straggler_cycles > 0.35 * e->cycles)
        prediction_say(p, LIMITER_LATENCY, "divide the work evenly between the blocks",
                       "one block goes on long after the others have ended");
    else if (busy < SATURATED * e->cycles)
        explain_latency(e, p);
    else if (!is_cards && 2 * blocks_of(e) <= CARD.multiprocessors)
        prediction_say(p, unit, "launch more blocks, so that every multiprocessor has some",
                       "with only %s, most of the %u multiprocessors are idle", blocks_text(e).text,
                       CARD.multiprocessors);
    else
        explain_unit(e, unit, p);
}
