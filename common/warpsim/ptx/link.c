/**
 * @file link.c
 * @brief Turns a kernel's statements, and its callees', into a program's instructions.
 *
 * A function's frame on the stack is: the arguments that it passes, the registers that it saves
 * if it is recursive, and last its local arrays, so that running off their end leaves the frame.
 */
#include "warpsim/ptx/addresses.h"
#include "warpsim/ptx/calls.h"
#include "warpsim/ptx/frames.h"
#include "warpsim/ptx/lower.h"
#include "warpsim/ptx/shared_arrays.h"

typedef struct {
    ptx_module *module;
    program *code;
    const uint64_t *addresses;
    slot_allocator slots;
    slot discard;               /**< Where the result `_` goes. */
    uint32_t *shared_addresses; /**< By variable. */

    // The function being linked.
    const ptx_function *function;
    LIST(slot) saved; /**< What a recursive call would overwrite. */
    uint32_t save_area, local_area;
    size_t first_local_array; /**< In the program's list. */
} linker;

static uint64_t variable_address(const linker *l, uint32_t number)
{
    const bool is_shared = l->module->variables.items[number].space == SPACE_SHARED;
    return is_shared ? l->shared_addresses[number] : l->addresses[number];
}

static slot literal_slot(linker *l, uint64_t value, bool wide)
{
    return slot_for_fixed(&l->slots, (ptx_operand){OPERAND_LITERAL, 0, value}, wide);
}

static slot stack_pointer(linker *l)
{
    const ptx_operand stack = {OPERAND_SPECIAL, SPECIAL_STACK, 0};
    return l->code->stack_pointer = slot_for_fixed(&l->slots, stack, true);
}

static bool is_in_frame(ptx_operand operand)
{
    return operand.kind == OPERAND_LOCAL || operand.kind == OPERAND_CALL_AREA;
}

static uint64_t frame_offset(const linker *l, ptx_operand operand)
{
    return operand.value + (operand.kind == OPERAND_LOCAL ? l->local_area : 0);
}

static instruction new_instruction(ptx_form form, unsigned out_count, unsigned in_count,
                                   site *where)
{
    const size_t inputs = MAX(in_count, PADDED_OPERANDS), results = MAX(out_count, PADDED_OPERANDS);
    instruction step = {.form = form, .out_count = out_count, .in_count = in_count, .where = where};
    step.uses = allocate(1, inputs * sizeof *step.uses + (inputs + results) * sizeof(slot));
    step.in = (slot *)(step.uses + inputs);
    step.out = step.in + inputs;
    return step;
}

/// Adds an instruction that works out the address of something in the frame.
static slot frame_address(linker *l, ptx_operand operand, site *where)
{
    instruction add = new_instruction(isa_form("add.u64"), 1, 2, where);
    add.form.space = SPACE_LOCAL;
    add.uses[0].type = add.uses[1].type = TYPE_U64;
    add.out[0] = slot_new(&l->slots, true);
    add.in[0] = stack_pointer(l);
    add.in[1] = literal_slot(l, frame_offset(l, operand), true);
    LIST_PUSH(&l->code->code, add);
    return add.out[0];
}

/// The offset of a local variable, with its number in the upper bits.
static uint64_t numbered_offset(const linker *l, uint64_t start)
{
    for (size_t i = l->first_local_array; i < l->code->local_arrays.count; i++)
        if (l->code->local_arrays.items[i].offset == l->local_area + start)
            return start + ((uint64_t)(i + 1) << LOCAL_ARRAY_SHIFT);
    return start;
}

static slot input_slot(linker *l, ptx_operand operand, bool wide, site *where)
{
    switch (operand.kind) {
    case OPERAND_NONE: return SLOT_ZERO;
    case OPERAND_REGISTER: return slot_for_register(&l->slots, operand.index);
    case OPERAND_VARIABLE:
        return literal_slot(l, variable_address(l, operand.index) + operand.value, wide);
    case OPERAND_FUNCTION: return literal_slot(l, FUNCTION_WINDOW + operand.index, true);
    case OPERAND_PARAMETER: return literal_slot(l, PARAMETER_WINDOW + operand.value, true);
    case OPERAND_LOCAL_START: return literal_slot(l, numbered_offset(l, operand.value), true);
    case OPERAND_LOCAL:
    case OPERAND_CALL_AREA: return frame_address(l, operand, where);
    default: return slot_for_fixed(&l->slots, operand, wide);
    }
}

