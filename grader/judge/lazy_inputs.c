#include "grader/judge/lazy_inputs.h"

#include <string.h>

#include "spec/stand_in.h"

typedef void element_maker(const array_contents *rule, size_t first, size_t count, void *to);

// A copy may have moved the array by part of an element, so the range need not hold whole ones.
static void make_bytes(const array_contents *rule, element_maker *make, size_t width,
                       uint64_t offset, size_t size, char *to)
{
    uint64_t room[64];
    while (size) {
        const size_t lead = offset % width, taken = MIN(size, sizeof room - lead);
        make(rule, offset / width, (lead + taken + width - 1) / width, room);
        memcpy(to, (char *)room + lead, taken);
        to += taken, offset += taken, size -= taken;
    }
}

static void make_input_elements(const array_contents *rule, size_t first, size_t count, void *to)
{
    const lab_call *call = rule->context;
    argument_fill(call, &call->arguments[rule->variant], first, count, to);
}

static void make_input(const array_contents *rule, uint64_t offset, size_t size, void *to)
{
    const lab_call *call = rule->context;
    const size_t width = element_size(call->arguments[rule->variant].type);
    make_bytes(rule, make_input_elements, width, offset, size, to);
}

// The ends hold 1, 2 and 3, so that each shows in a sum. Only the greatest shows in a maximum, and
// the rule's `limit` says which end has that one.
static size_t end_index(const argument *array, unsigned end)
{
    const size_t last = array->count - 1;
    const size_t places[] = {
        [AT_LAST] = last, [AT_BODY_END] = last - BODY_END_DISTANCE, [AT_FIRST] = 0};
    return places[(array->rule.limit + INPUT_ENDS - 1 - end) % INPUT_ENDS];
}

static double end_element(const lab_call *call, const argument *array, size_t index)
{
    (void)call;
    for (unsigned end = 0; end < INPUT_ENDS; end++)
        if (index == end_index(array, end)) return end + 1;
    return 0;
}

static bool is_list(const lab_call *call, const argument *array)
{
    return array->count == call->n && !array->rule.is_structure;
}

static void give_ends(lab_call *call, input_rule ends)
{
    for (argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (is_input(each) && !each->rule.is_structure && each->count > BODY_END_DISTANCE + 1)
            each->rule = ends;
}

void empty_inputs(lab_call *call)
{
    give_ends(call, (input_rule){.element = end_element});
}

void keep_only_ends(lab_call *call, input_end peak)
{
    bool has_length = false;
    for (const argument *each = call->arguments; each < call->arguments + call->count; each++) {
        if (is_input(each) && !is_list(call, each)) return;
        has_length |= each->role == SCALAR && element_value(each->type, each->before, 0) == call->n;
    }
    if (!has_length) return;
    give_ends(call, (input_rule){end_element, .limit = peak});
    call->values = MOSTLY_ZERO;
}

void *argument_make(const lab_call *call, const argument *array)
{
    void *elements = allocate(argument_bytes(array), 1);
    if (array->rule.element != end_element) {
        argument_fill(call, array, 0, array->count, elements);
        return elements;
    }
    for (unsigned end = 0; end < INPUT_ENDS; end++)
        element_store(array->type, elements, end_index(array, end), end + 1);
    return elements;
}

void argument_send_lazily(warpsim *sim, const lab_call *call, const argument *array)
{
    if (array->rule.element != end_element) {
        warpsim_set_contents(sim, array->address,
                             is_input(array)
                                 ? (array_contents){make_input, call, array - call->arguments}
                                 : (array_contents){.variant = GARBAGE_BYTE});
        return;
    }
    const size_t width = element_size(array->type);
    for (unsigned end = 0; end < INPUT_ENDS; end++) {
        uint64_t value = 0;
        element_store(array->type, &value, 0, end + 1);
        warpsim_write(sim, array->address + end_index(array, end) * width, &value, width);
    }
}

static void make_stand_in_elements(const array_contents *rule, size_t first, size_t count, void *to)
{
    const stand_in_state *state = rule->context;
    state->which->stand_in->fill(state->call->arguments, rule->variant, first, count, to);
}

static void make_stand_in(const array_contents *rule, uint64_t offset, size_t size, void *to)
{
    const stand_in_state *state = rule->context;
    const size_t width = element_size(state->call->arguments->type);
    make_bytes(rule, make_stand_in_elements, width, offset, size, to);
}

static array_contents study(void *context, uint64_t array_bytes, const void *start, size_t size)
{
    stand_in_state *state = context;
    const argument *like = state->call->arguments;
    if (array_bytes < argument_bytes(like)) return (array_contents){0};
    state->studied =
        state->which->stand_in->study(start, size / element_size(like->type), state->studied);
    return (array_contents){make_stand_in, state, state->studied};
}

array_stand_in stand_in_for(stand_in_state *state)
{
    return (array_stand_in){state->which->stand_in ? study : NULL, state};
}
