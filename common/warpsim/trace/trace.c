#include "warpsim/trace/trace.h"

#include "warpsim/trace/phases.h"
#include "warpsim/trace/rounds.h"

enum {
    MOST_BLOCKS = 64,
    FIRST_BLOCKS = 4, /**< Enough to see whether each block waits for the one before it. */
    PLACES = 6,       /**< Where else in the grid some neighbours are followed. */
    BLOCKS_FOR_A_PLACE = 48,
    NEIGHBOURS = 3,
    USUAL_LENGTH = 100000, /**< Long blocks are followed in fewer places, to keep near this. */
    SCATTERED_LENGTH =
        8,             /**< Lanes that are not side by side cost as much as so many instructions. */
    LONGEST = 4000000, /**< What a launch does after this is not recorded. */
};

typedef struct {
    const block *running;
    size_t number; /**< In the trace's `blocks`. */
    warp_writer *writers;
    phase_book phases;
} followed_block;

struct tracer {
    bool is_on;
    launch_trace trace;
    loop_facts *loops;
    LIST(followed_block) unfinished;
    followed_block *current; /**< NULL while the running block is not followed. */
    uint64_t length, instructions_before;
    uint64_t run_start, next_number; /**< Of the blocks that have started one after another. */
    uint32_t moment;
    bool saw_waiting;
};

static void clear(tracer *t)
{
    LIST_EACH (b, &t->trace.blocks) {
        for (warp_trace *w = b->warps; w < b->warps + t->trace.block_warps; w++) {
            LIST_FREE(&w->spans);
            LIST_FREE(&w->requests);
            LIST_FREE(&w->match_groups);
        }
        free(b->warps);
        LIST_FREE(&b->offsets);
    }
    LIST_FREE(&t->trace.blocks);
    LIST_FREE(&t->trace.arrays);
    LIST_FREE(&t->unfinished);
    free(t->loops);
    *t = (tracer){.is_on = t->is_on};
}

static void launch_starting(void *self, const launch *l)
{
    tracer *t = self;
    clear(t);
    if (!t->is_on) return;
    t->trace =
        (launch_trace){l->code, l->block_count, l->block_threads, l->block_warps,
                       .shared_bytes = l->code->static_shared_bytes + l->dynamic_shared_bytes};
    t->loops = find_loops(l->code);
}

/// Each place lies at another point of its part of the grid, so that none is in step with a row.
static bool is_at_a_place(uint64_t number, uint64_t count)
{
    const double golden = 0.6180339887;
    const unsigned places = MIN(count / BLOCKS_FOR_A_PLACE + 1, PLACES);
    for (unsigned place = 0; place < places; place++) {
        const double turns = (place + 1) * golden;
        const double along = (place + 0.25 + (turns - (int)turns) / 2) / places;
        if (number - (uint64_t)(along * (double)count) < NEIGHBOURS) return true;
    }
    return false;
}

static bool should_follow(const tracer *t, const block *b)
{
    const uint64_t count = t->trace.block_count;
    if (b->number == count - 1 || t->trace.blocks.count < 2) return true;
    const double allowed = USUAL_LENGTH * (0.25 + (double)b->number / (double)count);
    if (t->trace.blocks.count == MOST_BLOCKS || (double)t->length > allowed) return false;
    // Where blocks are skipped, those that run have been chosen for their places already.
    return b->number < t->run_start + FIRST_BLOCKS || is_at_a_place(b->number, count);
}

static void block_starting(void *self, block *b)
{
    tracer *t = self;
    if (!t->is_on) return;
    t->current = NULL;
    t->instructions_before = b->launch->instructions;
    if (b->number != t->next_number) t->run_start = b->number;
    t->next_number = b->number + 1;
    if (!should_follow(t, b)) return;
    b->is_followed = true;
    // A block that was given up leaves its memory to the next one.
    LIST_EACH (f, &t->unfinished)
        if (f->running == b) f->running = NULL;
    warp_trace *warps = NEW_ARRAY(warp_trace, t->trace.block_warps);
    warp_writer *writers = NEW_ARRAY(warp_writer, t->trace.block_warps);
    for (uint32_t i = 0; i < t->trace.block_warps; i++) writers[i].trace = &warps[i];
    LIST_PUSH(&t->unfinished, (followed_block){b, t->trace.blocks.count, .writers = writers});
    LIST_PUSH(&t->trace.blocks, (block_trace){b->number, .warps = warps});
}

