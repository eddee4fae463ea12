/**
 * @file bits.c
 * @brief Logic, shifts, and instructions on fields of bits.
 */
#include "warpsim/isa/values.h"

static uint64_t low_bits(uint64_t count)
{
    return count >= 64 ? UINT64_MAX : (1ULL << count) - 1;
}

static unsigned significant_bits(uint64_t value)
{
    return value ? 64 - __builtin_clzll(value) : 0;
}

static uint64_t shift_right(uint64_t extended, uint64_t count, bool is_signed)
{
    if (is_signed) return (int64_t)extended >> MIN(count, 63);
    return count >= 64 ? 0 : extended >> count;
}

static uint64_t look_up_logic(const uint64_t *in)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++)
        if (in[3] >> row & 1)
            result |= (row & 4 ? in[0] : ~in[0]) & (row & 2 ? in[1] : ~in[1]) &
                      (row & 1 ? in[2] : ~in[2]);
    return result;
}

static uint32_t clamped_or_wrapped(const ptx_form *form, uint32_t count)
{
    return form->flags & FLAG_CLAMP ? MIN(count, 32) : count % 32;
}

static uint64_t pair_of(const uint64_t *in)
{
    return in[1] << 32 | (uint32_t)in[0];
}

static uint32_t permute_bytes(const ptx_form *form, const uint64_t *in)
{
    // For each named mode, the selector that each value of the low two bits stands for.
    static const uint16_t selectors[][4] = {
        {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
        {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
        {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
    const uint32_t selector =
        form->mode >= MODE_F4E ? selectors[form->mode - MODE_F4E][in[2] % 4] : in[2];
    uint32_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        const unsigned choice = selector >> 4 * i;
        const uint8_t byte = pair_of(in) >> 8 * (choice % 8);
        result |= (uint32_t)(choice & 8 ? (byte & 0x80 ? 0xff : 0) : byte) << 8 * i;
    }
    return result;
}

static uint32_t find_top_bit(const ptx_form *form, uint64_t value, unsigned width)
{
    if (type_is_signed(form->type) && (int64_t)value < 0) value = ~value;
    if (!value) return UINT32_MAX;
    return form_has(form, "shiftamt") ? width - significant_bits(value)
                                      : significant_bits(value) - 1;
}

static uint32_t find_nth_set_bit(uint32_t mask, uint32_t base, int32_t offset)
{
    if (offset == 0) return base < 32 && mask >> base & 1 ? base : UINT32_MAX;
    int64_t left = offset < 0 ? -(int64_t)offset : offset;
    for (uint32_t at = base; at < 32; at += offset < 0 ? -1 : 1)
        if (mask >> at & 1 && --left == 0) return at;
    return UINT32_MAX;
}

static uint64_t reverse(uint64_t value, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++) result = result << 1 | (value >> i & 1);
    return result;
}

static uint64_t extract_field(uint64_t extended, unsigned start, unsigned length, bool is_signed)
{
    const uint64_t field = shift_right(extended, start, is_signed) & low_bits(length);
    const bool negative = is_signed && length && field >> (MIN(length, 64) - 1) & 1;
    return negative ? field | ~low_bits(length) : field;
}

static uint64_t insert_field(uint64_t field, uint64_t into, unsigned start, unsigned length)
{
    if (start >= 64) return into;
    const uint64_t mask = low_bits(length) << start;
    return (into & ~mask) | (field << start & mask);
}

/// Defines a handler whose result is an expression of the first input `a`, widened by its type,
/// and the second `b`, as 32 bits.
#define BITS(name, expression)                                       \
    static uint64_t name(const lane_operands *o)                     \
    {                                                                \
        const ptx_form *form = o->form;                              \
        const uint64_t *in = o->in, a = extend(in[0], form->type);   \
        const uint32_t b = in[1], width = 8 * type_size(form->type); \
        const bool is_signed = type_is_signed(form->type);           \
        (void)a, (void)b, (void)width, (void)is_signed;              \
        return (expression);                                         \
    }

// clang-format off
BITS(both, a & in[1])
BITS(either, a | in[1])
BITS(one_of, a ^ in[1])
BITS(complement, ~a)
BITS(is_zero, !a)
BITS(any_logic, look_up_logic(in))
BITS(shifted_left, b >= width ? 0 : a << b)
BITS(shifted_right, shift_right(a, b, is_signed))
BITS(funnel_left, pair_of(in) << clamped_or_wrapped(form, in[2]) >> 32)
BITS(funnel_right, pair_of(in) >> clamped_or_wrapped(form, in[2]))
BITS(permuted, permute_bytes(form, in))
BITS(count_ones, __builtin_popcountll(a))
BITS(leading_zeros, width - significant_bits(a))
BITS(top_bit, find_top_bit(form, a, width))
BITS(nth_set_bit, find_nth_set_bit(a, b, (int32_t)in[2]))
BITS(reversed, reverse(a, width))
BITS(field_of, extract_field(a, b % 256, in[2] % 256, is_signed))
BITS(with_field, insert_field(a, in[1], in[2] % 256, in[3] % 256))
BITS(field_mask, low_bits(clamped_or_wrapped(form, b)) << clamped_or_wrapped(form, a))
BITS(low_field, extract_field(a, 0, clamped_or_wrapped(form, b), is_signed))

const isa_row isa_bits[] = {
    {"and $bits|pred", "T = T T", TIME_INTEGER, .unset = UNSET_UNLESS_ZERO, .lane = both},
    {"or $bits|pred", "T = T T", TIME_INTEGER, .unset = UNSET_UNLESS_ONE, .lane = either},
    {"xor $bits|pred", "T = T T", TIME_INTEGER, .unset = UNSET_SAME_BITS, .lane = one_of},
    {"not $bits|pred", "T = T", TIME_INTEGER, .unset = UNSET_SAME_BITS, .lane = complement},
    {"cnot $bits", "T = T", TIME_INTEGER, .lane = is_zero},
    {"lop3 b32", "T = T T T T", TIME_INTEGER, .lane = any_logic},
    {"shl $bits", "T = T u32", TIME_INTEGER, .unset = UNSET_SHIFTS, .lane = shifted_left},
    {"shr $bits|$int", "T = T u32", TIME_INTEGER, .unset = UNSET_SHIFTS, .lane = shifted_right},
    {"shf l clamp|wrap b32", "T = T T u32", TIME_INTEGER, .unset = UNSET_MOVES_TWO, .lane = funnel_left},
    {"shf r clamp|wrap b32", "T = T T u32", TIME_INTEGER, .unset = UNSET_MOVES_TWO, .lane = funnel_right},
    {"prmt b32 ?f4e|b4e|rc8|ecl|ecr|rc16", "T = T T T", TIME_INTEGER, .unset = UNSET_MOVES_TWO, .lane = permuted},
    {"popc b32|b64", "u32 = T", TIME_SPECIAL, .lane = count_ones},
    {"clz b32|b64", "u32 = T", TIME_SPECIAL, .lane = leading_zeros},
    {"bfind ?shiftamt $long", "u32 = T", TIME_SPECIAL, .lane = top_bit},
    {"fns b32", "T = T T T", TIME_SEQUENCE, .lane = nth_set_bit},
    {"brev b32|b64", "T = T", TIME_SPECIAL, .lane = reversed},
    {"bfe $long", "T = T u32 u32", TIME_INTEGER, .unset = UNSET_MOVES_FIRST, .lane = field_of},
    {"bfi b32|b64", "T = T T u32 u32", TIME_INTEGER, .unset = UNSET_MOVES_TWO, .lane = with_field},
    {"bmsk clamp|wrap b32", "T = T T", TIME_INTEGER, .lane = field_mask},
    {"szext clamp|wrap u32|s32", "T = T u32", TIME_INTEGER, .lane = low_field},
    {0},
};
// clang-format on
