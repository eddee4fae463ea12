#include "warpsim/sample/loop.h"

enum { GUESSED_INNER_ROUNDS = 16 };

typedef struct {
    const program *code;
    loop *loop;
    bool met_choice; /**< A value was set by only some rounds, or chosen by data. */
    bool met_wrap;   /**< A value came from more than sums and products, as a ring's index does. */
} reader;

static const instruction *step_at(const reader *r, uint32_t pc)
{
    return &r->code->code.items[pc];
}

/// Which of an instruction's results a slot is, or -1.
static int result_number(const instruction *step, slot s)
{
    for (int i = 0; i < step->out_count; i++)
        if (step->out[i] == s) return i;
    return -1;
}

/// The last instruction of the loop before @p use that writes a slot; @p use if there is none.
static uint32_t writer_before(const reader *r, slot s, uint32_t use)
{
    for (uint32_t pc = use; pc-- > r->loop->head;)
        if (result_number(step_at(r, pc), s) >= 0) return pc;
    return use;
}

/// Whether a round that comes to @p use has run @p writer exactly once.
static bool runs_once_before(const reader *r, uint32_t writer, uint32_t use)
{
    for (uint32_t pc = r->loop->head; pc < use; pc++) {
        const instruction *step = step_at(r, pc);
        if (step->form.role != ROLE_BRANCH) continue;
        const bool passes = (step->target > writer && step->target <= use) ||
                            (step->otherwise > writer && step->otherwise <= use);
        if (pc < writer ? passes : loop_head_of(r->code, pc) <= writer) return false;
    }
    return !step_at(r, writer)->guard;
}

static bool is_integer_arithmetic(const instruction *step)
{
    return form_computes(&step->form) && step->form.row->lane &&
           step->in_count <= PADDED_OPERANDS && step->out_count <= PADDED_OPERANDS &&
           !type_is_float(step->form.type) && !type_is_float(step->form.source_type);
}

