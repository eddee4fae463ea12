#include "spec/answer.h"

#include <math.h>
#include <string.h>

#include "support/memory.h"

void expect_sum(argument *output, const sum_tally *sum, precision type)
{
    element_store(output->type, output->expected, 0, sum->total);
    output->bound = rounding_bound(sum, type);
}

// One stable pass of a radix sort, on keys with the bits of `flip` turned over.
static void sort_by_byte(const uint32_t *from, uint32_t *to, size_t n, int shift, uint32_t flip)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < n; i++) starts[((from[i] ^ flip) >> shift & 0xff) + 1]++;
    for (int digit = 0; digit < 256; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < n; i++) to[starts[(from[i] ^ flip) >> shift & 0xff]++] = from[i];
}

// A radix sort is quick at full size. Flipping the sign bit makes ints order as unsigneds do.
void expect_sorted(argument *keys)
{
    const uint32_t flip = keys->type == INTS ? UINT32_C(1) << 31 : 0;
    AUTO_FREE uint32_t *spare = NEW_ARRAY(uint32_t, keys->count + 1);
    sort_by_byte(keys->before, spare, keys->count, 0, flip);
    sort_by_byte(spare, keys->expected, keys->count, 8, flip);
    sort_by_byte(keys->expected, spare, keys->count, 16, flip);
    sort_by_byte(spare, keys->expected, keys->count, 24, flip);
}

const argument *output_at(const lab_call *call, unsigned index)
{
    for (unsigned i = 0; i < call->count; i++)
        if (is_output(&call->arguments[i]) && index-- == 0) return &call->arguments[i];
    return index == 0 && call->result.count ? &call->result : NULL;
}

double bound_at(const argument *output, size_t index)
{
    if (!is_output(output)) return 0;
    return output->bound + output->relative_bound *
                               fabs((double)element_value(output->type, output->expected, index));
}

bool has_rows(const argument *output)
{
    return output->columns > 1 && output->count > output->columns;
}

static const void *wanted_of(const argument *array)
{
    return is_output(array) ? array->expected : array->before;
}

bool is_wrong_at(const argument *array, size_t index)
{
    const long double got = element_value(array->type, array->after, index);
    const long double expected = element_value(array->type, wanted_of(array), index);
    if (!is_real(array->type)) return got != expected;
    return !within_bound((double)got, (double)expected, bound_at(array, index));
}

size_t count_wrong(const argument *array, size_t *first)
{
    const size_t bytes = array->checked * element_size(array->type);
    if (memcmp(array->after, wanted_of(array), bytes) == 0) return 0;
    size_t count = 0, lowest = SIZE_MAX;
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : count) reduction(min : lowest)
#endif
    for (size_t i = 0; i < array->checked; i++) {
        if (!is_wrong_at(array, i)) continue;
        if (i < lowest) lowest = i;
        count++;
    }
    if (count) *first = lowest;
    return count;
}

const argument *first_wrong_output(const lab_call *call, size_t *first)
{
    const argument *output;
    for (unsigned i = 0; (output = output_at(call, i)); i++)
        if (count_wrong(output, first)) break;
    return output;
}