/// The blocks of a cluster run together, so the block may change at any instruction.
static followed_block *followed(tracer *t, const block *b)
{
    if (!b->is_followed || !t->is_on) return NULL;
    if (!t->current || t->current->running != b)
        LIST_EACH (f, &t->unfinished)
            if (f->running == b) t->current = f;
    return t->current && t->current->running == b ? t->current : NULL;
}

static void block_resuming(void *self, block *b)
{
    (void)b;
    ((tracer *)self)->saw_waiting = true;
}

static void close_block(tracer *t, followed_block *f, bool has_ended)
{
    block_trace *b = &t->trace.blocks.items[f->number];
    b->has_ended = has_ended, b->phase_count = f->phases.count;
    phase_book_free(&f->phases);
    for (uint32_t i = 0; i < t->trace.block_warps; i++) {
        finish_writing(&f->writers[i]);
        LIST_EACH (span, &b->warps[i].spans) b->instructions += (double)span->weight * span->count;
    }
    free(f->writers);
}

static void block_ended(void *self, block *b)
{
    tracer *t = self;
    const uint64_t instructions = b->launch->instructions - t->instructions_before;
    if (instructions > t->trace.most_instructions)
        t->trace.most_instructions = instructions, t->trace.busiest_block = b->number;
    followed_block *f = followed(t, b);
    if (!f) return;
    close_block(t, f, t->length < LONGEST);
    *f = t->unfinished.items[--t->unfinished.count];
    t->current = NULL;
}

static void launch_ended(void *self, const launch *l)
{
    tracer *t = self;
    LIST_EACH (f, &t->unfinished) close_block(t, f, false);
    t->unfinished.count = 0;
    // How often a waiting block looks at its flag says nothing of its work.
    const bool is_whole = !l->is_sampled && l->blocks_done == l->block_count && !t->saw_waiting;
    t->trace.instructions = is_whole ? l->instructions : 0;
    if (!is_whole) t->trace.most_instructions = 0;
}

static uint8_t different_values(const warp *w, slot values, lane_mask lanes)
{
    uint8_t count = 0;
    for (; lanes; count++) {
        const uint64_t value = read_lane(w, values, first_lane(lanes));
        FOR_EACH_LANE (lane, lanes)
            if (read_lane(w, values, lane) == value) lanes &= ~lane_bit(lane);
    }
    return count;
}

static void executing(void *self, const warp *w, const instruction *step, lane_mask lanes)
{
    tracer *t = self;
    const followed_block *f = followed(t, w->block);
    if (!f || t->length >= LONGEST) return;
    warp_writer *writer = &f->writers[w->number];
    write_instruction(writer, t->loops, w, step - t->trace.code->code.items);
    if (writer->is_muted) return;
    t->length++;
    if (has_match_groups(step))
        LIST_PUSH(&writer->trace->match_groups, different_values(w, step->in[0], lanes));
}

static uint8_t note_array(tracer *t, const memory_access *a)
{
    size_t number = 0;
    while (number < t->trace.arrays.count && t->trace.arrays.items[number].base != a->region->base)
        number++;
    if (number == MAX_TRACED_ARRAYS) return number - 1;
    if (number == t->trace.arrays.count)
        LIST_PUSH(&t->trace.arrays,
                  (trace_array){a->region->base, a->region->size, a->region->kind, UINT32_MAX, 0});
    trace_array *array = &t->trace.arrays.items[number];
    const uint32_t first = a->offsets[first_lane(a->lanes)];
    const uint32_t last = a->offsets[WARP_SIZE - 1 - __builtin_clz(a->lanes)];
    array->low = MIN(array->low, MIN(first, last));
    array->high = MAX(array->high, MAX(first, last) + a->size);
    return number;
}