static bool is_linear(const ptx_form *form)
{
    static const char *const names[] = {"add", "sub", "mov", "mad", "mul", "shl", "cvt", "selp"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (form_is(form, names[i])) return true;
    return false;
}

static int add_term(loop *l, loop_term made)
{
    if (l->terms.count >= MAX_TERMS) return NO_TERM;
    LIST_PUSH(&l->terms, made);
    return (int)l->terms.count - 1;
}

static int term_for(reader *r, slot s, uint32_t use, unsigned depth);

/// Either side of a choice by data is right to within a round, so it is taken to be false.
static int term_for_choice(reader *r, slot predicate, uint32_t use, unsigned depth)
{
    const reader before = *r;
    const size_t count = r->loop->terms.count;
    const int found = term_for(r, predicate, use, depth);
    if (found != NO_TERM) return found;
    *r = before;
    r->met_choice = true;
    r->loop->terms.count = count;
    return add_term(r->loop, (loop_term){.place = SLOT_ZERO});
}

/// Adds the terms that give what a slot holds at @p use. NO_TERM if that comes from memory.
static int term_for(reader *r, slot s, uint32_t use, unsigned depth)
{
    const uint32_t writer = writer_before(r, s, use);
    if (writer == use) return add_term(r->loop, (loop_term){.place = s});
    const instruction *step = step_at(r, writer);
    if (!is_integer_arithmetic(step) || depth == MAX_TERMS) return NO_TERM;
    const size_t count = r->loop->terms.count;
    loop_term made = {step, .result = result_number(step, s)};
    r->met_wrap |= !is_linear(&step->form);
    for (unsigned i = 0; i < step->in_count; i++) {
        const bool chooses = i == 2 && form_is(&step->form, "selp");
        made.inputs[i] = (chooses ? term_for_choice : term_for)(r, step->in[i], writer, depth + 1);
        if (made.inputs[i] == NO_TERM) return NO_TERM;
    }
    if (runs_once_before(r, writer, use)) return add_term(r->loop, made);
    r->met_choice = true;
    r->loop->terms.count = count;
    return add_term(r->loop, (loop_term){.place = s});
}

static int counter_number(const loop *l, slot s)
{
    for (size_t i = 0; i < l->counters.count; i++)
        if (l->counters.items[i].place == s) return (int)i;
    return -1;
}

/// A slot that may wrap around is safer left alone, unless the loop cannot end without it.
static void consider_counter(const reader *outer, slot s, bool ends_loop)
{
    loop scratch = {.head = outer->loop->head, .tail = outer->loop->tail};
    reader r = {.code = outer->code, .loop = &scratch};
    if (counter_number(outer->loop, s) < 0 && term_for(&r, s, scratch.tail, 0) != NO_TERM &&
        (ends_loop || !r.met_wrap))
        LIST_PUSH(&outer->loop->counters, (loop_counter){s, r.met_choice});
    LIST_FREE(&scratch.terms);
}

/// Looks at the slots that a round reads before it writes them.
static void find_counters(const reader *r)
{
    enum { UNSEEN, READ, WRITTEN };
    uint8_t *seen = NEW_ARRAY(uint8_t, r->code->rows);
    for (uint32_t pc = r->loop->head; pc <= r->loop->tail; pc++) {
        const instruction *step = step_at(r, pc);
        for (unsigned i = 0; i < step->in_count; i++)
            if (seen[slot_row(step->in[i])] == UNSEEN) seen[slot_row(step->in[i])] = READ;
        for (unsigned i = 0; i < step->out_count; i++) {
            if (seen[slot_row(step->out[i])] == READ) consider_counter(r, step->out[i], false);
            seen[slot_row(step->out[i])] = WRITTEN;
        }
    }
    free(seen);
}

/// False if the exit depends on memory.
static bool add_exit(reader *r, uint32_t pc, bool leaves_if_taken)
{
    const instruction *step = step_at(r, pc);
    const int guard = step->guard ? term_for(r, step->guard, pc, 0) : NO_TERM;
    if (guard != NO_TERM)
        LIST_PUSH(&r->loop->exits, (loop_exit){guard, leaves_if_taken != step->guard_negated});
    return guard != NO_TERM;
}

static bool find_exits(reader *r)
{
    for (uint32_t pc = r->loop->head; pc <= r->loop->tail; pc++) {
        const instruction *step = step_at(r, pc);
        const isa_role role = step->form.role;
        if (role == ROLE_EXIT || role == ROLE_RETURN) return false;
        if (role != ROLE_BRANCH) continue;
        const bool target_is_outside = !loop_holds(r->loop, step->target);
        if (target_is_outside == !loop_holds(r->loop, step->otherwise)) continue;
        if (!add_exit(r, pc, target_is_outside)) return false;
    }
    return r->loop->exits.count;
}

/// False if an exit reads a slot that the loop changes, and that is no counter.
static bool tie_terms_to_counters(const reader *r)
{
    loop *l = r->loop;
    LIST_EACH (term, &l->terms) {
        term->counter = -1;
        if (term->step || writer_before(r, term->place, l->tail) == l->tail) continue;
        consider_counter(r, term->place, true);
        term->counter = counter_number(l, term->place);
        if (term->counter < 0) return false;
    }
    return l->counters.count <= MAX_COUNTERS;
}

/// Keeps the terms of a test only if they follow from counters that each round moves alike.
static void consider_bound(const reader *outer, uint32_t pc)
{
    loop *l = outer->loop;
    reader r = {.code = outer->code, .loop = l};
    const size_t first = l->terms.count;
    bool is_known = term_for(&r, step_at(&r, pc)->out[0], pc + 1, 0) != NO_TERM && !r.met_choice;
    bool moves = false;
    for (loop_term *term = l->terms.items + first; term < l->terms.items + l->terms.count; term++) {
        term->counter = term->step ? -1 : counter_number(l, term->place);
        if (term->step || writer_before(&r, term->place, l->tail) == l->tail) continue;
        is_known &= term->counter >= 0 && !l->counters.items[term->counter].is_choosy;
        moves = true;
    }
    if (!is_known || !moves) l->terms.count = first;
}

static bool polls_other_blocks(const instruction *step)
{
    return step->form.role == ROLE_LOAD && step->form.flags & (FLAG_VOLATILE | FLAG_ATOMIC) &&
           step->form.space != SPACE_SHARED;
}

/// Returns whether the loop may wait for an mbarrier or another block, which count its rounds too.
static bool survey(const reader *r)
{
    loop *l = r->loop;
    bool waits = false;
    for (uint32_t pc = l->head; pc < l->tail; pc++) {
        const instruction *step = step_at(r, pc);
        const uint32_t inner_head = loop_head_of(r->code, pc);
        l->cost += 1 + GUESSED_INNER_ROUNDS * (uint64_t)(pc + 1 - inner_head);
        l->global_accesses += step->form.space == SPACE_GLOBAL && !form_computes(&step->form);
        l->has_inner_loop |= inner_head <= pc;
        l->has_barrier |= step->form.role == ROLE_BARRIER;
        waits |= form_is(&step->form, "mbarrier");
        for (uint32_t inner = inner_head; inner < pc; inner++)
            waits |= polls_other_blocks(step_at(r, inner));
    }
    return waits;
}

loop *loop_read(const program *code, uint32_t tail)
{
    loop *l = NEW(loop);
    *l = (loop){.head = loop_head_of(code, tail), .tail = tail, .cost = 1};
    reader r = {.code = code, .loop = l};
    const bool waits = survey(&r);
    l->ends_by_data = !find_exits(&r);
    if (waits || l->ends_by_data) return l;
    find_counters(&r);
    l->can_skip = tie_terms_to_counters(&r);
    l->exit_terms = l->terms.count;
    for (uint32_t pc = l->head; pc < tail && l->can_skip; pc++)
        if (tests_bound(&step_at(&r, pc)->form)) consider_bound(&r, pc);
    return l;
}

void loop_destroy(loop *l)
{
    LIST_FREE(&l->counters);
    LIST_FREE(&l->terms);
    LIST_FREE(&l->exits);
    free(l);
}
