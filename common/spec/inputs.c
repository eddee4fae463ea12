#include "spec/inputs.h"

#include <limits.h>
#include <math.h>

#include "spec/random.h"
#include "spec/rounding.h"
#include "support/memory.h"

enum {
    // So few that neighbours are often equal, and enough for a negative, a zero and a positive.
    DISTINCT_DUPLICATES = 3,
    LARGEST_READABLE = 999,
};

// EXTREME reals are scaled by a power of two, which changes no rounding. A product of two must
// still fit the type that it is added in. Doubles pass a float's range, so that a float on the
// way shows.
static const double extreme_scales[] = {[HALVES] = 0x1p7, [FLOATS] = 0x1p40, [DOUBLES] = 0x1p400};

uint64_t call_random(const lab_call *call, unsigned which, uint64_t end)
{
    return random_at(call->seed, MAX_ARGUMENTS + which) % end; // The arguments' seeds come first.
}

static uint64_t equal_in(unsigned percent, uint64_t bits)
{
    return (bits >> 32) % 100 < percent ? UINT64_MAX : bits;
}

// An element's random bits. Equal bits give equal elements.
static uint64_t bits_of(const lab_call *call, const argument *array, size_t index)
{
    const uint64_t bits = random_at(array->seed, index);
    switch (call->values) {
    case HALF_EQUAL: return equal_in(50, bits);
    case MOSTLY_EQUAL: return equal_in(90, bits);
    case ALL_EQUAL: return equal_in(100, bits);
    case SIXTEEN_VALUES: return random_at(array->seed, bits % 16);
    default: return bits;
    }
}

static long long signed_integer(const lab_call *call, const argument *array, size_t index)
{
    const uint64_t bits = bits_of(call, array, index);
    const long long limit = array->rule.limit, lowest = -limit - 1;
    switch (call->values) {
    case NEGATIVE: return lowest + (long long)(bits % (limit + 1));
    case POSITIVE: return 1 + (long long)(bits % MIN(limit, LARGEST_READABLE));
    case EXTREME: return (long long[]){lowest, lowest + 1, limit - 1, limit}[bits % 4];
    case DUPLICATE: return ((long long)(bits % DISTINCT_DUPLICATES) - 1) * (limit / 3);
    case SORTED:
    case REVERSED: {
        const long long rank =
            (long long)(call->values == SORTED ? index : array->count - 1 - index);
        const long long step = MAX((limit - lowest) / (long long)array->count, 1);
        return MIN(lowest + rank * step + (long long)(bits % step), limit);
    }
    // Never the very ends, at which a search for the maximum could rightly stop early.
    default: return lowest + 1 + (long long)(bits % (2 * limit));
    }
}

double integer_element(const lab_call *call, const argument *array, size_t index)
{
    const double offset = array->type == UNSIGNEDS ? array->rule.limit + 1.0 : 0;
    return (double)signed_integer(call, array, index) + offset;
}

double byte_element(const lab_call *call, const argument *array, size_t index)
{
    const bool takes_any_value = call->values == RANDOM || call->values >= HALF_EQUAL;
    return (unsigned char)(takes_any_value ? bits_of(call, array, index)
                                           : (uint64_t)signed_integer(call, array, index));
}

double summable_element(const lab_call *call, const argument *array, size_t index)
{
    const input_rule *rule = &array->rule;
    const precision type = array->type == DOUBLES ? IN_DOUBLE : IN_FLOAT;
    uint64_t bits = bits_of(call, array, index);
    if (call->values == SORTED || call->values == REVERSED) {
        const double share = ((double)index + ldexp((double)bits, -64)) / (double)array->count;
        const double rising = summable_ramp(share, index, rule->terms, type, rule->factors);
        return call->values == SORTED ? rising : -rising;
    }
    if (call->values == DUPLICATE) bits = random_at(array->seed, bits % DISTINCT_DUPLICATES);
    const double value = summable_value(bits, index, rule->terms, type, rule->factors);
    switch (call->values) {
    case NEGATIVE: return -fabs(value);
    case POSITIVE: return fabs(value);
    case EXTREME: return value * extreme_scales[array->type];
    default: return value;
    }
}

input_rule integers(int limit)
{
    return (input_rule){integer_element, .limit = MAX(limit, 1)};
}

input_rule any_bytes(void)
{
    return (input_rule){byte_element, .limit = SCHAR_MAX};
}

input_rule summable(size_t terms, int factors)
{
    return (input_rule){summable_element, .terms = terms, .factors = factors};
}
