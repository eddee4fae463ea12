/**
 * @file call.c
 * @brief Calls, returns and the threads' stacks.
 */
#include "warpsim/machine/execute.h"
#include "warpsim/ptx/addresses.h"

enum { MAX_CALL_DEPTH = 4096 };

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
    return depth ? w->calls.items[depth - 1].lanes[lane].top
                 : w->launch->code->frame_bytes + w->kernel_tops[lane];
}

uint32_t stack_top(const warp *w, unsigned lane)
{
    return top_at_depth(w, w->running.depth, lane);
}

static uint32_t base_at_depth(const warp *w, uint32_t depth, unsigned lane)
{
    return depth ? ROUND_UP(top_at_depth(w, depth - 1, lane), FRAME_ALIGNMENT) : 0;
}

void move_stack_top(warp *w, const instruction *step, lane_mask lanes)
{
    const uint32_t depth = w->running.depth, limit = machine_stack_limit(w->launch->machine);
    use_value(w, step, step->in[0], lanes, USE_OPERAND);
    untag_results(w, step, lanes);
    FOR_EACH_LANE (lane, lanes) {
        const uint64_t given = MIN(read_lane(w, step->in[0], lane), MAX_STACK_BYTES);
        const uint32_t old = stack_top(w, lane),
                       start = step->in_count ? ROUND_UP(old, FRAME_ALIGNMENT) : old;
        const uint32_t top = step->out_count ? start + given : MIN(given, old);
        if (top > MIN(limit + w->launch->code->frame_bytes + w->launch->code->fixed_stack_bytes,
                      MAX_STACK_BYTES)) {
            const fault f = {FAULT_STACK_OVERFLOW, .lane = lane, .step = step, .offset = depth,
                             .limit = limit};
            raise_fault(w, f, OUTCOME_ILLEGAL_ADDRESS);
            return;
        }
        stack_reserve(w, top);
        w->has_kernel_tops = true;
        *(depth ? &w->calls.items[depth - 1].lanes[lane].top : &w->kernel_tops[lane]) += top - old;
        if (step->out_count) write_lane(w, step->out[0], lane, start);
    }
}

static const linked_function *function_at(const program *code, uint64_t address, uint32_t arguments)
{
    const uint64_t number = address - FUNCTION_WINDOW;
    if (number >= code->function_count) return NULL;
    const linked_function *callee = &code->functions[number];
    return callee->is_linked && callee->parameters.count == arguments ? callee : NULL;
}

static bool is_running(const warp *w, const linked_function *function, unsigned lane)
{
    for (uint32_t depth = 0; depth < w->running.depth; depth++)
        if (w->calls.items[depth].lanes[lane].callee == function) return true;
    return false;
}

static uint32_t card_top_after_call(const warp *w, const linked_function *callee, unsigned lane)
{
    const uint32_t depth = w->running.depth;
    const size_t kernel = w->launch->code->kernel - w->launch->code->module->functions.items;
    return callee->card_bytes + (depth ? w->calls.items[depth - 1].lanes[lane].card_top
                                       : w->launch->code->functions[kernel].card_bytes);
}

/// Raises a fault, and returns false, if there is no room for the call.
static bool has_room(warp *w, const instruction *call, const linked_function *callee, unsigned lane)
{
    const uint32_t depth = w->running.depth, card_top = card_top_after_call(w, callee, lane);
    const uint64_t limit = w->launch->machine->stack_limit;
    fault f = {FAULT_STACK_OVERFLOW, .lane = lane, .step = call, .offset = depth + 1,
               .limit = limit};
    // Without recursion, the driver knows what a kernel needs and provides it.
    if (card_top > limit && is_running(w, callee, lane)) {
        raise_fault(w, f, OUTCOME_ILLEGAL_ADDRESS);
    } else if (depth == MAX_CALL_DEPTH ||
               base_at_depth(w, depth + 1, lane) + callee->frame_bytes > MAX_STACK_BYTES) {
        f.kind = FAULT_UNSUPPORTED;
        f.text = "so deep a chain of calls";
        raise_fault(w, f, OUTCOME_UNSUPPORTED);
    }
    return !w->launch->outcome;
}

static void enter_frame(warp *w, const instruction *call, const linked_function *callee,
                        unsigned lane)
{
    const program *code = w->launch->code;
    const path *from = &w->running;
    const uint32_t base = base_at_depth(w, from->depth + 1, lane);
    stack_reserve(w, base + callee->frame_bytes);
    LIST_RESERVE(&w->calls, from->depth + 1);
    call_level *level = &w->calls.items[from->depth];
    level->lanes[lane].return_pc = from->pc + 1;
    level->lanes[lane].call_place = from->call_place;
    level->lanes[lane].caller = from->caller;
    level->lanes[lane].top = base + callee->frame_bytes;
    level->lanes[lane].card_top = card_top_after_call(w, callee, lane);
    level->lanes[lane].callee = callee;

    const uint32_t caller_base = base_at_depth(w, from->depth, lane);
    for (uint32_t i = 0; i < call->argument_count; i++) {
        const slot parameter = callee->parameters.items[i];
        write_lane(w, parameter, lane,
                   caller_base + code->arguments.items[call->first_argument + i]);
        *warp_tags(w, parameter) &= ~lane_bit(lane);
    }
    write_lane(w, code->stack_pointer, lane, frame_pointer(base));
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
        if (!callee)
            raise_fault(w, (fault){FAULT_BAD_CALL, .lane = lane, .step = step, .address = address},
                        OUTCOME_ILLEGAL_ADDRESS);
        if (!callee || !has_room(w, step, callee, lane)) return false;
        enter_frame(w, step, callee, lane);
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
        write_lane(w, w->launch->code->stack_pointer, lane,
                   frame_pointer(base_at_depth(w, depth, lane)));
        path_park(w, (path){level->lanes[lane].return_pc, depth, lane_bit(lane), PATH_READY,
                            level->lanes[lane].call_place, level->lanes[lane].caller});
    }
    return false;
}
