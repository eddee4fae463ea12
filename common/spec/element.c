#include "spec/element.h"

#include <math.h>
#include <stdint.h>

#include "support/text.h"

// A __half has a sign, 5 bits of exponent and 10 of fraction. C has no such type.
enum {
    HALF_SIGN = 0x8000,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7e00,
    HALF_FRACTION_BITS = 10,
    HALF_LEAST_STEP = -24, // The smallest positive value is 2 to this power.
};

static double from_half(uint16_t bits)
{
    const int magnitude = bits & ~HALF_SIGN, exponent = magnitude >> HALF_FRACTION_BITS;
    const int doublings = exponent ? exponent - 1 : 0;
    double value =
        ldexp(magnitude - (doublings << HALF_FRACTION_BITS), HALF_LEAST_STEP + doublings);
    if (magnitude >= HALF_INFINITY) value = magnitude == HALF_INFINITY ? INFINITY : NAN;
    return bits & HALF_SIGN ? -value : value;
}

static uint16_t to_half(double value)
{
    if (isnan(value)) return HALF_NAN;
    const double step = fmax(logb(value) - HALF_FRACTION_BITS, HALF_LEAST_STEP);
    // A significand that rounds up to the next power of two carries into the exponent.
    const double bits =
        ldexp(step - HALF_LEAST_STEP, HALF_FRACTION_BITS) + nearbyint(fabs(value) * exp2(-step));
    return (signbit(value) ? HALF_SIGN : 0) | (uint16_t)fmin(bits, HALF_INFINITY);
}

size_t element_size(element_type type)
{
    static const size_t sizes[] = {[BYTES] = 1,  [INTS] = 4,   [UNSIGNEDS] = 4, [LONGS] = 8,
                                   [HALVES] = 2, [FLOATS] = 4, [DOUBLES] = 8};
    return sizes[type];
}

bool is_real(element_type type)
{
    return type == HALVES || type == FLOATS || type == DOUBLES;
}

long double element_value(element_type type, const void *values, size_t index)
{
    switch (type) {
    case BYTES: return ((const unsigned char *)values)[index];
    case INTS: return ((const int *)values)[index];
    case UNSIGNEDS: return ((const unsigned *)values)[index];
    case LONGS: return ((const long long *)values)[index];
    case HALVES: return from_half(((const uint16_t *)values)[index]);
    case FLOATS: return ((const float *)values)[index];
    default: return ((const double *)values)[index];
    }
}

void element_store(element_type type, void *values, size_t index, double value)
{
    switch (type) {
    case BYTES: ((unsigned char *)values)[index] = (unsigned char)(long long)value; break;
    case INTS:
    case UNSIGNEDS: ((unsigned *)values)[index] = (unsigned)(long long)value; break;
    case LONGS: ((long long *)values)[index] = (long long)value; break;
    case HALVES: ((uint16_t *)values)[index] = to_half(value); break;
    case FLOATS: ((float *)values)[index] = (float)value; break;
    case DOUBLES: ((double *)values)[index] = value; break;
    }
}

char *element_text(element_type type, const void *values, size_t index)
{
    const long double value = element_value(type, values, index);
    if (!is_real(type)) return text_format("%.0Lf", value);
    return text_format("%.*Lg", type == DOUBLES ? 17 : 9, value);
}

bool element_is_garbage(element_type type, const void *values, size_t index)
{
    const unsigned char *bytes = (const unsigned char *)values + index * element_size(type);
    for (size_t i = 0; i < element_size(type); i++)
        if (bytes[i] != GARBAGE_BYTE) return false;
    return true;
}
