/**
 * @file control.c
 * @brief Finds the branches that ptxas replaces by predicates, and the loops that it unrolls.
 *
 * Both let it start more loads before the first is needed. The limits here are read from its
 * output.
 */
#include "warpsim/checks/dataflow.h"
#include "warpsim/model/recipe.h"
#include "warpsim/model/speeds.h"

enum {
    PREDICATED_ISSUES = 7,
    PREDICATED_ISSUES_WITH_LOAD = 12,
    UNROLLED_INSTRUCTIONS = 47,
    REJOINING_ISSUES = 1
};

/// Whether the code from @p from to @p to is short, and stays in there.
static bool is_short(const program *code, const recipe *recipes, uint32_t from, uint32_t to)
{
    float issues = 0;
    bool loads = false;
    for (uint32_t pc = from; pc < to && issues <= PREDICATED_ISSUES_WITH_LOAD; pc++) {
        const instruction *step = &code->code.items[pc];
        const bool is_inner_branch = step->form.role == ROLE_BRANCH && step->target > pc &&
                                     step->target <= to && step->otherwise > pc &&
                                     step->otherwise <= to;
        if (is_inner_branch) continue;
        if (recipes[pc].is_boundary) return false;
        issues += recipes[pc].cost.issues;
        loads |= step->form.role == ROLE_LOAD && step->form.space == SPACE_GLOBAL;
    }
    return issues <= (loads ? PREDICATED_ISSUES_WITH_LOAD : PREDICATED_ISSUES);
}

/// Where the arms of a forward branch join: after the `else`, if the first arm jumps over one.
static uint32_t join_of(const program *code, const instruction *branch)
{
    const uint32_t second_arm = MAX(branch->target, branch->otherwise);
    const instruction *last = &code->code.items[second_arm - 1];
    const bool jumps_over = last != branch && last->form.role == ROLE_BRANCH && !last->guard;
    return jumps_over ? MAX(last->target, second_arm) : second_arm;
}

/// A value that a predicated instruction may replace must first be put into its register.
static void charge_default_value(const program *code, recipe *recipes, const instruction *branch,
                                 const instruction *step)
{
    const instruction *move =
        step->out_count ? definition_of(code, (operand_use){branch, step->out[0]}) : NULL;
    uint64_t value = 0;
    if (move && move->form.role == ROLE_MOVE &&
        is_literal(code, (operand_use){move, move->in[0]}, &value))
        recipes[move - code->code.items].cost = isa_cost_of(TIME_SINGLE);
}

static void predicate_branch(const program *code, recipe *recipes, uint32_t pc)
{
    const instruction *branch = &code->code.items[pc];
    const uint32_t join = join_of(code, branch);
    const bool falls_through = branch->target == pc + 1 && branch->otherwise == pc + 1;
    if (!falls_through && (!branch->guard || !is_short(code, recipes, pc + 1, join))) return;
    for (uint32_t at = pc; at < join; at++)
        if (code->code.items[at].form.role == ROLE_BRANCH)
            recipes[at] = (recipe){.is_predicate = true};
        else
            charge_default_value(code, recipes, branch, &code->code.items[at]);
}

static bool adds_literal(const program *code, const instruction *step)
{
    uint64_t value = 0;
    return step && form_is(&step->form, "add") && type_is_integer(step->form.type) &&
           is_literal(code, (operand_use){step, step->in[1]}, &value);
}

/// ptxas can keep a pointer into constant memory once for the warp, which makes its loads cheap. It
/// does not in a loop that it unrolls, nor in the rounds that are left over after that loop.
static void index_constants_by_lane(const program *code, recipe *recipes, uint32_t head,
                                    uint32_t latch)
{
    const instruction *steps = code->code.items;
    const code_loop outer = loop_around(code, &steps[latch + 1]);
    const instruction *last = outer.latch ? outer.latch : &steps[latch];
    for (const instruction *step = outer.latch ? MIN(outer.head, &steps[head]) : &steps[head];
         step < last; step++)
        if (step->form.space == SPACE_CONST) recipes[step - steps].is_uniform = false;
}

/// ptxas unrolls a short loop with no branches, if a 32-bit counter says when it ends.
static void unroll_loop(const program *code, recipe *recipes, uint32_t head, uint32_t latch)
{
    const instruction *steps = code->code.items, *branch = &steps[latch];
    const instruction *test = definition_of(code, (operand_use){branch, branch->guard});
    if (latch - head > UNROLLED_INSTRUCTIONS || !test || test < steps + head ||
        type_size(test->form.type) != 4 ||
        !(adds_literal(code, definition_of(code, (operand_use){test, test->in[0]})) ||
          adds_literal(code, definition_of(code, (operand_use){test, test->in[1]}))))
        return;
    for (uint32_t pc = head; pc <= latch; pc++)
        if (steps[pc].form.flags & FLAG_NOT_UNROLLED || (pc < latch && recipes[pc].is_boundary))
            return;
    for (uint32_t pc = head; pc <= latch; pc++)
        recipes[pc].is_unrolled =
            pc == latch || &steps[pc] == test || adds_literal(code, &steps[pc]);
    index_constants_by_lane(code, recipes, head, latch);
}

/// A branch gets a predicate later than arithmetic does.
static void slow_down_test(const program *code, recipe *recipes, const instruction *branch)
{
    const instruction *test = definition_of(code, (operand_use){branch, branch->guard});
    while (test && test->form.type == TYPE_PRED)
        test = definition_of(code, (operand_use){test, test->in[0]});
    if (!test) return;
    isa_cost *cost = &recipes[test - code->code.items].cost;
    cost->latency = MAX(cost->latency, (float)SPEEDS.predicate);
}

void recipes_shape_control(const program *code, recipe *recipes)
{
    for (uint32_t pc = 0; pc < code->code.count; pc++) {
        const instruction *step = &code->code.items[pc];
        if (step->form.role != ROLE_BRANCH || recipes[pc].is_predicate) continue;
        const uint32_t earliest = MIN(step->target, step->otherwise);
        if (earliest > pc)
            predicate_branch(code, recipes, pc);
        else if (step->guard)
            unroll_loop(code, recipes, earliest, pc);
        if (!step->guard || recipes[pc].is_predicate) continue;
        slow_down_test(code, recipes, step);
        // Lanes that may part need instructions that bring them together again.
        if (earliest > pc) recipes[pc].cost.issues += REJOINING_ISSUES;
    }
}
