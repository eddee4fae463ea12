#include "grader/judge/resemblance.h"

#include <math.h>
#include <string.h>

#include "spec/answer.h"
#include "spec/random.h"
#include "support/memory.h"
#include "support/text.h"

enum {
    SHORTEST = 4,       // Fewer elements fit a pattern by chance.
    MOST_REPEATS = 1024 // The threads of a block.
};

typedef struct {
    const lab_call *call;
    const argument *output;
    size_t count, block;
} view;

static long double got(const view *v, size_t index)
{
    return element_value(v->output->type, v->output->after, index);
}

static long double wanted(const view *v, size_t index)
{
    return element_value(v->output->type, v->output->expected, index);
}

static bool holds(const view *v, size_t index, long double value)
{
    return fabsl(got(v, index) - value) <= bound_at(v->output, index);
}

// ---- The values of an array ----

static bool is_alike(const argument *input, const argument *output)
{
    return is_input(input) && input->before && input->type == output->type &&
           input->count == output->count;
}

static char *like_an_input(const view *v)
{
    const argument *output = v->output;
    for (const argument *each = v->call->arguments; each < v->call->arguments + v->call->count;
         each++) {
        if (!is_alike(each, output) ||
            memcmp(each->before, output->after, v->count * element_size(each->type)) != 0)
            continue;
        return each == output
                   ? text_format("`%s` is unchanged: no result was stored there", output->name)
                   : text_format("`%s` is equal to the input `%s`", output->name, each->name);
    }
    return NULL;
}

static char *like_one_value(const view *v)
{
    for (size_t i = 1; i < v->count; i++)
        if (got(v, i) != got(v, 0)) return NULL;
    if (element_is_garbage(v->output->type, v->output->after, 0))
        return text_format("nothing was stored in `%s`", v->output->name);
    return text_format("every element of `%s` is %s", v->output->name,
                       got(v, 0) == 0 ? "0" : "the same");
}

// A stretch of equal values looks the same after a shift, and proves nothing.
static bool is_shifted(const view *v, const void *values, bool to_the_right)
{
    size_t changes = 0;
    for (size_t i = 1; i < v->count; i++) {
        const long double moved = element_value(v->output->type, values, i - to_the_right);
        if (!holds(v, i - !to_the_right, moved)) return false;
        changes += got(v, i) != got(v, i - 1);
    }
    return changes + 1 >= SHORTEST;
}

static char *like_a_shift(const view *v)
{
    const char *name = v->output->name;
    const bool to_the_right = is_shifted(v, v->output->expected, true);
    if (to_the_right || is_shifted(v, v->output->expected, false))
        return text_format("`%s` is shifted by one: each element holds what the one %s it should",
                           name, to_the_right ? "before" : "after");
    const argument *input = v->call->arguments;
    if (!is_alike(input, v->output)) return NULL;
    return is_shifted(v, input->before, true) || is_shifted(v, input->before, false)
               ? text_format("`%s` is the input `%s`, shifted by one", name, input->name)
               : NULL;
}

// The same for any order of the elements.
static uint64_t fingerprint(const view *v, const char *values)
{
    const size_t size = element_size(v->output->type);
    uint64_t sum = 0;
    for (size_t i = 0; i < v->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, values + i * size, size);
        sum += random_at(bits, 0);
    }
    return sum;
}

static char *like_another_order(const view *v)
{
    if (fingerprint(v, v->output->after) != fingerprint(v, v->output->expected)) return NULL;
    return text_format("`%s` has the right values, in the wrong order", v->output->name);
}

static char *like_a_multiple(const view *v)
{
    size_t first = 0;
    count_wrong(v->output, &first);
    const long double factor = roundl(got(v, first) / wanted(v, first));
    if (!(factor >= 2 && factor <= MOST_REPEATS)) return NULL;
    for (size_t i = 0; i < v->count; i++)
        if (!holds(v, i, factor * wanted(v, i))) return NULL;
    return text_format("the output is %.0Lf times what it should be, as if each part were counted "
                       "that often",
                       factor);
}

// ---- The places of an array's wrong elements ----

