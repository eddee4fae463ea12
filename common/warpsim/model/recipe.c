/**
 * @file recipe.c
 * @brief What each instruction costs on its own.
 */
#include "warpsim/model/recipe.h"

#include "warpsim/checks/dataflow.h"
#include "warpsim/machine/lanes.h"
#include "warpsim/model/speeds.h"

/// The `pipe_` rows for what takes several machine instructions.
static const isa_cost WIDE_PRODUCT = {PIPE_FMA, 3.5F, 8, 14}, LONG_PRODUCT = {PIPE_FMA, 1, 4, 7},
                      DIVISION = {PIPE_ALU, 20, 28, 130}, LOOP_DIVISION = {PIPE_ALU, 9, 14, 63},
                      WIDE_DIVISION = {PIPE_ALU, 80, 123, 360},
                      SCALED_SPECIAL = {PIPE_XU, 4, 8, 38}, REDUCTION = {PIPE_LSU, 2, 8, 40},
                      MATCH = {PIPE_LSU, 1, 8, 34}, BALLOT = {PIPE_ALU, 1, 2, 13};

/// `unit_interval` and `wgmma_interval`: the bytes of one factor that a tensor core multiplies in a
/// cycle, the fewest cycles for an instruction, and what its latency adds to them.
typedef struct {
    float bytes, fewest, latency;
} tensor_speed;

static const tensor_speed WARP_PRODUCT = {675, 4.3F, 16}, DOUBLE_PRODUCT = {128, 16, 10},
                          GROUP_PRODUCT = {1024, 20, 76};

isa_cost match_cost(unsigned groups)
{
    enum { LATENCY_OF_A_GROUP = 11 };
    const float more = (float)MAX(groups, 1) - 1;
    return (isa_cost){MATCH.pipe, MATCH.issues, MATCH.busy * (1 + more),
                      MATCH.latency + LATENCY_OF_A_GROUP * more};
}

static bool is_wide(const ptx_form *form)
{
    return type_size(form->type) == 8;
}

static isa_cost integer_cost(const instruction *step)
{
    const ptx_form *form = &step->form;
    isa_cost cost = isa_cost_of(TIME_INTEGER);
    const float whole = cost.busy;
    const bool is_logic = form->type == TYPE_PRED && form->role == ROLE_COMPUTE;
    const bool only_renames = form_is(form, "cvt") && !(form->flags & FLAG_SAT) &&
                              (type_size(form->type) <= type_size(form->source_type) ||
                               !type_is_signed(form->source_type));
    if (is_logic || only_renames) return isa_cost_of(TIME_FREE);
    if (form->role == ROLE_VOTE) return BALLOT;
    // The multiplier can add and shift too, so those go to whichever pipe has less to do.
    if (form_is(form, "add") || form_is(form, "sub") || form_is(form, "shl")) cost.busy = 0.7F;
    if (is_wide(form) && !form_is(form, "cvt")) {
        // It cannot make a carry, or shift bits from one half into the other.
        cost.busy = whole + (form_is(form, "shl") ? whole : cost.busy);
        cost.issues *= 2, cost.latency += 4;
    }
    cost.issues *= (float)SPEEDS.integer_issues;
    return cost;
}

static isa_cost sequence_cost(const program *code, const instruction *step)
{
    if (step->form.role == ROLE_VOTE) return MATCH;
    if (type_is_float(step->form.type)) return isa_cost_of(TIME_SEQUENCE);
    if (is_wide(&step->form)) return WIDE_DIVISION;
    // Half the work is the divisor's reciprocal, which a loop needs only once.
    const operand_use divisor = {step, step->in[1]};
    const code_loop loop = loop_around(code, step);
    uint64_t value = 0;
    const bool is_prepared =
        is_literal(code, divisor, &value) || (loop.latch && is_invariant(code, loop, divisor));
    return is_prepared ? LOOP_DIVISION : DIVISION;
}

static isa_cost special_cost(const ptx_form *form)
{
    const bool makes_float = form_is(form, "cvt") && form->type == TYPE_F32 &&
                             type_is_integer(form->source_type) &&
                             type_size(form->source_type) == 4;
    if (makes_float && form->rounding == ROUND_NEAREST) return isa_cost_of(TIME_INTEGER);
    // The unit takes no tiny inputs, so without `.ftz` they are scaled before and after.
    const bool is_scaled = !(form->flags & FLAG_FTZ) && !form_is(form, "cvt") &&
                           form->type == TYPE_F32 && !form_is(form, "sin") &&
                           !form_is(form, "cos") && !form_is(form, "tanh");
    return is_scaled ? SCALED_SPECIAL : isa_cost_of(TIME_SPECIAL);
}

static isa_cost product_cost(const ptx_form *form)
{
    const bool is_group = form->row->timing == TIME_TENSOR_GROUP;
    const unsigned size = type_size(form->source_type);
    const tensor_speed speed = is_group ? GROUP_PRODUCT : size == 8 ? DOUBLE_PRODUCT : WARP_PRODUCT;
    const float busy = MAX((float)(isa_multiply_adds(form) * size) / speed.bytes, speed.fewest);
    return (isa_cost){PIPE_TENSOR, 1, busy, busy + speed.latency};
}

