/**
 * @file schedule.c
 * @brief Turns a warp's trace into operations, and finds what each must wait for.
 */
#include "warpsim/model/order.h"
#include "warpsim/model/pending.h"
#include "warpsim/model/speeds.h"

/// Addresses and counters take some registers, and loads in flight can have the rest.
/// ptxas keeps about a quarter for them, if other values leave that many.
enum { WORKING_REGISTERS = 6, USUAL_REGISTERS = 32, RESERVED_REGISTERS = 4, WIDEST_LOAD = 4 };

/// PTX has the thread's number and the parameters at hand. A card must fetch them.
enum { PROLOGUE_ISSUES = 6 };

/// The latest store to global or to shared memory, which a later load may not pass.
typedef struct {
    uint32_t id, address_writer;
    slot address;
    bool one_base; /**< All the stretch's stores differ only by constants from this address. */
} latest_store;

typedef struct {
    const launch_work *work;
    block_work *block;
    uint32_t warp_number;
    const trace_request *request, *requests_end;
    const uint8_t *match_groups;
    op_list *ops;
    size_t stretch;    /**< Where the operations start that are not yet in order. */
    uint32_t *writers; /**< For each row of registers, the id that last wrote it. */
    uint32_t *last_at; /**< For each instruction, its latest id. */
    float *ready;      /**< For each id, when a compiler would expect its result. */
    float *ways;
    float stretch_start;
    uint32_t stretch_id; /**< Of its first instruction. */
    uint32_t *read_in; /**< For each row, the last `stretch_id` in which it was read or written. */
    int input_words;   /**< The registers that bring values into the stretch. */
    int live_words;    /**< Those, and the ones whose values are for later. */
    latest_store stores[2];
    uint32_t condition, condition_end; /**< The predicate that replaces a branch, and how far. */
    uint32_t round, last_request_pc, last_request_offset;
    pending_work pending;
    double spills_owed;
    op next; /**< What the next operation starts as. */
} scheduler;

/// There is room for only a few producers, so the latest ones are kept.
static void wait_for(const scheduler *s, op *o, uint32_t id)
{
    uint32_t *earliest = o->producers;
    for (uint32_t *p = o->producers; p < o->producers + MAX_PRODUCERS; p++) {
        if (*p == id) return;
        if (!*p) {
            *p = id;
            return;
        }
        if (s->ready[*p] < s->ready[*earliest]) earliest = p;
    }
    if (s->ready[id] > s->ready[*earliest]) *earliest = id;
}

static uint32_t latest_producer(const scheduler *s, const op *o)
{
    uint32_t latest = 0;
    for (unsigned k = 0; k < MAX_PRODUCERS; k++)
        if (s->ready[o->producers[k]] > s->ready[latest]) latest = o->producers[k];
    return latest;
}

/// What the stretch reads is surely in registers. So is what it carries past, for later use.
static unsigned registers_for_loads(const scheduler *s)
{
    const int known = (int)s->work->trace->code->resources.registers;
    const int registers = known ? known : USUAL_REGISTERS;
    const int wanted = MAX(registers - WORKING_REGISTERS - s->input_words, registers / 4);
    const int spare = known ? known - RESERVED_REGISTERS - s->live_words : wanted;
    return MIN(wanted, MAX(spare, WIDEST_LOAD));
}

/// A load can start only if it has registers to load into.
static void limit_loads_in_flight(const scheduler *s)
{
    const unsigned room = registers_for_loads(s);
    const op *oldest = s->ops->items + s->stretch;
    unsigned words = 0;
    for (op *o = s->ops->items + s->stretch; o < s->ops->items + s->ops->count; o++) {
        if (o->kind != OP_LOAD) continue;
        for (words += o->words; words > room && oldest < o; oldest++)
            if (oldest->kind == OP_LOAD)
                words -= oldest->words, o->producers[MAX_PRODUCERS - 1] = oldest->id;
    }
}

static void end_stretch(scheduler *s)
{
    order_by_urgency(s->ops->items + s->stretch, s->ops->count - s->stretch, s->ways);
    limit_loads_in_flight(s);
    s->stretch = s->ops->count;
    s->stores[0].one_base = s->stores[1].one_base = true;
    s->stores[0].address = s->stores[1].address = SLOT_ZERO;
    s->round = s->input_words = 0;
    s->stretch_id = s->next.id + 1;
}

/// The compiler keeps a load behind a store, unless it can see that they are at different places.
static void keep_memory_order(scheduler *s, const instruction *step, const recipe *r, op *o)
{
    latest_store *store = &s->stores[o->kind == OP_SHARED];
    const uint32_t address_writer = s->writers[slot_row(step->in[0])];
    const bool same_base =
        store->address == step->in[0] && (store->address_writer == address_writer || s->round);
    if (!r->is_read_only && store->address && !(store->one_base && same_base && !r->skips_l1) &&
        step->form.role != ROLE_STORE)
        wait_for(s, o, store->id);
    if (step->form.role != ROLE_STORE) return;
    *store = (latest_store){o->id, address_writer, step->in[0],
                            store->one_base && (same_base || !store->address)};
}

