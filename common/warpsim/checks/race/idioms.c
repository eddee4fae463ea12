/**
 * @file idioms.c
 * @brief Recognises loads that are meant to run unordered. One seeds or guards an atomic:
 *
 *     int seen = *p;  do { ... atomicCAS(p, seen, ...) } while (...);
 *     if (value > *best) atomicMax(best, value);
 *
 * The other is volatile, and waits for a flag:
 *
 *     while (*flag == 0) {}
 *
 * A stale value costs such code one more try, and nothing else. The tests are on the code rather
 * than the run, in which a guard may never lead to its atomic, or a wait be over at once.
 */
#include "warpsim/checks/race/checker.h"

enum { LOOK_AHEAD = 400, LOOK_BACK = 2000, MAX_EXPRESSION_DEPTH = 12 };

static const instruction *definition_of(const program *code, const instruction *before, slot s)
{
    const instruction *first = code->code.items;
    for (const instruction *at = before; at > first && before - at < LOOK_BACK;) {
        at--;
        for (unsigned i = 0; i < at->out_count; i++)
            if (at->out[i] == s) return at;
    }
    return NULL;
}

/// A digest of how a slot's value was computed; equal digests mean equal values.
static uint64_t expression_of(const program *code, const instruction *user, slot s, int depth)
{
    const instruction *step = slot_row(s) < code->common_rows ? NULL : definition_of(code, user, s);
    if (!step) return s + 1;
    const bool reloads = step->form.role == ROLE_LOAD && step->form.space != SPACE_GLOBAL;
    if (depth == 0 || step->guard || !(form_computes(&step->form) || reloads))
        return (uint64_t)(step - code->code.items) << 32;
    // A generic address and a shared one name the same place.
    if (step->form.role == ROLE_MOVE || (form_is(&step->form, "add") && step->form.space))
        return expression_of(code, step, step->in[0], depth - 1);
    uint64_t digest =
        (uintptr_t)step->form.row + 256 * (step->form.mode + 256 * (uint64_t)step->uses[0].offset);
    for (unsigned i = 0; i < step->in_count; i++)
        digest = (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 +
                 expression_of(code, step, step->in[i], depth - 1 - (step->in_count > 2));
    return digest;
}

static bool same_value(const program *code, const instruction *a, slot a_slot, const instruction *b,
                       slot b_slot)
{
    return expression_of(code, a, a_slot, MAX_EXPRESSION_DEPTH) ==
           expression_of(code, b, b_slot, MAX_EXPRESSION_DEPTH);
}

static bool reads_any(const instruction *step, const bool *rows)
{
    for (unsigned i = 0; i < step->in_count; i++)
        if (rows[slot_row(step->in[i])]) return true;
    return false;
}

typedef enum { VERDICT_GO_ON, VERDICT_ATOMIC, VERDICT_ESCAPES } verdict;

static verdict look_at(const program *code, const instruction *load, const instruction *step,
                       bool uses_value)
{
    const isa_role role = step->form.role;
    if (role == ROLE_ATOMIC) {
        if (step->uses[0].offset == load->uses[0].offset &&
            same_value(code, load, load->in[0], step, step->in[0]))
            return VERDICT_ATOMIC;
        return uses_value ? VERDICT_ESCAPES : VERDICT_GO_ON;
    }
    if (role != ROLE_STORE) return VERDICT_GO_ON;
    if (step->form.space != SPACE_LOCAL) return uses_value ? VERDICT_ESCAPES : VERDICT_GO_ON;
    // With -G an atomic is a call, and all that shows here is that the address is passed on.
    return same_value(code, load, load->in[0], step, step->in[1]) ? VERDICT_ATOMIC : VERDICT_GO_ON;
}

bool load_guards_atomic(const program *code, const instruction *load)
{
    bool *holds_value = NEW_ARRAY(bool, code->rows);
    holds_value[slot_row(load->out[0])] = true;
    const instruction *end = code->code.items + code->code.count;
    bool found = false, escapes = false;
    for (const instruction *step = load + 1; step < end && step - load < LOOK_AHEAD && !escapes;
         step++) {
        const isa_role role = step->form.role;
        if (role == ROLE_BARRIER || (!step->guard && (role == ROLE_RETURN || role == ROLE_EXIT)))
            break;
        const bool uses_value = reads_any(step, holds_value);
        const verdict seen = look_at(code, load, step, uses_value);
        found |= seen == VERDICT_ATOMIC;
        escapes = seen == VERDICT_ESCAPES;
        for (unsigned i = 0; i < step->out_count; i++)
            holds_value[slot_row(step->out[i])] = uses_value && seen != VERDICT_ATOMIC;
    }
    free(holds_value);
    return found && !escapes;
}

bool result_decides_branch(const program *code, const instruction *source)
{
    bool *holds_value = NEW_ARRAY(bool, code->rows), decides = false;
    holds_value[slot_row(source->out[0])] = true;
    const instruction *end = code->code.items + code->code.count;
    for (const instruction *step = source + 1; step < end && step - source < LOOK_AHEAD; step++) {
        if (!step->guard && (step->form.role == ROLE_RETURN || step->form.role == ROLE_EXIT)) break;
        const bool uses_value = reads_any(step, holds_value);
        // What goes into shared memory is how one thread tells its block that it came last.
        decides |=
            holds_value[slot_row(step->guard)] ||
            (uses_value && step->form.role == ROLE_STORE && step->form.space == SPACE_SHARED);
        for (unsigned i = 0; i < step->out_count; i++)
            holds_value[slot_row(step->out[i])] = uses_value;
    }
    free(holds_value);
    return decides;
}

typedef struct {
    const instruction *head, *latch;
} loop;

/// Whether a slot has the same value, where @p user reads it, in every round of a loop.
static bool is_invariant(const program *code, loop around, const instruction *user, slot s,
                         int depth)
{
    const instruction *last = definition_of(code, around.latch, s);
    if (!last || last < around.head) return true;
    // With -G it is worked out afresh in each round.
    const instruction *step = definition_of(code, user, s);
    if (!step || step < around.head || depth == 0 || !form_computes(&step->form)) return false;
    for (unsigned i = 0; i < step->in_count; i++)
        if (!is_invariant(code, around, step, step->in[i], depth - 1 - (step->in_count > 2)))
            return false;
    return true;
}

/// Whether a load is in a loop that never changes its address.
static bool repeats_in_place(const program *code, const instruction *load)
{
    const instruction *first = code->code.items, *end = first + code->code.count, *latch = load;
    while (latch < end &&
           (latch->form.role != ROLE_BRANCH || first + MIN(latch->target, latch->otherwise) > load))
        if (++latch - load > LOOK_AHEAD) return false;
    if (latch == end) return false;
    const loop around = {first + MIN(latch->target, latch->otherwise), latch};
    return is_invariant(code, around, load, load->in[0], MAX_EXPRESSION_DEPTH);
}

bool load_polls(const program *code, const instruction *load)
{
    // The first look at the flag is often a load of its own, ahead of the loop.
    const instruction *end = code->code.items + code->code.count;
    for (const instruction *step = load; step < end && step - load < LOOK_AHEAD; step++) {
        if (step->form.role == ROLE_BARRIER) break;
        if (step->form.role == ROLE_LOAD && step->form.flags & FLAG_VOLATILE &&
            step->uses[0].offset == load->uses[0].offset &&
            same_value(code, load, load->in[0], step, step->in[0]) && repeats_in_place(code, step))
            return true;
    }
    return false;
}
