#include "warpsim/checks/flow.h"

#include <string.h>

#include "support/memory.h"

enum { WORD_BITS = 64 };

/// What one instruction does with the value that is followed.
typedef enum { DROPS_IT, PASSES_IT_ON, IS_ITS_GOAL } effect;

/// Where a value may have got to. A set of rows has one bit for each.
typedef struct spread {
    const program *code;
    effect (*effect_of)(struct spread *s, const instruction *step);
    const instruction *load, *access;
    size_t words;       /**< In a set. */
    uint64_t *before;   /**< For each instruction, the rows that may hold it at its start. */
    uint64_t *now;      /**< The same, while one instruction is followed. */
    bool in_own_memory; /**< Shared or local. */
    bool has_grown;
} spread;

static bool holds(const spread *s, slot place)
{
    return s->now[slot_row(place) / WORD_BITS] >> slot_row(place) % WORD_BITS & 1;
}

static bool takes_it(const spread *s, const instruction *step, bool as_address)
{
    for (unsigned i = 0; i < step->in_count; i++)
        if (step->uses[i].is_address == as_address && holds(s, step->in[i])) return true;
    return false;
}

static void write_results(const spread *s, const instruction *step, bool with_value)
{
    for (unsigned i = 0; i < step->out_count; i++) {
        const uint32_t row = slot_row(step->out[i]);
        const uint64_t bit = 1ULL << row % WORD_BITS;
        if (!step->guard) s->now[row / WORD_BITS] &= ~bit;
        if (with_value && step->out[i] != SLOT_ZERO) s->now[row / WORD_BITS] |= bit;
    }
}

static void go_on_to(spread *s, uint32_t pc)
{
    for (size_t i = 0; i < s->words && pc < s->code->code.count; i++) {
        uint64_t *word = &s->before[pc * s->words + i];
        s->has_grown |= (s->now[i] & ~*word) != 0;
        *word |= s->now[i];
    }
}

/// Follows the value through one instruction. Returns whether that is its goal.
static bool follow(spread *s, uint32_t pc)
{
    const instruction *step = &s->code->code.items[pc];
    memcpy(s->now, s->before + pc * s->words, s->words * sizeof *s->now);
    const effect made = s->effect_of(s, step);
    write_results(s, step, made == PASSES_IT_ON);
    if (step->form.role == ROLE_BRANCH) {
        go_on_to(s, step->target);
        if (step->guard) go_on_to(s, step->otherwise);
    } else if (step->guard || (step->form.role != ROLE_EXIT && step->form.role != ROLE_RETURN)) {
        go_on_to(s, pc + 1);
    }
    return made == IS_ITS_GOAL;
}

static bool reaches_goal(spread s)
{
    const size_t count = s.code->code.count;
    s.words = s.code->rows / WORD_BITS + 1;
    AUTO_FREE uint64_t *sets = NEW_ARRAY(uint64_t, (count + 1) * s.words);
    s.before = sets;
    s.now = sets + count * s.words;
    do {
        s.has_grown = false;
        for (uint32_t pc = 0; pc < count; pc++)
            if (follow(&s, pc)) return true;
    } while (s.has_grown);
    return false;
}

static bool writes_memory(const ptx_form *form)
{
    return form->role == ROLE_STORE || form->role == ROLE_ATOMIC;
}

static bool only_passes_values_on(const ptx_form *form)
{
    return form_computes(form) || writes_memory(form) || form->role == ROLE_SHUFFLE ||
           form->role == ROLE_VOTE;
}

static bool may_use_own_memory(const instruction *step)
{
    const ptx_space space = step->form.space;
    return step->in_count && step->uses[0].is_address &&
           (space == SPACE_SHARED || space == SPACE_LOCAL || space == SPACE_GENERIC);
}

static effect on_loaded_value(spread *s, const instruction *step)
{
    const bool aims = takes_it(s, step, true);
    bool has_it = takes_it(s, step, false);
    const bool steers = aims || step->form.role == ROLE_CALL || holds(s, step->guard) ||
                        (has_it && !only_passes_values_on(&step->form));
    if (s->access ? aims && step == s->access : steers) return IS_ITS_GOAL;
    if (may_use_own_memory(step)) {
        s->has_grown |= has_it && !s->in_own_memory;
        has_it = s->in_own_memory |= has_it;
    }
    const bool is_global_load = step->form.role == ROLE_LOAD && (step->form.space == SPACE_GLOBAL ||
                                                                 step->form.space == SPACE_GENERIC);
    return has_it || aims || (s->load ? step == s->load : is_global_load) ? PASSES_IT_ON : DROPS_IT;
}

bool load_steers(const program *code, const instruction *load, const instruction *access)
{
    return (load && load->form.role != ROLE_LOAD) ||
           reaches_goal((spread){code, on_loaded_value, .load = load, .access = access});
}

static bool is_narrow(ptx_type type)
{
    return type == TYPE_F32 || type_is_narrow(type) || (type && type_size(type) < sizeof(int));
}

static bool narrows(const ptx_form *form)
{
    const bool takes_some_bits = form_is(form, "and") || form_is(form, "shr") ||
                                 form_is(form, "bfe") || form_is(form, "prmt");
    return takes_some_bits || is_narrow(form->type) || is_narrow(form->source_type);
}

/// How many of some narrow values are equal is not narrow itself.
static bool compares(const ptx_form *form)
{
    return form->type == TYPE_PRED || form_is(form, "setp") || form_is(form, "match") ||
           form_is(form, "popc");
}

static effect on_narrow_number(spread *s, const instruction *step)
{
    if (compares(&step->form) || !(narrows(&step->form) || takes_it(s, step, false)))
        return DROPS_IT;
    if (!writes_memory(&step->form)) return PASSES_IT_ON;
    // That may be a byte of the input, or a flag. If it is a count, its load will be followed too.
    const bool stays_in_block = step->form.space == SPACE_SHARED || step->form.space == SPACE_LOCAL;
    return stays_in_block && is_narrow(step->form.type) ? DROPS_IT : IS_ITS_GOAL;
}

bool stores_narrow_numbers(const program *code)
{
    return reaches_goal((spread){code, .effect_of = on_narrow_number});
}