static void follow_pending(scheduler *s, const instruction *step, op *o)
{
    const id_range awaited = pending_follow(&s->pending, s->work->trace->code, step, o->id);
    for (const uint32_t *id = awaited.first; id != awaited.end; id++) wait_for(s, o, *id);
}

/// How often a warp polled here depends on the simulator's order of blocks, so only once counts.
static bool polls_again(scheduler *s, const recipe *r, const op *o)
{
    const trace_request *request = s->request;
    const uint32_t offset =
        request->is_dense
            ? request->offsets
            : s->block->trace->offsets.items[request->offsets + first_lane(request->lanes)];
    const bool again =
        r->is_poll && s->last_request_pc == o->pc + 1 && s->last_request_offset == offset;
    s->last_request_pc = o->pc + 1, s->last_request_offset = offset;
    return again;
}

/// The compiler moves nothing across the use of a gate, but a copy does not hold its warp.
static void use_gate(scheduler *s, const instruction *step, const trace_request *request, op *o)
{
    if (form_is(&step->form, "wgmma")) return;
    if (!o->link) {
        LIST_PUSH(&s->block->links, (gate_link){0});
        o->link = s->block->links.count;
    }
    gate_link *link = &s->block->links.items[o->link - 1];
    *(request->gate == WAITS_AT_GATE ? &link->awaited_phase : &link->signalled_phase) =
        request->offsets;
    link->signaller = request->gate == COPIES_SIGNAL_GATE ? pending_last_copy(&s->pending) : o->id;
    o->holds_warp |= !form_copies(&step->form);
}

/// Returns false if the operation is to be left out.
static bool take_requests(scheduler *s, const instruction *step, const recipe *r, op *o)
{
    const bool has_request = s->request < s->requests_end && s->request->position == o->id - 1;
    const bool counts = o->cost.issues > 0 && !(has_request && polls_again(s, r, o));
    o->request = s->request - s->block->trace->warps[s->warp_number].requests.items;
    for (; s->request < s->requests_end && s->request->position == o->id - 1; s->request++) {
        if (s->request->gate)
            use_gate(s, step, s->request, o);
        else if (counts && o->cost.pipe != PIPE_TENSOR) // wgmma has its own way into shared memory.
            price_request(s->work, s->block, s->warp_number, s->request, o);
    }
    if (counts && has_request && !o->link) keep_memory_order(s, step, r, o);
    if (r->cost.pipe == PIPE_LSU && step->form.row->timing == TIME_EXCHANGE)
        o->kind = OP_SHARED, o->passes = 1;
    if (step->form.role == ROLE_STORE) o->cost.latency = 1;
    return counts || o->link;
}

static void shape_control(const instruction *step, const recipe *r, op *o, bool jumps)
{
    o->holds_warp |= r->is_boundary;
    if (r->waits_for_block && !o->link) o->kind = OP_BARRIER;
    if (step->form.role == ROLE_BRANCH || step->form.role == ROLE_CALL ||
        step->form.role == ROLE_RETURN)
        o->cost.latency = jumps ? (float)SPEEDS.branch : o->cost.latency;
}

/// ptxas says only how many bytes it spills, so they are spread evenly through the code.
static void charge_spills(scheduler *s, op *o)
{
    const program *code = s->work->trace->code;
    const double passes =
        (code->resources.spill_load_bytes + 4.0 * code->resources.spill_store_bytes) / 4;
    s->spills_owed += passes / (double)code->code.count;
    if (s->spills_owed < 1 || o->kind != OP_COMPUTE || o->holds_warp) return;
    o->kind = OP_SHARED, o->passes = (float)s->spills_owed, o->cost.issues++;
    s->block->totals.local_passes += o->weight * s->spills_owed;
    s->spills_owed = 0;
}

static void keep(scheduler *s, const instruction *step, const recipe *r, op *o, bool jumps)
{
    shape_control(step, r, o, jumps);
    follow_pending(s, step, o);
    charge_spills(s, o);
    s->ready[o->id] = MAX(s->ready[latest_producer(s, o)], s->stretch_start) + expected_latency(o);
    s->block->totals.flops += (double)o->weight * r->flops * WARP_SIZE;
    LIST_PUSH(s->ops, *o);
    if (!o->holds_warp) return;
    s->stretch_start = s->ready[o->id];
    end_stretch(s);
}

/// PTX gives a factor of halves twice the registers that it has on the card.
static unsigned words_loaded(const instruction *step)
{
    const unsigned words = step->out_count * (1 + slot_is_wide(step->out[0]));
    const bool is_doubled =
        words == 8 && step->form.type == TYPE_F16 && form_is(&step->form, "wmma");
    return is_doubled ? words / 2 : words;
}