static isa_cost cost_alone(const program *code, const instruction *step)
{
    const ptx_form *form = &step->form;
    switch (form->row->timing) {
    case TIME_INTEGER: return integer_cost(step);
    case TIME_PRODUCT:
        if (is_wide(form)) return WIDE_PRODUCT;
        return form->mode == MODE_LO ? isa_cost_of(TIME_PRODUCT) : LONG_PRODUCT;
    case TIME_SEQUENCE: return sequence_cost(code, step);
    case TIME_TENSOR:
    case TIME_TENSOR_GROUP: return product_cost(form);
    case TIME_SPECIAL: return special_cost(form);
    case TIME_EXCHANGE: return form->role == ROLE_VOTE ? REDUCTION : isa_cost_of(TIME_EXCHANGE);
    default: return isa_cost_of(form->row->timing);
    }
}

static uint16_t flops_of(const ptx_form *form)
{
    if (form->role == ROLE_MATRIX_PRODUCT) return 2 * isa_multiply_adds(form) / WARP_SIZE;
    if (!form_computes(form) || !(type_is_float(form->type) || type_is_narrow(form->type)))
        return 0;
    if (form_is(form, "fma") || form_is(form, "mad")) return 2 * type_parts(form->type);
    const bool is_one = form_is(form, "add") || form_is(form, "sub") || form_is(form, "mul") ||
                        form_is(form, "div");
    return is_one ? type_parts(form->type) : 0;
}

static void describe_access(const program *code, const instruction *step, recipe *r)
{
    const ptx_form *form = &step->form;
    const operand_use address = {step, step->in[0]};
    const bool sees_others = form->flags & (FLAG_VOLATILE | FLAG_ATOMIC);
    r->skips_l1 = (sees_others && !(form->flags & FLAG_BLOCK_SCOPE)) || form_has(form, "cg") ||
                  form_has(form, "cv") || form->role == ROLE_BULK_COPY;
    r->is_read_only =
        form_has(form, "nc") || form->space == SPACE_CONST || form->space == SPACE_PARAM;
    if (form->role == ROLE_ATOMIC || form->space == SPACE_CONST)
        r->is_uniform = is_same_in_block(code, address);
    uint64_t value = 0;
    r->adds_one = form->role == ROLE_ATOMIC && form->mode == MODE_ADD &&
                  is_literal(code, (operand_use){step, step->in[1]}, &value) && value == 1;
    // Arithmetic can take an operand straight from a fixed place in constant memory.
    if (r->is_read_only && form->space != SPACE_GLOBAL && slot_row(step->in[0]) < code->common_rows)
        r->cost = isa_cost_of(TIME_FREE);
    if (!sees_others || !step->out_count) return;
    const code_loop loop = loop_around(code, step);
    r->is_poll = loop.latch && is_invariant(code, loop, address);
}

static bool is_boundary(const ptx_form *form)
{
    switch (form->role) {
    case ROLE_COMPUTE:
        // These call a slow routine for odd inputs, so they hold a branch.
        return type_is_float(form->type) &&
               (form->row->timing == TIME_SEQUENCE || form->row->timing == TIME_DOUBLE_SEQUENCE);
    case ROLE_FENCE:
    case ROLE_SYNCWARP:
    case ROLE_BARRIER:
    case ROLE_BRANCH:
    case ROLE_CALL:
    case ROLE_RETURN:
    case ROLE_EXIT:
    case ROLE_SERVICE: return true;
    default: return false;
    }
}

static bool waits_for_block(const program *code, const instruction *step)
{
    const ptx_form *form = &step->form;
    if (form->role != ROLE_BARRIER || form_has(form, "arrive") || form_has(form, "cluster"))
        return false;
    uint64_t number = 0;
    const bool has_count = step->in_count > 1U + (step->out_count > 0);
    return !has_count ||
           (is_literal(code, (operand_use){step, step->in[0]}, &number) && number == 0);
}

recipe *recipes_for(const program *code)
{
    recipe *recipes = NEW_ARRAY(recipe, code->code.count);
    LIST_EACH (step, &code->code) {
        const ptx_form *form = &step->form;
        recipe *r = &recipes[step - code->code.items];
        *r = (recipe){cost_alone(code, step), .flops = flops_of(form),
                      .is_boundary = is_boundary(form)};
        r->waits_for_block = waits_for_block(code, step);
        if (form->role == ROLE_FENCE && !form_has(form, "proxy") &&
            !form_has(form, "mbarrier_init"))
            r->cost.latency =
                form->flags & FLAG_BLOCK_SCOPE ? SPEEDS.block_fence : SPEEDS.device_fence;
        else if (form->row->timing == TIME_MEMORY)
            describe_access(code, step, r);
    }
    recipes_merge(code, recipes);
    recipes_shape_control(code, recipes);
    recipes_count_registers(code, recipes);
    return recipes;
}