static void link_inputs(linker *l, const ptx_statement *s, const instruction *step)
{
    for (unsigned i = 0; i < s->in_count; i++) {
        input_use *use = &step->uses[i];
        *use = s->uses[i];
        if (use->is_address && is_in_frame(s->in[i])) {
            step->in[i] = stack_pointer(l);
            use->offset = (int64_t)((uint64_t)use->offset + frame_offset(l, s->in[i]));
        } else {
            const bool wide = type_size(use->type) == 8 && use->space != SPACE_SHARED;
            step->in[i] = input_slot(l, s->in[i], wide, step->where);
        }
    }
}

/// Adds the stores that save the function's registers, or the loads that bring them back.
static void move_saved_registers(linker *l, bool saving, site *where)
{
    static const char *const mnemonics[2][2] = {{"ld.local.u32", "ld.local.u64"},
                                                {"st.local.u32", "st.local.u64"}};
    for (size_t i = 0; i < l->saved.count; i++) {
        const slot saved = l->saved.items[i];
        const ptx_form form = isa_form(mnemonics[saving][slot_is_wide(saved)]);
        const instruction move = new_instruction(form, !saving, 1 + saving, where);
        move.in[0] = stack_pointer(l);
        move.uses[0] = (input_use){l->save_area + 8 * i, TYPE_U64, SPACE_LOCAL, true};
        *(saving ? &move.in[1] : &move.out[0]) = saved;
        LIST_PUSH(&l->code->code, move);
    }
}

static void link_call(linker *l, const ptx_statement *s, instruction call)
{
    call.first_argument = l->code->arguments.count;
    call.argument_count = s->argument_count;
    for (uint32_t i = 0; i < s->argument_count; i++)
        LIST_PUSH(&l->code->arguments, l->function->arguments.items[s->first_argument + i]);
    stack_pointer(l);
    move_saved_registers(l, true, call.where);
    LIST_PUSH(&l->code->code, call);
    move_saved_registers(l, false, call.where);
}

static void link_statement(linker *l, const ptx_statement *s)
{
    if (s->form.role == ROLE_NOTHING) return;
    instruction step =
        new_instruction(s->form, s->out_count, s->in_count, ptx_site(l->module, s->location));
    step.guard_negated = s->guard_negated;
    step.unsupported = s->unsupported;
    step.location = s->location;
    step.text_offset = s->text_offset;
    if (s->guard.kind) step.guard = slot_for_register(&l->slots, s->guard.index);
    step.uses_up_guard = s->guard.kind && s->form.role == ROLE_BRANCH &&
                         !l->slots.registers[s->guard.index].outlives_block;
    link_inputs(l, s, &step);
    for (unsigned i = 0; i < s->out_count; i++)
        step.out[i] = s->out[i].kind ? slot_for_register(&l->slots, s->out[i].index) : l->discard;
    // An atomic whose result is never read observes nothing, and so orders nothing.
    if (s->form.role == ROLE_ATOMIC && s->out_count == 1 &&
        !l->slots.registers[s->out[0].index].is_read) {
        step.out[0] = SLOT_ZERO;
        step.out_count = 0;
    }
    // These read all 32 lanes, even those of threads that took another way.
    if (s->form.role == ROLE_MATRIX_MOVE || s->form.role == ROLE_MATRIX_PRODUCT)
        l->code->may_read_unwritten = true;
    if (s->form.role == ROLE_BARRIER || s->form.role == ROLE_CALL)
        step.place = ptx_place(l->module, s->location);
    if (s->form.role == ROLE_CALL)
        link_call(l, s, step);
    else
        LIST_PUSH(&l->code->code, step);
}

/// Branches are left holding the numbers of blocks.
static void link_block(linker *l, const basic_block *block, uint32_t following)
{
    for (uint32_t at = block->first; at < block->end; at++) {
        const ptx_statement *s = &l->function->statements.items[at];
        const bool falls_through = !s->guard.kind && block->taken == following;
        if (s->form.role == ROLE_BRANCH && falls_through) return;
        link_statement(l, s);
        slots_leave_statement(&l->slots, at);
    }
    if (block->taken != NO_BLOCK) {
        LIST_LAST(&l->code->code).target = block->taken;
        LIST_LAST(&l->code->code).otherwise = block->next == NO_BLOCK ? block->taken : block->next;
    } else if (block->next != NO_BLOCK && block->next != following) {
        site *where =
            l->code->code.count ? LIST_LAST(&l->code->code).where : ptx_site(l->module, 0);
        instruction jump = new_instruction(isa_form("bra"), 0, 0, where);
        jump.target = jump.otherwise = block->next;
        LIST_PUSH(&l->code->code, jump);
    }
}

