/**
 * @file work.c
 * @brief Decides how many of a grid's blocks each traced one stands for.
 */
#include "warpsim/model/work.h"

#include "warpsim/card.h"

static uint64_t number_of_block(const block_work *b)
{
    return b->trace->number;
}

/// Blocks that were not followed are taken to be like the nearest run of blocks that were. The
/// first and last blocks are often unlike the rest, so they stand for themselves alone.
static void weigh_blocks(launch_work *work)
{
    block_work *first = work->blocks.items, *end = first + work->blocks.count;
    const uint64_t count = work->trace->block_count;
    double from = 0, to = (double)count;
    if (end - first > 2 && number_of_block(end - 1) == count - 1) (--end)->stands_for = 1, to--;
    if (end - first > 1 && number_of_block(first) == 0) (first++)->stands_for = 1, from++;
    for (block_work *run = first, *after; run < end; run = after) {
        for (after = run + 1;
             after < end && number_of_block(after) == number_of_block(after - 1) + 1;)
            after++;
        const double border =
            after == end ? to
                         : (double)(number_of_block(after - 1) + 1 + number_of_block(after)) / 2;
        for (block_work *b = run; b < after; b++)
            b->stands_for = (border - from) / (double)(after - run);
        from = border;
    }
}

launch_work work_of(const launch_trace *trace, const recipe *recipes)
{
    launch_work work = {trace, recipes, .is_cut_short = true};
    work.fit =
        occupancy_of(trace->block_threads, trace->code->resources.registers, trace->shared_bytes);
    work.fit.blocks = MAX(work.fit.blocks, 1);
    work.waves = MAX((double)trace->block_count / (work.fit.blocks * CARD.multiprocessors), 1);
    LIST_EACH (b, &trace->blocks) work.is_cut_short &= !b->has_ended;
    LIST_EACH (b, &trace->blocks)
        if ((b->has_ended || work.is_cut_short) && b->instructions > 0)
            LIST_PUSH(&work.blocks,
                      (block_work){b, .warps = NEW_ARRAY(op_list, trace->block_warps)});
    if (work.blocks.count) weigh_blocks(&work);
    LIST_EACH (b, &work.blocks) {
        for (uint32_t w = 0; w < trace->block_warps; w++) schedule_warp(&work, b, w);
        free(b->line_numbers.cells);
    }
    return work;
}

void work_free(launch_work *work)
{
    LIST_EACH (b, &work->blocks) {
        for (uint32_t w = 0; w < work->trace->block_warps; w++) LIST_FREE(&b->warps[w]);
        free(b->warps);
        LIST_FREE(&b->lines);
        LIST_FREE(&b->touches);
        LIST_FREE(&b->links);
        LIST_FREE(&b->episode_weights);
    }
    LIST_FREE(&work->blocks);
}
