// What a spec can say, tried on functions that run on the host.
#include <criterion/criterion.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#include "spec/spec.h"

static const exercise *as_exercise(void (*arguments)(lab_call *), void (*answer)(lab_call *))
{
    static exercise which;
    which = (exercise){.name = "f", .arguments = arguments, .answer = answer};
    return &which;
}

// The name of the first wrong output, or "none".
static const char *run_on_host(void *function, lab_call *call)
{
    for (argument *each = call->arguments; each < call->arguments + call->count; each++)
        if (each->role != SCALAR)
            each->address = (uintptr_t)memcpy(each->after, each->before, argument_bytes(each));
    const uint64_t returned = invoke(function, call_invocation(call));
    if (call->result.count) memcpy(call->result.after, &returned, sizeof returned);
    size_t first;
    const argument *wrong = first_wrong_output(call, &first);
    return wrong ? wrong->name : "none";
}

Test(spec, every_half_reads_and_stores_back_and_ties_go_to_even)
{
    for (unsigned bits = 0; bits <= UINT16_MAX; bits++) {
        const uint16_t pair[] = {bits, bits + 1};
        const double value = element_value(HALVES, pair, 0), next = element_value(HALVES, pair, 1);
        uint16_t stored;
        element_store(HALVES, &stored, 0, value);
        if (isnan(value) ? !isnan(element_value(HALVES, &stored, 0)) : stored != bits)
            cr_assert_fail("%#x came back as %#x", bits, stored);
        element_store(HALVES, &stored, 0, (value + next) / 2);
        if (isfinite(value + next) && stored != bits + bits % 2)
            cr_assert_fail("the tie above %#x gave %#x", bits, stored);
    }
    const uint16_t known[] = {0x3c00, 0xc100, 0x7bff, 0x0001};
    const double values[] = {1, -2.5, 65504, 0x1p-24};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        cr_assert_eq(element_value(HALVES, known, i), values[i]);
}

static void check_parts(const lab_call *call, const argument *array)
{
    const size_t first = array->count / 3, count = array->count / 2,
                 size = element_size(array->type);
    char *part = allocate(count, size);
    argument_fill(call, array, first, count, part);
    cr_assert_eq(memcmp(part, (char *)array->before + first * size, count * size), 0, "%s",
                 array->name);
    free(part);
}

Test(spec, any_part_of_any_labs_input_is_the_same_as_in_the_whole)
{
    cr_assert_gt(all_exercises()->count, 0);
    LIST_EACH (which, all_exercises())
        for (pattern values = RANDOM; values <= SIXTEEN_VALUES; values++) {
            lab_call call =
                exercise_describe(which, FOR_GRADER, which->allowed_size(10007), values, values);
            call_allocate(&call);
            for (unsigned i = 0; i < call.count; i++)
                if (is_input(&call.arguments[i])) check_parts(&call, &call.arguments[i]);
            call_free(&call);
        }
}

Test(spec, a_call_too_large_for_any_memory_can_be_described_and_sampled)
{
    LIST_EACH (which, all_exercises()) {
        lab_call call =
            exercise_describe(which, FOR_GRADER, which->allowed_size((size_t)1 << 40), RANDOM, 1);
        for (const argument *each = call.arguments; each < call.arguments + call.count; each++) {
            if (!is_input(each)) continue;
            double last[1];
            argument_fill(&call, each, each->count - 1, 1, last);
            cr_assert(!each->before && isfinite(element_value(each->type, last, 0)), "%s",
                      which->name);
        }
        call_free(&call);
    }
}

static void one_of_each_type(lab_call *call)
{
    add_input(call, "ints", INTS, call->n, integers(INT_MAX));
    add_input(call, "unsigneds", UNSIGNEDS, call->n, integers(INT_MAX));
    add_input(call, "halves", HALVES, call->n, summable(call->n, 2));
    add_input(call, "floats", FLOATS, call->n, summable(1, 1));
    add_input(call, "doubles", DOUBLES, call->n, summable(call->n, 1));
}