/// Returns the least that a card's frame for the function can be.
static uint32_t choose_saved_registers(linker *l, size_t number, const block_layout *layout)
{
    bool *called = functions_called_from(l->module, number);
    const bool is_recursive = called[number];
    free(called);
    l->saved.count = 0;
    if (!is_recursive) {
        l->code->fixed_stack_bytes += l->function->local_bytes;
        return l->function->local_bytes;
    }
    kept_values kept = values_kept_over_calls(l->function, layout, l->slots.registers);
    LIST_EACH (each, &kept.registers) LIST_PUSH(&l->saved, slot_for_register(&l->slots, *each));
    LIST_FREE(&kept.registers);
    return kept.card_bytes;
}

static void plan_frame(linker *l, size_t number, const block_layout *layout)
{
    const ptx_function *function = l->function;
    const uint32_t card_bytes = choose_saved_registers(l, number, layout);
    l->save_area = ROUND_UP(function->call_area_bytes, FRAME_ALIGNMENT);
    l->local_area = ROUND_UP(l->save_area + 8 * l->saved.count, FRAME_ALIGNMENT);
    l->first_local_array = l->code->local_arrays.count;
    for (size_t i = 0;
         i < function->local_starts.count && l->code->local_arrays.count < MAX_LOCAL_ARRAYS; i++)
        LIST_PUSH(&l->code->local_arrays,
                  (local_array){l->local_area + function->local_starts.items[i],
                                local_array_size(function, i)});

    linked_function *linked = &l->code->functions[number];
    linked->is_linked = !function->is_kernel;
    linked->card_bytes = card_bytes;
    linked->entry = l->code->code.count;
    linked->frame_bytes = l->local_area + function->local_bytes;
    for (uint32_t i = 0; !function->is_kernel && i < function->parameters.count; i++)
        LIST_PUSH(&linked->parameters, slot_for_register(&l->slots, 1 + i));
}

static void link_function(linker *l, size_t number)
{
    l->function = &l->module->functions.items[number];
    block_layout layout = layout_function(l->function);
    slots_enter_function(&l->slots, l->function, &layout);
    plan_frame(l, number, &layout);
    l->code->may_read_unwritten |= may_read_unwritten(l->function, &layout, l->slots.registers);

    uint32_t *starts = NEW_ARRAY(uint32_t, layout.blocks.count);
    for (size_t at = 0; at < layout.order.count; at++) {
        const uint32_t block = layout.order.items[at];
        starts[block] = l->code->code.count;
        link_block(l, &layout.blocks.items[block],
                   at + 1 < layout.order.count ? layout.order.items[at + 1] : NO_BLOCK);
    }
    for (size_t at = l->code->functions[number].entry; at < l->code->code.count; at++) {
        instruction *branch = &l->code->code.items[at];
        if (branch->form.role != ROLE_BRANCH) continue;
        branch->target = starts[branch->target];
        branch->otherwise = starts[branch->otherwise];
    }
    free(starts);
    layout_free(&layout);
}

program *program_link(ptx_module *module, size_t kernel, const uint64_t *addresses)
{
    program *code = NEW(program);
    code->module = module;
    code->kernel = &module->functions.items[kernel];
    code->function_count = module->functions.count;
    code->functions = NEW_ARRAY(linked_function, code->function_count);
    linker l = {.module = module, .code = code, .addresses = addresses};
    bool *called = functions_called_from(module, kernel);
    for (size_t i = 0; i < code->function_count; i++)
        if (i == kernel || called[i]) lower_function(module, &module->functions.items[i]);
    l.shared_addresses = place_shared_arrays(code, called);
    slots_start(&l.slots, code);
    l.discard = slot_new(&l.slots, true);

    link_function(&l, kernel);
    for (size_t i = 0; i < code->function_count; i++)
        if (called[i]) link_function(&l, i);
    code->frame_bytes = code->functions[kernel].frame_bytes;
    code->from_library = ptx_site(module, code->kernel->statements.items[0].location)->in_library;

    slots_finish(&l.slots);
    for (uint32_t pc = 0; pc < code->code.count; pc++) code->code.items[pc].pc = pc;
    free(called);
    free(l.shared_addresses);
    LIST_FREE(&l.saved);
    return code;
}

void program_destroy(program *code)
{
    if (!code) return;
    for (size_t i = 0; i < code->function_count; i++) LIST_FREE(&code->functions[i].parameters);
    free(code->functions);
    LIST_EACH (step, &code->code) free(step->uses);
    LIST_FREE(&code->code);
    LIST_FREE(&code->arguments);
    LIST_FREE(&code->presets);
    LIST_FREE(&code->local_arrays);
    LIST_FREE(&code->shared_arrays);
    free(code);
}
