/**
 * @file call.c
 * @brief Calls, returns and the threads' stacks.
 */
#include "warpsim/machine/execute.h"
#include "warpsim/ptx/addresses.h"

enum { FRAME_ALIGNMENT = 16, MAX_CALL_DEPTH = 4096 };

void stack_reserve(warp *w, uint32_t bytes)
{
    const uint64_t wanted = (uint64_t)ROUND_UP(bytes, FRAME_ALIGNMENT) * WARP_SIZE;
    region *local = &w->local;
    if (wanted <= local->size) return;
    const uint64_t size = MAX(wanted, 2 * local->size);
    local->bytes = must_have(realloc(local->bytes, size));
    memset(local->bytes + local->size, GARBAGE_BYTE, size - local->size);
    local->size = size;
}

static uint32_t top_at_depth(const warp *w, uint32_t depth, unsigned lane)
{
    return depth ? w->calls.items[depth - 1].lanes[lane].top : w->launch->code->frame_bytes;
}

uint32_t stack_top(const warp *w, unsigned lane)
{
    return top_at_depth(w, w->running.depth, lane);
}

static uint32_t base_at_depth(const warp *w, uint32_t depth, unsigned lane)
{
    return depth ? ROUND_UP(top_at_depth(w, depth - 1, lane), FRAME_ALIGNMENT) : 0;
}

static const linked_function *function_at(const program *code, uint64_t address, uint32_t arguments)
{
    const uint64_t number = address - FUNCTION_WINDOW;
    if (number >= code->function_count) return NULL;
    const linked_function *callee = &code->functions[number];
    return callee->is_linked && callee->parameters.count == arguments ? callee : NULL;
}

/// Returns false if the stack is full.
static bool enter_frame(warp *w, const instruction *call, const linked_function *callee,
                        unsigned lane)
{
    const program *code = w->launch->code;
    const path *from = &w->running;
    const uint32_t base = base_at_depth(w, from->depth + 1, lane);
    if (from->depth == MAX_CALL_DEPTH || base + callee->frame_bytes > MAX_STACK_BYTES) return false;
    stack_reserve(w, base + callee->frame_bytes);
    LIST_RESERVE(&w->calls, from->depth + 1);
    call_level *level = &w->calls.items[from->depth];
    level->lanes[lane].return_pc = from->pc + 1;
    level->lanes[lane].call_place = from->call_place;
    level->lanes[lane].caller = from->caller;
    level->lanes[lane].top = base + callee->frame_bytes;

    const uint32_t caller_base = base_at_depth(w, from->depth, lane);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const slot parameter = callee->parameters.items[i];
        write_lane(w, parameter, lane,
                   caller_base + code->arguments.items[call->first_argument + i]);
        *warp_tags(w, parameter) &= ~lane_bit(lane);
    }
    write_lane(w, code->stack_pointer, lane, base);
    return true;
}

bool call_function(warp *w, const instruction *step)
{
    if (stop_if_out_of_budget(w, step)) return false;
    const path *from = &w->running;
    use_value(w, step, step->in[0], from->lanes, USE_ADDRESS);
    site *where = site_on_path(from, step);
    FOR_EACH_LANE (lane, from->lanes) {
        const uint64_t address = read_lane(w, step->in[0], lane);
        const linked_function *callee = function_at(w->launch->code, address, step->argument_count);
        if (!callee || !enter_frame(w, step, callee, lane)) {
            const fault f = {callee ? FAULT_STACK_OVERFLOW : FAULT_BAD_CALL, .lane = lane,
                             .step = step, .address = address};
            raise_fault(w, f, OUTCOME_ILLEGAL_ADDRESS);
            return false;
        }
        path_park(w, (path){callee->entry, from->depth + 1, lane_bit(lane), PATH_READY,
                            from->call_place * 31 + step->place, where->in_library ? NULL : where});
    }
    return false;
}

bool return_from_function(warp *w, const instruction *step)
{
    (void)step;
    const uint32_t depth = w->running.depth - 1;
    const call_level *level = &w->calls.items[depth];
    FOR_EACH_LANE (lane, w->running.lanes) {
        write_lane(w, w->launch->code->stack_pointer, lane, base_at_depth(w, depth, lane));
        path_park(w, (path){level->lanes[lane].return_pc, depth, lane_bit(lane), PATH_READY,
                            level->lanes[lane].call_place, level->lanes[lane].caller});
    }
    return false;
}