Test(spec, sorted_inputs_rise_and_reversed_ones_fall)
{
    for (uint64_t seed = 0; seed < 40; seed++) {
        const int direction = seed % 2 ? -1 : 1;
        lab_call call = exercise_describe(as_exercise(one_of_each_type, NULL), FOR_GRADER,
                                          8 + seed * seed, seed % 2 ? REVERSED : SORTED, seed);
        call_allocate(&call);
        for (const argument *each = call.arguments; each < call.arguments + call.count; each++) {
            size_t forward = 0, backward = 0;
            for (size_t i = 1; i < each->count; i++) {
                const long double step = element_value(each->type, each->before, i) -
                                         element_value(each->type, each->before, i - 1);
                forward += step * direction > 0;
                backward += step * direction < 0;
            }
            cr_assert(forward > 1 && backward == 0, "%s, seed %d", each->name, (int)seed);
        }
        call_free(&call);
    }
}

// A sparse matrix whose rows have 0, 0 and 9 entries in turn.
static double row_start(const lab_call *call, const argument *starts, size_t row)
{
    (void)call, (void)starts;
    const size_t long_rows = row / 3;
    return 9 * (double)long_rows;
}

static double any_column(const lab_call *call, const argument *columns, size_t index)
{
    return fmod(fabs(integer_element(call, columns, index)), (double)call->n);
}

static void sparse_arguments(lab_call *call)
{
    const size_t nonzeros = row_start(call, NULL, call->n);
    add_input(call, "starts", INTS, call->n + 1, (input_rule){.element = row_start});
    add_input(call, "columns", INTS, nonzeros, (input_rule){any_column, .limit = INT_MAX});
    add_input(call, "x", FLOATS, call->n, summable(9, 1));
    add_output(call, "y", FLOATS, call->n)->relative_bound = 1e-5;
    add_size(call, "rows", call->n);
    add_scalar(call, "scale", FLOATS, 0.1);
    add_scalar(call, "shift", INTS, -7);
    add_scalar(call, "power", DOUBLES, 2);
    add_size(call, "nonzeros", nonzeros);
    add_result(call, LONGS);
}

static size_t sparse(const int *starts, const int *columns, const float *x, float *y, size_t rows,
                     float scale, int shift, double power, size_t nonzeros)
{
    for (size_t row = 0; row < rows; row++) {
        float sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++) sum += x[columns[at]];
        y[row] = (float)pow(sum * scale + (float)shift, power);
    }
    return nonzeros;
}

static void sparse_answer(lab_call *call)
{
    float *y = expected_named(call, "y");
    sparse(input_named(call, "starts"), input_named(call, "columns"), input_named(call, "x"), y,
           call->n, 0.1f, -7, 2, 0);
    y[0] *= 1 + 5e-6f;
    *(size_t *)call->result.expected = 9 * (call->n / 3);
}

Test(spec, a_call_can_have_many_mixed_arguments_a_result_and_a_relative_bound)
{
    lab_call call =
        exercise_prepare(as_exercise(sparse_arguments, sparse_answer), FOR_GRADER, 100, RANDOM, 1);
    cr_assert_str_eq(run_on_host(sparse, &call), "none");
    *(size_t *)call.result.expected += 1;
    cr_assert_str_eq(run_on_host(sparse, &call), "the result");
    ((float *)expected_named(&call, "y"))[99] *= 1 + 2e-5f;
    cr_assert_str_eq(run_on_host(sparse, &call), "y");
    call_free(&call);
}

static void keep_arguments(lab_call *call)
{
    add_output(call, "kept", INTS, call->n);
    add_result(call, FLOATS);
}

static void keep_answer(lab_call *call)
{
    argument_named(call, "kept")->checked = 1;
    *(float *)call->result.expected = 0.5f;
}

static float keep_one(int *kept)
{
    *kept = 0;
    return 0.5f;
}

Test(spec, elements_past_the_checked_ones_may_hold_anything)
{
    lab_call call =
        exercise_prepare(as_exercise(keep_arguments, keep_answer), FOR_GRADER, 5, RANDOM, 1);
    cr_assert_str_eq(run_on_host(keep_one, &call), "none");
    argument_named(&call, "kept")->checked = 2;
    cr_assert_str_eq(run_on_host(keep_one, &call), "kept");
    call_free(&call);
}

Test(spec, a_lab_is_compiled_for_the_highest_target_of_its_exercises)
{
    const char *const targets[] = {"75", "90a", "90", "100"}, *const highest[] = {"75", "90a",
                                                                                  "90a", "100"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        exercise_register(&(exercise){.lab = 1000, .name = "f", .target = targets[i]});
        cr_assert_str_eq(lab_target(1000), highest[i]);
    }
}