static bool swaps_nothing(const memory_access *a)
{
    if (a->step->form.mode != MODE_CAS) return false;
    FOR_EACH_LANE (lane, a->lanes)
        if (read_lane(a->warp, a->step->in[1], lane) != read_lane(a->warp, a->step->in[2], lane))
            return false;
    return true;
}

static void note_access(tracer *t, const followed_block *f, const memory_access *a)
{
    const uint8_t array = region_is_global(a->region) ? note_array(t, a) : 0;
    const warp_writer *writer = &f->writers[a->warp->number];
    if (writer->is_muted || !writer->trace->length) return;
    block_trace *b = &t->trace.blocks.items[f->number];
    const uint32_t offsets = a->is_dense ? a->offsets[first_lane(a->lanes)] : b->offsets.count;
    if (!a->is_dense) {
        LIST_RESERVE(&b->offsets, b->offsets.count + WARP_SIZE);
        memcpy(b->offsets.items + offsets, a->offsets, sizeof a->offsets);
        b->offsets.count += WARP_SIZE;
        t->length += region_is_global(a->region) ? SCATTERED_LENGTH : 0;
    }
    const trace_request request = {
        writer->trace->length - 1, t->moment++, a->lanes, offsets,     array,
        a->region->kind,           a->kind,     a->size,  a->is_dense, .is_idle = swaps_nothing(a)};
    LIST_PUSH(&writer->trace->requests, request);
}

static void accessing(void *self, const memory_access *a)
{
    tracer *t = self;
    const followed_block *f = followed(t, a->warp->block);
    if (!f || t->length >= LONGEST) return;
    const launch_guide *guide = a->warp->launch->machine->guide;
    memory_access mended;
    note_access(t, f, guide && guide->mend_access(guide->self, a, &mended) ? &mended : a);
}

/// Only the signals of the block's own warps are kept.
static void note_gate(tracer *t, const block *b, const copy_event *event)
{
    followed_block *f = followed(t, b);
    if (!f || t->length >= LONGEST) return;
    const uint32_t phase = phase_of(&f->phases, event);
    const gate_use use = gate_use_of(event->stage);
    if (!phase || !use || event->warp->block != b) return;
    const warp_writer *writer = &f->writers[event->warp->number];
    if (writer->is_muted || !writer->trace->length) return;
    const trace_request request = {writer->trace->length - 1, t->moment++, 1, phase,
                                   .is_dense = true,          .gate = use};
    LIST_PUSH(&writer->trace->requests, request);
}

static void copies_advancing(void *self, const copy_event *event)
{
    if (!event->owner) return;
    const uint32_t sharers =
        event->gate == GATE_OF_CLUSTER ? event->owner->launch->cluster_blocks : 1;
    for (uint32_t rank = 0; rank < sharers; rank++) note_gate(self, event->owner + rank, event);
}

void trace_unpack(const block_trace *b, const trace_request *r, memory_access *into)
{
    into->lanes = r->lanes, into->kind = r->kind, into->size = r->size,
    into->is_dense = r->is_dense;
    if (!r->is_dense) {
        memcpy(into->offsets, b->offsets.items + r->offsets, sizeof into->offsets);
        return;
    }
    const uint32_t start = r->offsets - first_lane(r->lanes) * r->size;
    for (unsigned lane = 0; lane < WARP_SIZE; lane++) into->offsets[lane] = start + lane * r->size;
}

tracer *tracer_attach(machine *m)
{
    tracer *t = NEW(tracer);
    machine_attach(m, (observer){.self = t,
                                 .launch_starting = launch_starting,
                                 .launch_ended = launch_ended,
                                 .block_starting = block_starting,
                                 .block_resuming = block_resuming,
                                 .block_ended = block_ended,
                                 .executing = executing,
                                 .copies_advancing = copies_advancing,
                                 .accessing = accessing,
                                 .only_follows = true});
    return t;
}

void tracer_switch(tracer *t, bool on)
{
    t->is_on = on;
}

const launch_trace *tracer_result(const tracer *t)
{
    return &t->trace;
}

void tracer_destroy(tracer *t)
{
    if (t) clear(t);
    free(t);
}
