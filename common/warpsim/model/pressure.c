/**
 * @file pressure.c
 * @brief Counts the registers that hold a value at each instruction.
 *
 * PTX has as many registers as it likes. Where a card has few to spare, ptxas starts fewer loads at
 * once.
 */
#include "warpsim/checks/dataflow.h"
#include "warpsim/model/recipe.h"

/// A register is taken to be in use all the way from its first write to its last read.
typedef struct {
    uint32_t from, to;
    uint8_t words; /**< 0 for a predicate, and for what a warp keeps only once. */
    bool varies;   /**< From thread to thread. */
} lifetime;

typedef struct {
    uint32_t head, latch;
} loop_span;

typedef struct {
    lifetime *rows;
    LIST(loop_span) loops; /**< Those around this instruction, the outermost first. */
    int *changes;          /**< What each instruction adds to the count. */
} counter;

static uint32_t *latches_by_head(const program *code)
{
    uint32_t *latches = NEW_ARRAY(uint32_t, code->code.count);
    for (uint32_t pc = 0; pc < code->code.count; pc++) {
        const instruction *step = &code->code.items[pc];
        const uint32_t head = MIN(step->target, step->otherwise);
        if (step->form.role == ROLE_BRANCH && head <= pc) latches[head] = pc;
    }
    return latches;
}

/// A value that comes into a loop is needed again in the next round.
static void note_read(counter *c, lifetime *value, uint32_t pc)
{
    value->to = MAX(value->to, pc);
    LIST_EACH (loop, &c->loops)
        if (loop->head > value->from) value->to = MAX(value->to, loop->latch);
}

static void end_life(counter *c, const lifetime *value)
{
    c->changes[value->from] += value->words, c->changes[value->to] -= value->words;
}

static void note_write(counter *c, slot written, const instruction *step, bool varies)
{
    lifetime *value = &c->rows[slot_row(written)];
    if (value->to <= step->pc && !step->guard) {
        end_life(c, value);
        *value = (lifetime){.from = step->pc, .to = step->pc};
    }
    value->varies |= varies;
    const bool is_predicate = step->form.type == TYPE_PRED || form_is(&step->form, "setp");
    if (value->varies && !is_predicate) value->words = 1 + slot_is_wide(written);
}

static void follow(counter *c, const instruction *step)
{
    bool varies = !form_computes(&step->form) && step->form.space != SPACE_PARAM;
    for (unsigned i = 0; i < step->in_count; i++) {
        lifetime *value = &c->rows[slot_row(step->in[i])];
        note_read(c, value, step->pc);
        varies |= value->varies;
    }
    for (unsigned i = 0; i < step->out_count; i++)
        if (step->out[i]) note_write(c, step->out[i], step, varies);
}

void recipes_count_registers(const program *code, recipe *recipes)
{
    AUTO_FREE uint32_t *latches = latches_by_head(code);
    AUTO_FREE lifetime *rows = NEW_ARRAY(lifetime, code->rows);
    AUTO_FREE int *changes = NEW_ARRAY(int, code->code.count);
    counter c = {rows, .changes = changes};
    LIST_EACH (p, &code->presets)
        rows[slot_row(p->destination)].varies =
            !is_same_in_block(code, (operand_use){code->code.items, p->destination});
    for (uint32_t pc = 0; pc < code->code.count; pc++) {
        while (c.loops.count && LIST_LAST(&c.loops).latch < pc) c.loops.count--;
        if (latches[pc]) LIST_PUSH(&c.loops, (loop_span){pc, latches[pc]});
        follow(&c, &code->code.items[pc]);
    }
    for (uint32_t row = 0; row < code->rows; row++) end_life(&c, &rows[row]);
    int words = 0;
    for (uint32_t pc = 0; pc < code->code.count; pc++) {
        recipes[pc].live_words = words;
        words += changes[pc];
    }
    LIST_FREE(&c.loops);
}
