#include "warpsim/ptx/slots.h"

/// Marks a slot in a warp's own rows, until the count of the common rows before them is known.
#define OWN (1U << 31)

static slot take_rows(uint32_t *rows, bool wide)
{
    const slot taken = *rows * 2 + wide;
    *rows += wide ? 2 : 1;
    return taken;
}

slot slot_new(slot_allocator *slots, bool wide)
{
    return OWN | take_rows(&slots->own_rows, wide);
}

slot slot_for_fixed(slot_allocator *slots, ptx_operand value, bool wide)
{
    if (value.kind == OPERAND_LITERAL && !wide) value.value &= UINT32_MAX;
    const uint64_t key[] = {value.kind, value.index, value.value, wide};
    uint64_t *known = table_at(&slots->fixed, key, sizeof key);
    if (!*known) {
        const bool differs = value.kind == OPERAND_SPECIAL && value.index >= SPECIAL_TID_X;
        const slot place =
            differs ? slot_new(slots, wide) : take_rows(&slots->code->common_rows, wide);
        LIST_PUSH(&slots->code->presets, (preset){place, value});
        *known = (uint64_t)place + 1;
    }
    return *known - 1;
}

void slots_start(slot_allocator *slots, program *code)
{
    *slots = (slot_allocator){.code = code};
    slot_for_fixed(slots, (ptx_operand){OPERAND_LITERAL, 0, 0}, false); // SLOT_ZERO
}

static void note_use(slot_allocator *slots, ptx_operand operand, uint32_t block, uint32_t statement,
                     bool overwrites)
{
    if (operand.kind != OPERAND_REGISTER) return;
    register_use *use = &slots->registers[operand.index];
    if (use->is_used ? use->block != block : !overwrites) use->outlives_block = true;
    use->is_used = true;
    use->is_read |= !overwrites;
    use->block = block;
    use->last_statement = statement;
}

void slots_enter_function(slot_allocator *slots, const ptx_function *function,
                          const block_layout *layout)
{
    free(slots->registers);
    slots->function = function;
    slots->registers = NEW_ARRAY(register_use, function->register_is_wide.count);
    for (size_t i = 0; !function->is_kernel && i < function->parameters.count; i++)
        slots->registers[1 + i].outlives_block = true;
    LIST_EACH (number, &layout->order) {
        const basic_block *block = &layout->blocks.items[*number];
        for (uint32_t at = block->first; at < block->end; at++) {
            const ptx_statement *s = &function->statements.items[at];
            note_use(slots, s->guard, *number, at, false);
            for (unsigned i = 0; i < s->in_count; i++)
                note_use(slots, s->in[i], *number, at, false);
            for (unsigned i = 0; i < s->out_count; i++)
                note_use(slots, s->out[i], *number, at, !s->guard.kind);
        }
    }
}

slot slot_for_register(slot_allocator *slots, uint32_t number)
{
    register_use *use = &slots->registers[number];
    const bool wide = slots->function->register_is_wide.items[number];
    if (use->place) return use->place;
    if (use->outlives_block || !slots->spare[wide].count) return use->place = slot_new(slots, wide);
    return use->place = slots->spare[wide].items[--slots->spare[wide].count];
}

static void release_if_last(slot_allocator *slots, ptx_operand operand, uint32_t statement)
{
    if (operand.kind != OPERAND_REGISTER) return;
    register_use *use = &slots->registers[operand.index];
    if (use->outlives_block || use->last_statement != statement || !use->place) return;
    LIST_PUSH(&slots->spare[slot_is_wide(use->place)], use->place);
    use->place = SLOT_ZERO;
}

void slots_leave_statement(slot_allocator *slots, uint32_t number)
{
    const ptx_statement *s = &slots->function->statements.items[number];
    release_if_last(slots, s->guard, number);
    for (unsigned i = 0; i < s->in_count; i++) release_if_last(slots, s->in[i], number);
    for (unsigned i = 0; i < s->out_count; i++) release_if_last(slots, s->out[i], number);
}

static void settle(slot *s, const program *code)
{
    if (*s & OWN) *s = (*s & ~OWN) + 2 * code->common_rows;
}

void slots_finish(slot_allocator *slots)
{
    program *code = slots->code;
    code->rows = code->common_rows + slots->own_rows;
    settle(&code->stack_pointer, code);
    LIST_EACH (fixed, &code->presets) settle(&fixed->destination, code);
    for (size_t i = 0; i < code->function_count; i++)
        LIST_EACH (parameter, &code->functions[i].parameters) settle(parameter, code);
    LIST_EACH (step, &code->code) {
        settle(&step->guard, code);
        for (unsigned i = 0; i < step->in_count; i++) settle(&step->in[i], code);
        for (unsigned i = 0; i < step->out_count; i++) settle(&step->out[i], code);
    }
    table_free(&slots->fixed);
    LIST_FREE(&slots->spare[0]);
    LIST_FREE(&slots->spare[1]);
    free(slots->registers);
}