typedef struct {
    size_t count, first, last;
    bool all_garbage, all_at_block_edges;
} wrong_places;

static wrong_places find_wrong_places(const view *v)
{
    wrong_places found = {.all_garbage = true, .all_at_block_edges = v->block > SHORTEST};
    for (size_t i = 0; i < v->count; i++) {
        if (holds(v, i, wanted(v, i))) continue;
        if (found.count++ == 0) found.first = i;
        found.last = i;
        found.all_garbage &= element_is_garbage(v->output->type, v->output->after, i);
        found.all_at_block_edges = found.all_at_block_edges && (i + 1) % v->block <= 1;
    }
    return found;
}

// Of a matrix, the message has already given the rows and columns.
static char *like_a_part(const view *v)
{
    if (has_rows(v->output)) return NULL;
    const wrong_places wrong = find_wrong_places(v);
    const char *name = v->output->name, *state = wrong.all_garbage ? "never stored" : "wrong";
    const size_t rest = v->count - wrong.first;
    if (wrong.count == 1 && (wrong.first == 0 || rest == 1))
        return text_format("only the %s element of `%s` is %s", rest == 1 ? "last" : "first", name,
                           state);
    if (wrong.count == 2 && wrong.first == 0 && wrong.last == v->count - 1)
        return text_format("only the two ends of `%s` are %s", name, state);
    if (wrong.count > 2 && wrong.all_at_block_edges)
        return text_format("`%s` is %s only where two blocks of %zu meet", name, state, v->block);
    if (wrong.first == 0 || 4 * wrong.count < 3 * rest) return NULL;
    if (rest < wrong.first)
        return text_format("only the last %zu elements of `%s` are %s: look at the tail", rest,
                           name, state);
    if (wrong.first == v->block)
        return text_format("`%s` is right in the first block only: from element %zu on, it is %s",
                           name, wrong.first, state);
    return text_format("`%s` is right up to element %zu, and %s from there on", name,
                       wrong.first - 1, state);
}

// ---- One value ----

// The first input, if the output should be its sum.
static const argument *summed_input(const view *v)
{
    const argument *input = v->call->arguments;
    if (!is_input(input) || !input->before || input->count < SHORTEST) return NULL;
    long double sum = 0;
    for (size_t i = 0; i < input->count; i++) sum += element_value(input->type, input->before, i);
    return sum == wanted(v, 0) ? input : NULL;
}

static char *like_a_partial_sum(const view *v)
{
    const argument *input = summed_input(v);
    long double so_far = 0;
    for (size_t i = 0; input && i < input->count; i++) {
        const long double element = element_value(input->type, input->before, i);
        const size_t rest = input->count - 1 - i;
        so_far += element;
        if (got(v, 0) == element)
            return text_format("the output is `%s[%zu]` alone", input->name, i);
        if (got(v, 0) == wanted(v, 0) - element)
            return text_format("the sum lacks `%s[%zu]`", input->name, i);
        if (got(v, 0) == so_far)
            return text_format("the sum has only the first %zu elements%s", i + 1,
                               i + 1 == v->block ? ": it is that of the first block only" : "");
        if (got(v, 0) == wanted(v, 0) - so_far && rest > 1)
            return text_format("the sum has only the last %zu elements", rest);
    }
    return NULL;
}

typedef char *likeness(const view *v);

char *resemblance_of(const lab_call *call, size_t block)
{
    static likeness *const of_an_array[] = {like_an_input,      like_one_value,  like_a_shift,
                                            like_another_order, like_a_multiple, like_a_part};
    size_t first = 0;
    const argument *output = first_wrong_output(call, &first);
    if (!output) return NULL;
    const view v = {call, output, output->checked, block};
    char *sentence = NULL;
    if (v.count == 1) sentence = like_a_partial_sum(&v);
    if (v.count == 1 && !sentence && call->n >= SHORTEST) sentence = like_a_multiple(&v);
    for (size_t i = 0; v.count >= SHORTEST && !sentence && i < COUNT_OF(of_an_array); i++)
        sentence = of_an_array[i](&v);
    return sentence;
}
