/**
 * @file block.c
 * @brief A block's life: its warps take turns, and meet at barriers.
 */
#include "warpsim/machine/execute.h"

static void create_warp(block *b, uint32_t number)
{
    launch *l = b->launch;
    const program *code = l->code;
    warp *w = &b->warps[number];
    const size_t own_bytes = (size_t)(code->rows - code->common_rows) * ROW_BYTES;
    const uint32_t threads = MIN(l->block_threads - number * WARP_SIZE, WARP_SIZE);
    w->own_rows = memset(must_have(aligned_alloc(ROW_BYTES, own_bytes)), GARBAGE_BYTE, own_bytes);
    w->origins[0] = (uintptr_t)l->common_rows;
    w->origins[1] = (uintptr_t)w->own_rows - (size_t)code->common_rows * ROW_BYTES;
    w->first_own_slot = 2 * code->common_rows;
    w->tags = NEW_ARRAY(lane_mask, code->rows);
    w->block = b;
    w->launch = l;
    w->number = number;
    w->present = ALL_LANES >> (WARP_SIZE - threads);
    w->local.kind = REGION_LOCAL;
    w->local.notes = new_notes(l->machine);
    stack_reserve(w, code->frame_bytes);
    preset_warp(w);
}

void block_create(block *b, launch *l)
{
    b->launch = l;
    b->shared.kind = REGION_SHARED;
    b->shared.notes = new_notes(l->machine);
    b->shared.size = l->code->dynamic_shared_offset + l->dynamic_shared_bytes;
    b->shared.bytes = allocate(b->shared.size, 1);
    b->warps = NEW_ARRAY(warp, l->block_warps);
    for (uint32_t i = 0; i < l->block_warps; i++) create_warp(b, i);
}

void block_destroy(block *b)
{
    const machine *m = b->launch->machine;
    for (warp *w = b->warps; w < b->warps + b->launch->block_warps; w++) {
        NOTIFY(m, region_ending, &w->local);
        free(w->local.notes);
        free(w->local.bytes);
        free(w->own_rows);
        free(w->tags);
        LIST_FREE(&w->calls);
    }
    NOTIFY(m, region_ending, &b->shared);
    free(b->shared.notes);
    free(b->shared.bytes);
    free(b->warps);
}

VECTORISED void block_start(block *b, extent index)
{
    const launch *l = b->launch;
    b->number = index.x + l->grid.x * (index.y + (uint64_t)l->grid.y * index.z);
    b->index = index;
    if (b->has_gates) memset(b->barriers, 0, sizeof b->barriers);
    b->is_followed = b->has_ended = b->was_overtaken = b->has_gates = false;
    memset(b->shared.bytes, GARBAGE_BYTE, b->shared.size);
    for (warp *w = b->warps, *end = w + l->block_warps; w < end; w++) {
        if (w->may_have_tags || l->starts_tagged)
            memcpy(w->tags, l->first_tags, l->code->rows * sizeof *w->tags);
        w->may_have_tags = l->starts_tagged;
        w->live = w->present;
        w->weight = 1;
        if (w->has_kernel_tops) memset(w->kernel_tops, 0, sizeof w->kernel_tops);
        w->waiting[0] = (path){.lanes = w->present};
        w->waiting_count = 1;
        w->polled = w->polled_before = w->idle_rounds = w->polling_rounds = w->slept = 0;
        w->timed_out = w->cluster_arrived = w->cluster_passes = w->is_counted = 0;
    }
    preset_block(b);
    NOTIFY(l->machine, block_starting, b);
    const unsigned sort = b->is_followed ? IN_FOLLOWED_BLOCK : 0;
    b->access_hooks[false] = l->machine->access_hooks[sort].items;
    b->access_hooks[true] = l->machine->access_hooks[sort | IN_SHARED_MEMORY].items;
    const bool is_watched = l->starts_tagged || b->is_followed;
    for (warp *w = b->warps, *end = w + l->block_warps; w < end; w++) w->is_watched = is_watched;
}

turn_result block_run(block *b)
{
    for (const launch *l = b->launch;;) {
        const round_result round = warps_run(b);
        if (l->outcome) return TURN_STEPPED_ASIDE;
        if (!round.has_threads) return TURN_ENDED_BLOCK;
        const bool may_go_on = b->has_gates && barriers_settle(b);
        if (round.stepped_aside || l->outcome) return TURN_STEPPED_ASIDE;
        if (!b->has_gates)
            barrier_open_for_all(b);
        else if (!may_go_on)
            return TURN_HELD_UP;
        // By its first barrier a block has drawn its ticket, if it uses one.
        if (l->machine->runs_backwards && !b->was_overtaken) {
            b->was_overtaken = true;
            return TURN_STEPPED_ASIDE;
        }
    }
}
