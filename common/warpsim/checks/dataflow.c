#include "warpsim/checks/dataflow.h"

/// These bound the work. Past them the answer is "no", or "not known to be".
enum { LOOK_BACK = 2000, LONGEST_LOOP = 400, MAX_DEPTH = 12 };

const instruction *definition_of(const program *code, operand_use use)
{
    if (slot_row(use.which) < code->common_rows) return NULL;
    for (const instruction *at = use.user; at > code->code.items && use.user - at < LOOK_BACK;) {
        at--;
        for (unsigned i = 0; i < at->out_count; i++)
            if (at->out[i] == use.which) return at;
    }
    return NULL;
}

static operand_use input_of(const instruction *step, unsigned index)
{
    return (operand_use){step, step->in[index]};
}

/// A step with many inputs uses up more of the depth, so that a search stays small.
static int depth_below(const instruction *step, int depth)
{
    return depth - 1 - (step->in_count > 2);
}

static bool computes(const instruction *step)
{
    return step && form_computes(&step->form);
}

/// A digest of how a value was computed; equal digests mean equal values.
static uint64_t expression_of(const program *code, operand_use use, int depth)
{
    const instruction *step = definition_of(code, use);
    if (!step) return use.which + 1;
    const bool reloads = step->form.role == ROLE_LOAD && step->form.space != SPACE_GLOBAL;
    if (depth <= 0 || step->guard || !(computes(step) || reloads))
        return (uint64_t)(step - code->code.items) << 32;
    // A generic address and a shared one name the same place.
    if (step->form.role == ROLE_MOVE || (form_is(&step->form, "add") && step->form.space))
        return expression_of(code, input_of(step, 0), depth - 1);
    uint64_t digest =
        (uintptr_t)step->form.row + 256 * (step->form.mode + 256 * (uint64_t)step->uses[0].offset);
    for (unsigned i = 0; i < step->in_count; i++)
        digest = (digest ^ digest >> 29) * 0x9e3779b97f4a7c15 +
                 expression_of(code, input_of(step, i), depth_below(step, depth));
    return digest;
}

bool same_value(const program *code, operand_use a, operand_use b)
{
    return expression_of(code, a, MAX_DEPTH) == expression_of(code, b, MAX_DEPTH);
}

/// What the machine puts in a slot before the first instruction, or NULL.
static const ptx_operand *preset_of(const program *code, slot s)
{
    LIST_EACH (fixed, &code->presets)
        if (fixed->destination == s) return &fixed->value;
    return NULL;
}

bool is_literal(const program *code, operand_use use, uint64_t *value)
{
    const instruction *step = definition_of(code, use);
    const slot s = step && step->form.role == ROLE_MOVE ? step->in[0] : use.which;
    const ptx_operand *fixed = preset_of(code, s);
    *value = fixed ? fixed->value : 0;
    return s == SLOT_ZERO || (fixed && fixed->kind == OPERAND_LITERAL);
}

typedef struct {
    operand_use base;
    uint64_t offset;
} split_address;

/// nvcc writes `p + 4` into one instruction as an offset, and computes it ahead of another.
static split_address address_of(const program *code, const instruction *access)
{
    split_address a = {input_of(access, 0), access->uses[0].offset};
    for (int depth = 0; depth < MAX_DEPTH; depth++) {
        const instruction *step = definition_of(code, a.base);
        uint64_t addend = 0;
        if (!step || step->guard || !form_is(&step->form, "add") || step->form.space ||
            !is_literal(code, input_of(step, 1), &addend))
            break;
        a = (split_address){input_of(step, 0), a.offset + addend};
    }
    return a;
}

bool same_address(const program *code, const instruction *a, const instruction *b)
{
    const split_address first = address_of(code, a), second = address_of(code, b);
    uint64_t first_base = 0, second_base = 0;
    if (is_literal(code, first.base, &first_base) && is_literal(code, second.base, &second_base))
        return first_base + first.offset == second_base + second.offset;
    return first.offset == second.offset && same_value(code, first.base, second.base);
}

/// Where a value comes from.
enum { FROM_BLOCK_INDEX = 1, FROM_THREAD = 2 };

static unsigned origins_of(const program *code, operand_use use, int depth)
{
    const instruction *step = definition_of(code, use);
    if (computes(step) && depth > 0) {
        unsigned origins = 0;
        for (unsigned i = 0; i < step->in_count; i++)
            origins |= origins_of(code, input_of(step, i), depth_below(step, depth));
        return origins;
    }
    // All threads that read one word of global memory are taken to get one value.
    if (step && step->form.role == ROLE_LOAD && step->form.space == SPACE_GLOBAL && depth > 0)
        return origins_of(code, input_of(step, 0), depth - 1) ? FROM_THREAD : 0;
    if (slot_row(use.which) < code->common_rows) return 0;
    const ptx_operand *fixed = preset_of(code, use.which);
    return fixed && fixed->index >= SPECIAL_CTAID_X && fixed->index <= SPECIAL_CTAID_Z
               ? FROM_BLOCK_INDEX
               : FROM_THREAD;
}

bool is_uniform(const program *code, operand_use use)
{
    return !origins_of(code, use, MAX_DEPTH);
}

bool is_same_in_block(const program *code, operand_use use)
{
    return !(origins_of(code, use, MAX_DEPTH) & FROM_THREAD);
}

bool comes_from_block_index(const program *code, operand_use use)
{
    return origins_of(code, use, MAX_DEPTH) & FROM_BLOCK_INDEX;
}

code_loop loop_around(const program *code, const instruction *step)
{
    const instruction *first = code->code.items, *end = first + code->code.count;
    for (const instruction *at = step; at < end && at - step <= LONGEST_LOOP; at++) {
        if (at->form.role != ROLE_BRANCH) continue;
        const instruction *head = first + MIN(at->target, at->otherwise);
        if (head <= step) return (code_loop){head, at};
    }
    return (code_loop){0};
}

static bool stays_the_same(const program *code, code_loop around, operand_use use, int depth)
{
    const instruction *last = definition_of(code, (operand_use){around.latch, use.which});
    if (!last || last < around.head) return true;
    // With -G it is worked out afresh in each round.
    const instruction *step = definition_of(code, use);
    if (!computes(step) || step < around.head || depth <= 0) return false;
    for (unsigned i = 0; i < step->in_count; i++)
        if (!stays_the_same(code, around, input_of(step, i), depth_below(step, depth)))
            return false;
    return true;
}

bool is_invariant(const program *code, code_loop around, operand_use use)
{
    return stays_the_same(code, around, use, MAX_DEPTH);
}
