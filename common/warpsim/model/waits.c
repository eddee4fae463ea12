/**
 * @file waits.c
 * @brief Finds out whether each block waits for a flag that the block before it writes.
 */
#include "warpsim/model/contention.h"

typedef struct {
    op_place place;
    uint32_t pc;
    const trace_request *request; /**< NULL if there is no such operation. */
} found_op;

static bool overlap(const block_work *a, const trace_request *first, const block_work *b,
                    const trace_request *second)
{
    if (first->array != second->array) return false;
    memory_access one, other;
    trace_unpack(a->trace, first, &one);
    trace_unpack(b->trace, second, &other);
    FOR_EACH_LANE (i, one.lanes)
        FOR_EACH_LANE (k, other.lanes)
            if (one.offsets[i] / other.size == other.offsets[k] / other.size) return true;
    return false;
}

static bool is_earlier(const trace_request *request, found_op than)
{
    return !than.request || request->moment < than.request->moment;
}

/// The block's first write, other than a poll, to what the poll of block @p reader reads.
static found_op first_signal(const launch_work *work, const block_work *b, const block_work *reader,
                             const trace_request *poll)
{
    found_op first = {0};
    for (uint32_t w = 0; w < work->trace->block_warps; w++) {
        LIST_EACH (o, &b->warps[w]) {
            if ((o->kind != OP_STORE && o->kind != OP_ATOMIC) || work->recipes[o->pc].is_poll)
                continue;
            const trace_request *request = &b->trace->warps[w].requests.items[o->request];
            if (request->memory != REGION_LOCAL && is_earlier(request, first) &&
                overlap(b, request, reader, poll))
                first = (found_op){{w, o->id}, o->pc, request};
        }
    }
    return first;
}

static found_op first_poll(const launch_work *work, const block_work *b)
{
    found_op first = {0};
    for (uint32_t w = 0; w < work->trace->block_warps; w++) {
        LIST_EACH (o, &b->warps[w]) {
            if ((o->kind != OP_LOAD && o->kind != OP_ATOMIC) || !work->recipes[o->pc].is_poll)
                continue;
            const trace_request *request = &b->trace->warps[w].requests.items[o->request];
            if (is_earlier(request, first)) first = (found_op){{w, o->id}, o->pc, request};
        }
    }
    return first;
}

static bool takes_flag(const launch_work *work, found_op poll)
{
    const ptx_form *form = &work->trace->code->code.items[poll.pc].form;
    return poll.request->kind == ACCESS_ATOMIC &&
           (form->mode == MODE_CAS || form->mode == MODE_EXCH);
}

block_waits waits_of(const launch_work *work)
{
    bool polls = false;
    for (size_t pc = 0; pc < work->trace->code->code.count; pc++)
        polls |= work->recipes[pc].is_poll;
    for (size_t i = 1; polls && i + 1 < work->blocks.count; i++) {
        const block_work *b = &work->blocks.items[i], *next = b + 1;
        const found_op poll = first_poll(work, b), next_poll = first_poll(work, next);
        if (next->trace->number != b->trace->number + 1 || !poll.request || !next_poll.request)
            continue;
        const found_op signal = first_signal(work, b, next, next_poll.request);
        if (!signal.request) continue;
        // At a barrier across the grid, all signal first too, but all wait at one place.
        const bool is_chain = poll.request->moment < signal.request->moment;
        if (!is_chain && signal.request->kind == ACCESS_ATOMIC &&
            overlap(b, signal.request, b, poll.request))
            break;
        return (block_waits){is_chain ? WAITS_IN_CHAIN : WAITS_LOOKING_BACK,
                             b,
                             poll.place,
                             signal.place,
                             lane_count(next_poll.request->lanes),
                             is_chain && takes_flag(work, poll) &&
                                 overlap(b, poll.request, next, next_poll.request)};
    }
    return (block_waits){.kind = WAITS_FOR_NONE};
}