static op start_op(scheduler *s, const instruction *step, const recipe *r, uint32_t pc)
{
    op o = s->next;
    o.pc = pc, o.cost = r->cost, o.first_touch = s->block->touches.count, o.skips_l1 = r->skips_l1;
    for (unsigned i = 0; i < step->in_count; i++) {
        const uint32_t row = slot_row(step->in[i]);
        if (row < s->work->trace->code->common_rows) continue;
        if (s->read_in[row] != s->stretch_id && s->writers[row])
            s->input_words += 1 + slot_is_wide(step->in[i]);
        s->read_in[row] = s->stretch_id;
        wait_for(s, &o, s->writers[row]);
    }
    for (unsigned i = 0; i < step->out_count; i++)
        s->read_in[slot_row(step->out[i])] = s->stretch_id;
    if (step->guard) wait_for(s, &o, s->writers[slot_row(step->guard)]);
    if (pc < s->condition_end) wait_for(s, &o, s->condition);
    if (has_match_groups(step)) o.cost = match_cost(*s->match_groups++);
    if (r->cost.pipe == PIPE_LSU) o.words = MIN(words_loaded(step), UINT8_MAX);
    return o;
}

/// Instructions under a predicate are issued even if no lane wants them. One operation stands for
/// all.
static isa_cost idle_cost(const scheduler *s, uint32_t from, uint32_t to, float *passes)
{
    isa_cost cost = {PIPE_ALU, 0, 0, 1};
    for (uint32_t pc = from; pc < MIN(to, s->condition_end); pc++) {
        const isa_cost *skipped = &s->work->recipes[pc].cost;
        cost.issues += skipped->issues;
        cost.busy += skipped->pipe == PIPE_ALU ? skipped->busy : 0;
        *passes += skipped->pipe == PIPE_LSU ? (float)SPEEDS.idle_passes : 0;
    }
    return cost;
}

static void schedule_instruction(scheduler *s, uint32_t pc, uint32_t next_pc)
{
    const instruction *step = &s->work->trace->code->code.items[pc];
    const recipe *r = &s->work->recipes[pc];
    s->next.id++;
    if (s->next.id == s->stretch_id) s->live_words = r->live_words;
    op o = start_op(s, step, r, pc);
    const bool goes_round = r->is_unrolled && step->form.role == ROLE_BRANCH && next_pc <= pc;
    const bool is_inner_round = r->is_unrolled && s->round + 1 < UNROLLED_ROUNDS &&
                                (goes_round || step->form.role != ROLE_BRANCH);
    const bool is_follower = r->leader && r->leader != pc + 1;
    if (is_inner_round || is_follower) o.cost.issues = 0;
    s->round += goes_round && is_inner_round;
    if (r->is_predicate && step->guard)
        s->condition = latest_producer(s, &o),
        s->condition_end = MAX(step->target, step->otherwise);
    if (next_pc <= pc) s->condition_end = 0;
    if (r->is_predicate && next_pc > pc + 1)
        o.cost = idle_cost(s, pc + 1, next_pc, &o.passes),
        o.kind = o.passes > 0 ? OP_SHARED : OP_COMPUTE;

    uint32_t result = is_follower ? s->last_at[r->leader - 1] : latest_producer(s, &o);
    if (take_requests(s, step, r, &o)) {
        keep(s, step, r, &o, next_pc != pc + 1);
        result = o.id;
    }
    s->last_at[pc] = result;
    // The warp goes on past a wgmma, and the next one can add to its sums at once.
    if (step->form.row->timing == TIME_TENSOR_GROUP) return;
    for (unsigned i = 0; i < step->out_count; i++)
        if (step->out[i]) s->writers[slot_row(step->out[i])] = result;
}

void schedule_warp(const launch_work *work, block_work *b, uint32_t warp_number)
{
    const program *code = work->trace->code;
    const warp_trace *trace = &b->trace->warps[warp_number];
    scheduler s = {work,
                   b,
                   warp_number,
                   trace->requests.items,
                   trace->requests.count ? trace->requests.items + trace->requests.count
                                         : trace->requests.items,
                   trace->match_groups.items,
                   &b->warps[warp_number],
                   .writers = NEW_ARRAY(uint32_t, code->rows),
                   .read_in = NEW_ARRAY(uint32_t, code->rows),
                   .last_at = NEW_ARRAY(uint32_t, code->code.count),
                   .ready = NEW_ARRAY(float, trace->length + 1),
                   .ways = NEW_ARRAY(float, trace->length + 1),
                   .next = {.weight = 1, .warp = warp_number}};
    if (!b->episode_weights.count) LIST_PUSH(&b->episode_weights, 1);
    LIST_RESERVE(s.ops, trace->length + 1);
    end_stretch(&s);
    LIST_EACH (span, &trace->spans) {
        s.next.episode += span->weight != s.next.weight;
        s.next.weight = span->weight;
        if (s.next.episode == b->episode_weights.count)
            LIST_PUSH(&b->episode_weights, span->weight);
        const uint32_t end = span->first + span->count;
        const uint32_t after = span == &LIST_LAST(&trace->spans) ? end : span[1].first;
        for (uint32_t pc = span->first; pc < end; pc++)
            schedule_instruction(&s, pc, pc + 1 < end ? pc + 1 : after);
    }
    end_stretch(&s);
    if (s.ops->count) s.ops->items->cost.issues += PROLOGUE_ISSUES;
    b->op_count += s.ops->count;
    free(s.writers), free(s.read_in), free(s.last_at), free(s.ready), free(s.ways);
    pending_free(&s.pending);
}
