#include "warpsim/trace/rounds.h"

/// A loop whose rounds are long keeps fewer: as many as have about this many instructions.
enum { LOOP_INSTRUCTIONS = 500, FEWEST_ROUNDS = 4 };

/// Once a warp's trace is this long, no loop is kept whole.
enum { LONGEST_WHOLE = 40000 };

static bool uses_gates(const program *code, uint32_t head, uint32_t end)
{
    for (const instruction *step = code->code.items + head; step < code->code.items + end; step++)
        if (form_is(&step->form, "mbarrier") ||
            (step->form.role == ROLE_BARRIER && step->in[0] != SLOT_ZERO &&
             !form_is(&step->form, "wgmma")))
            return true;
    return false;
}

loop_facts *find_loops(const program *code)
{
    loop_facts *loops = NEW_ARRAY(loop_facts, code->code.count);
    for (uint32_t pc = 0; pc < code->code.count; pc++) {
        const instruction *step = &code->code.items[pc];
        if (step->form.role != ROLE_BRANCH) continue;
        if (step->target <= pc) loops[step->target].end = pc + 1;
        if (step->guard && step->otherwise <= pc) loops[step->otherwise].end = pc + 1;
    }
    for (uint32_t pc = 0; pc < code->code.count; pc++)
        loops[pc].kept = MOST_ROUNDS, loops[pc].is_whole = uses_gates(code, pc, loops[pc].end);
    return loops;
}

/// The early rounds meet cold caches, so it is the later ones that stand for those left out.
static void share_out_muted_weight(warp_writer *writer, const open_loop *loop)
{
    trace_span *from = writer->trace->spans.items + loop->first_span[loop->rounds / 2];
    const trace_span *end = writer->trace->spans.items + writer->trace->spans.count;
    double recorded = 0;
    for (const trace_span *s = from; s < end; s++) recorded += (double)s->weight * s->count;
    for (trace_span *s = from; s < end; s++)
        s->weight *= (float)(1 + writer->muted_weight / recorded);
}

static void close_loop(warp_writer *writer)
{
    const open_loop *loop = &writer->loops[--writer->loop_count];
    if (writer->is_muted) {
        share_out_muted_weight(writer, loop);
        writer->cut_end = loop->end, writer->cut_rounds = loop->rounds;
    }
    writer->is_muted = false;
    writer->muted_weight = 0;
    writer->next_pc = UINT32_MAX;
}

void finish_writing(warp_writer *writer)
{
    while (writer->loop_count) close_loop(writer);
}

static bool has_left(const open_loop *loop, uint32_t pc, uint32_t depth)
{
    return depth < loop->depth || (depth == loop->depth && (pc < loop->head || pc >= loop->end));
}

/// Both halves of the kept rounds are whole multiples of what a compiler unrolls, if they can be.
static uint32_t rounds_to_keep(uint32_t begun)
{
    return begun < FEWEST_ROUNDS ? FEWEST_ROUNDS : ROUND_UP(begun + 1, 2 * FEWEST_ROUNDS);
}

/// A loop often goes over the same data as the one before it. If it kept more rounds than that one,
/// it would seem to be the first to come to their data.
static bool has_had_enough(const warp_writer *writer, const open_loop *loop)
{
    const bool follows_cut = writer->cut_rounds && writer->cut_end <= loop->head;
    return writer->trace->length - loop->length_before > LOOP_INSTRUCTIONS ||
           (follows_cut && loop->rounds + 1 >= MAX(writer->cut_rounds, 2 * FEWEST_ROUNDS));
}

static void start_round(warp_writer *writer, loop_facts *facts, uint32_t pc, uint32_t depth)
{
    facts->is_whole &= writer->trace->length < LONGEST_WHOLE;
    if (facts->is_whole) return;
    open_loop *loop = writer->loops + writer->loop_count;
    if (writer->loop_count && loop[-1].head == pc && loop[-1].depth == depth) {
        loop--;
    } else {
        if (writer->loop_count == DEEPEST_LOOP) return;
        writer->loop_count++;
        loop->head = pc, loop->end = facts->end, loop->depth = depth, loop->rounds = 0;
        loop->length_before = writer->trace->length;
    }
    // Other warps may have begun this round already, so it is still kept.
    if (has_had_enough(writer, loop)) facts->kept = MIN(facts->kept, rounds_to_keep(loop->rounds));
    writer->is_muted = loop->rounds >= facts->kept;
    if (!writer->is_muted) loop->first_span[loop->rounds++] = writer->trace->spans.count;
    writer->next_pc = UINT32_MAX;
}

void write_instruction(warp_writer *writer, loop_facts *loops, const warp *w, uint32_t pc)
{
    const uint32_t depth = w->running.depth;
    while (writer->loop_count && has_left(&writer->loops[writer->loop_count - 1], pc, depth))
        close_loop(writer);
    if (loops[pc].end && !writer->is_muted) start_round(writer, &loops[pc], pc, depth);
    if (writer->is_muted) {
        writer->muted_weight += w->weight;
        return;
    }
    warp_trace *trace = writer->trace;
    if (pc != writer->next_pc || !trace->length ||
        LIST_LAST(&trace->spans).weight != (float)w->weight)
        LIST_PUSH(&trace->spans, (trace_span){pc, 0, (float)w->weight});
    LIST_LAST(&trace->spans).count++;
    trace->length++;
    writer->next_pc = pc + 1;
}
