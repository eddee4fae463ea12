// Lab 14: a filter, and two radix sorts.
#include <limits.h>
#include <math.h>

#include "lab.h"
#include "spec/random.h"
#include "spec/spec.h"

LAB(14, "radix sort")

// ---- Compaction ----

// Random ints are never 0 or 1, the two values on each side of the line.
static double value_to_filter(const lab_call *call, const argument *x, size_t index)
{
    enum { ONE_IN = 16 };
    const uint64_t draw = random_at(~x->seed, index) % ONE_IN;
    return call->values == RANDOM && draw < 2 ? (double)draw : integer_element(call, x, index);
}

static void compact_arguments(lab_call *call)
{
    add_input(call, "x", INTS, call->n, (input_rule){value_to_filter, .limit = INT_MAX});
    add_size(call, "n", call->n);
    add_output(call, "kept", INTS, call->n)->needed = 0; // Only the answer knows how many.
    add_result(call, LONGS);
}

static void compact_answer(lab_call *call)
{
    const int *x = input_named(call, "x");
    int *kept = expected_named(call, "kept");
    size_t count = 0;
    for (size_t i = 0; i < call->n; i++)
        if (x[i] > 0) kept[count++] = x[i];
    argument *output = argument_named(call, "kept");
    output->needed = output->checked = count;
    element_store(LONGS, call->result.expected, 0, (double)count);
}

EXERCISE(compact, compact_arguments, compact_answer, .counted_size = 1 << 16,
         .largest_size = 1 << 18, .keeps_order = true, .budgets = {{TRAFFIC, 4}, SPREAD_BUDGETS})

// ---- Sorting ----

enum { KEY_BITS = 32 };

// No key is negative, so that pattern has small ones. They take an odd number of passes of 1, 4 or
// 8 bits. An answer that skips the other passes is then left with its result in `scratch`.
static double key_to_sort(const lab_call *call, const argument *keys, size_t index)
{
    enum { SMALL_KEYS = 1 << 19 };
    const double key = integer_element(call, keys, index);
    return call->values == NEGATIVE ? fmod(key, SMALL_KEYS) : key;
}

static void sort_arguments(lab_call *call)
{
    const argument *keys =
        add_updated(call, "keys", UNSIGNEDS, call->n, (input_rule){key_to_sort, .limit = INT_MAX});
    if (call->values == NEGATIVE) call->shape_name = "small keys";
    add_scratch(call, "scratch", UNSIGNEDS, call->n);
    add_size(call, "n", call->n);
    // The passes' tables of counts add up to this much. A library's sort reads five times the keys.
    call->partial_bytes = 2 * argument_bytes(keys);
}

static void sort_answer(lab_call *call)
{
    expect_sorted(argument_named(call, "keys"));
}

// A sampled pass moves only a few tiles. The next one must still find random keys, which are in the
// order of the low bits that have been dealt with. `studied` is the number of those bits.
enum { NO_KEYS = 1 << 8, KEYS_STUDIED = 8, LARGEST_COUNT = 1 << 25 };

// The first keys of a pass's output have the lowest digit, which shows how wide a digit is. An
// array of flags or of places can be as large as the keys, but holds only small numbers.
static size_t count_sorted_bits(const void *made, size_t count, size_t earlier)
{
    const size_t sorted = earlier % NO_KEYS;
    uint64_t any_bits = 0;
    for (size_t i = 0; i < MIN(count, KEYS_STUDIED); i++) any_bits |= ((const unsigned *)made)[i];
    if (count == 0) return sorted;
    if (any_bits < LARGEST_COUNT) return sorted + NO_KEYS;
    return any_bits >> sorted ? sorted + __builtin_ctzll(any_bits >> sorted) : KEY_BITS;
}

static void fill_partly_sorted(const argument *like, size_t studied, size_t first, size_t count,
                               void *to)
{
    unsigned *keys = to;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_at(like->seed + studied, first + i);
        const double share = (double)((first + i) % like->count) / (double)like->count;
        keys[i] = studied >= NO_KEYS ? 0 : bits << studied | (uint64_t)ldexp(share, (int)studied);
    }
}

static const stand_in_rule partly_sorted = {count_sorted_bits, fill_partly_sorted};

// A key may take part in 32 passes, each with a scan of many steps.
#define SORT \
    sort_arguments, sort_answer, .cost = 4000, .keeps_order = true, .stand_in = &partly_sorted

// It makes a hundred launches a call, so it is tried on less.
EXERCISE(radix_split, SORT, .counted_size = 1 << 12, .largest_size = 1 << 13, .full_size = 1 << 22,
         .budgets = {COUNTS_ON_SHOW})

// The reference needs no table and no scan between its passes, which the handout does not ask for.
EXERCISE(radix_fast, SORT, .counted_size = 1 << 15, .largest_size = 1 << 16, .full_size = 1 << 24,
         .time_budget = 4, .budgets = {COUNTS_ON_SHOW})
