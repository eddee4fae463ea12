#include "grader/judge/compare.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "grader/judge/value_table.h"
#include "spec/answer.h"
#include "support/memory.h"
#include "support/text.h"

static void print_element(FILE *out, const char *before, const argument *array, const void *values,
                          size_t index)
{
    AUTO_FREE char *text = element_text(array->type, values, index);
    fprintf(out, "%s%s", before, text);
}

// Such as 16843009, which is what cudaMemset() makes of a 1. Zero and -1 are common values.
static bool is_one_repeated_byte(const argument *array, size_t index)
{
    const size_t size = element_size(array->type);
    const unsigned char *bytes = (const unsigned char *)array->after + index * size;
    return size >= sizeof(int) && *bytes != 0 && *bytes != UCHAR_MAX &&
           memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void print_span(FILE *out, const char *unit, size_t first, size_t last)
{
    if (first == last)
        fprintf(out, "%s %zu", unit, first);
    else
        fprintf(out, "%ss %zu to %zu", unit, first, last);
}

// The edges of the wrong part of a matrix are often those of a tile.
static void print_place(FILE *out, const argument *matrix, size_t first)
{
    const size_t columns = matrix->columns;
    size_t last = first, left = first % columns, right = left;
    fprintf(out, "\nit is in row %zu, column %zu", first / columns, left);
    for (size_t i = first; i < matrix->checked; i++) {
        if (!is_wrong_at(matrix, i)) continue;
        last = i;
        left = MIN(left, i % columns);
        right = MAX(right, i % columns);
    }
    if (last == first) return;
    print_span(out, "; all that differ lie in row", first / columns, last / columns);
    print_span(out, " and column", left, right);
}

static char *describe_difference(const lab_call *call, const argument *array)
{
    const void *wanted = is_output(array) ? array->expected : array->before;
    size_t first = 0;
    const size_t count = count_wrong(array, &first);
    if (count == 0) return NULL;
    text_stream built;
    FILE *out = text_open(&built);
    fputs(array->role == INPUT ? "changed its input:\n" : "is wrong:\n", out);
    if (array == &call->result)
        fputs(array->name, out);
    else if (array->count == 1 && array->role == OUTPUT)
        fprintf(out, "*%s", array->name);
    else
        fprintf(out, "%s[%zu]", array->name, first);
    const bool is_garbage = element_is_garbage(array->type, array->after, first);
    if (is_garbage)
        fputs(" is garbage", out);
    else
        print_element(out, " is ", array, array->after, first);
    print_element(out, ", expected ", array, wanted, first);
    if (bound_at(array, first) > 0) fprintf(out, " give or take %.3g", bound_at(array, first));
    if (array->count > 1) fprintf(out, " (%zu of %zu elements differ)", count, array->checked);
    if (is_garbage)
        fputs("\nthat is what fresh memory holds: it was never set, or never cleared", out);
    else if (is_one_repeated_byte(array, first))
        fputs("\nall its bytes are equal: cudaMemset() sets each byte, and not each element", out);
    if (has_rows(array)) print_place(out, array, first);
    print_values(out, call, array, first);
    return text_close(&built);
}

char *compare_inputs(const lab_call *call)
{
    char *fault = NULL;
    for (unsigned i = 0; !fault && i < call->count; i++)
        if (call->arguments[i].role == INPUT && call->arguments[i].after)
            fault = describe_difference(call, &call->arguments[i]);
    return fault;
}

char *compare_outputs(const lab_call *call)
{
    char *fault = compare_inputs(call);
    const argument *output;
    for (unsigned i = 0; !fault && (output = output_at(call, i)); i++)
        fault = describe_difference(call, output);
    return fault;
}

const char *some_right_output(const lab_call *call)
{
    const argument *output;
    size_t first = 0;
    for (unsigned i = 0; (output = output_at(call, i)); i++)
        if (count_wrong(output, &first) == 0) return output->name;
    return NULL;
}
