/**
 * @file services.c
 * @brief Instructions that ask something of the machine: fences, the clock, the heap, `assert`.
 */
#include "warpsim/machine/execute.h"

static uint64_t heap_allocate(warp *w, const instruction *step, uint64_t size)
{
    const region *r =
        region_allocate(w->launch->machine, REGION_HEAP, size, site_on_path(&w->running, step));
    return r ? r->base : 0;
}

static void heap_free(warp *w, const instruction *step, unsigned lane, uint64_t address)
{
    if (!address) return;
    machine *m = w->launch->machine;
    region *r = region_near(&m->memory, address);
    if (r && r->kind == REGION_HEAP && r->base == address && r->bytes) {
        region_free(m, r, site_on_path(&w->running, step));
        return;
    }
    const fault f = {FAULT_BAD_FREE, .lane = lane, .step = step, .address = address, .region = r};
    raise_fault(w, f, OUTCOME_OK);
}

static void fail_assertion(warp *w, const instruction *step, unsigned lane)
{
    char *condition = device_string(w, lane, read_lane(w, step->in[0], lane));
    const fault f = {FAULT_ASSERT, .lane = lane, .step = step, .text = condition};
    raise_fault(w, f, OUTCOME_ASSERT);
    free(condition);
}

static uint64_t serve_lane(warp *w, const instruction *step, lane_mask lanes, unsigned lane)
{
    const uint64_t first = read_lane(w, step->in[0], lane);
    switch (step->form.opcode) {
    case OP_ACTIVEMASK: return lanes;
    case OP_CLOCK: return w->launch->machine->clock + w->launch->instructions;
    case OP_PRINTF: return device_printf(w, lane, first, read_lane(w, step->in[1], lane));
    case OP_MALLOC: return heap_allocate(w, step, first);
    case OP_FREE: heap_free(w, step, lane, first); return 0;
    case OP_ASSERT: fail_assertion(w, step, lane); return 0;
    default: return 0;
    }
}

/// What a service costs against the budget, for each lane; on a card each is a long routine.
static uint64_t cost_of(ptx_opcode opcode)
{
    return opcode == OP_PRINTF ? 100 : opcode == OP_MALLOC || opcode == OP_FREE ? 20 : 0;
}

void run_service(warp *w, const instruction *step, lane_mask lanes)
{
    const ptx_opcode opcode = step->form.opcode;
    fault f = {.lane = first_lane(lanes), .step = step, .text = step->unsupported};
    if (opcode == OP_FENCE) {
        NOTIFY(w->launch->machine, fenced, w, step, lanes);
    } else if (opcode == OP_SLEEP) {
        note_poll(w, 0);
    } else if (opcode == OP_TRAP) {
        f.kind = FAULT_TRAP;
        raise_fault(w, f, OUTCOME_TRAP);
    } else if (opcode == OP_UNSUPPORTED) {
        f.kind = FAULT_UNSUPPORTED;
        raise_fault(w, f, OUTCOME_UNSUPPORTED);
    } else {
        for (unsigned i = 0; i < step->in_count; i++)
            use_value(w, step, step->in[i], lanes, USE_OPERAND);
        untag_results(w, step, lanes);
        charge(w->launch, cost_of(opcode) * lane_count(lanes));
        FOR_EACH_LANE (lane, lanes) {
            const uint64_t result = serve_lane(w, step, lanes, lane);
            if (step->out_count) write_lane(w, step->out[0], lane, result);
        }
    }
}
