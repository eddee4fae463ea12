/**
 * @file integer.c
 * @brief Integer arithmetic, worked out in 128 bits so that nothing overflows on the way.
 */
#include "warpsim/isa/values.h"

__extension__ typedef __int128 big;
__extension__ typedef unsigned __int128 unsigned_big;

static big value_of(uint64_t bits, ptx_type type)
{
    return type_is_signed(type) ? (big)(int64_t)extend(bits, type) : (big)extend(bits, type);
}

static big saturated(const ptx_form *form, big value)
{
    return form->flags & FLAG_SAT ? MAX(MIN(value, INT32_MAX), INT32_MIN) : value;
}

/// a + b + carry, or a - b - borrow. The second result is the new carry or borrow.
static uint64_t with_carry(const lane_operands *o, uint64_t a, uint64_t b, uint64_t carry,
                           bool subtracts)
{
    const ptx_type type = type_size(o->form->type) == 8 ? TYPE_U64 : TYPE_U32;
    const big sum =
        value_of(a, type) + value_of(subtracts ? ~b : b, type) + ((carry & 1) ^ subtracts);
    o->out[1] = (uint64_t)(sum >> 8 * type_size(type)) ^ subtracts;
    return (uint64_t)sum;
}

static uint64_t product(const ptx_form *form, big a, big b)
{
    const unsigned shift = form->mode == MODE_HI ? 8 * type_size(form->type) : 0;
    return (uint64_t)((unsigned_big)a * (unsigned_big)b >> shift);
}

static uint64_t product24(const ptx_form *form, big a, big b)
{
    const big sign = type_is_signed(form->type) ? 0x800000 : 0;
    a = ((a & 0xffffff) ^ sign) - sign;
    b = ((b & 0xffffff) ^ sign) - sign;
    return (uint64_t)((unsigned_big)a * (unsigned_big)b >> (form->mode == MODE_HI ? 16 : 0));
}

static uint64_t accumulate(const ptx_form *form, uint64_t a, uint64_t b)
{
    if (!(form->flags & FLAG_SAT)) return a + b;
    return saturated(form, value_of(a, form->type) + value_of(b, form->type));
}

static big at_least_zero_if_asked(const ptx_form *form, big value)
{
    return value < 0 && form->flags & FLAG_OTHER && form_has(form, "relu") ? 0 : value;
}

static uint64_t dot_product(const ptx_form *form, const uint64_t *in, bool of_bytes)
{
    const ptx_type a_type = type_is_signed(form->type) ? (of_bytes ? TYPE_S8 : TYPE_S16)
                                                       : (of_bytes ? TYPE_U8 : TYPE_U16);
    const ptx_type b_type = type_is_signed(form->source_type) ? TYPE_S8 : TYPE_U8;
    const uint64_t b = in[1] >> (form->mode == MODE_HI ? 16 : 0);
    uint64_t sum = in[2];
    for (unsigned i = 0; i < 4 / type_size(a_type); i++)
        sum += extend(in[0] >> 8 * i * type_size(a_type), a_type) * extend(b >> 8 * i, b_type);
    return sum;
}

/// Runs a handler for 16-bit integers on each half of its inputs.
static uint64_t on_halves(const lane_operands *o, uint64_t (*handler)(const lane_operands *))
{
    ptx_form form = *o->form;
    form.type = form.type == TYPE_S16X2 ? TYPE_S16 : TYPE_U16;
    const uint64_t upper[PADDED_OPERANDS] = {o->in[0] >> 16, o->in[1] >> 16};
    return handler(&(lane_operands){.form = &form, .in = upper}) << 16 |
           (uint16_t)handler(&(lane_operands){.form = &form, .in = o->in});
}

/// Defines a handler whose result is an expression of the values `a` and `b` of its first inputs.
#define INTEGER(name, expression)                                                   \
    static uint64_t name(const lane_operands *o)                                    \
    {                                                                               \
        const ptx_form *form = o->form;                                             \
        const uint64_t *in = o->in;                                                 \
        const big a = value_of(in[0], form->type), b = value_of(in[1], form->type); \
        (void)a, (void)b;                                                           \
        return (uint64_t)(expression);                                              \
    }

// clang-format off
INTEGER(add, saturated(form, a + b))
INTEGER(subtract, saturated(form, a - b))
INTEGER(multiply, product(form, a, b))
INTEGER(multiply_add, accumulate(form, product(form, a, b), in[2]))
INTEGER(multiply24, accumulate(form, product24(form, a, b), in[2]))
INTEGER(add_carry, with_carry(o, a, b, in[2], false))
INTEGER(subtract_borrow, with_carry(o, a, b, in[2], true))
INTEGER(multiply_add_carry, with_carry(o, product(form, a, b), in[2], in[3], false))
INTEGER(add_distance, in[2] + (a < b ? b - a : a - b))
INTEGER(quotient, b ? a / b : -1) // Division by zero is unspecified, and does not trap.
INTEGER(left_over, b ? a % b : -1)
INTEGER(magnitude, a < 0 ? -a : a)
INTEGER(negate, -a)
INTEGER(smaller, at_least_zero_if_asked(form, MIN(a, b)))
INTEGER(larger, at_least_zero_if_asked(form, MAX(a, b)))
INTEGER(add_halves, on_halves(o, add))
INTEGER(smaller_halves, on_halves(o, smaller))
INTEGER(larger_halves, on_halves(o, larger))
INTEGER(dot_bytes, dot_product(form, in, true))
INTEGER(dot_halves, dot_product(form, in, false))

#define WITH_CARRY(name, half, inputs, ...)                             \
    {name half " cc $long", "T carry = " inputs, __VA_ARGS__},          \
    {name "c" half " $int", "T = " inputs " carry", __VA_ARGS__},       \
    {name "c" half " cc $long", "T carry = " inputs " carry", __VA_ARGS__}

const isa_row isa_integers[] = {
    {"add $int", "T = T T", TIME_INTEGER, .unset = UNSET_CARRIES_UP, .lane = add},
    {"sub $int", "T = T T", TIME_INTEGER, .unset = UNSET_CARRIES_UP, .lane = subtract},
    {"add sat s32", "T = T T", TIME_INTEGER, .lane = add},
    {"sub sat s32", "T = T T", TIME_INTEGER, .lane = subtract},
    {"mul lo|hi $int", "T = T T", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply},
    {"mul wide u16|s16|u32|s32", "W = T T", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply},
    {"mad lo|hi $int", "T = T T T", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply_add},
    {"mad wide u16|s16|u32|s32", "W = T T W", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply_add},
    {"mad hi sat s32", "T = T T T", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply_add},
    {"mul24 lo|hi u32|s32", "T = T T", TIME_PRODUCT, .lane = multiply24},
    {"mad24 lo|hi u32|s32", "T = T T T", TIME_PRODUCT, .lane = multiply24},
    {"mad24 hi sat s32", "T = T T T", TIME_PRODUCT, .lane = multiply24},
    WITH_CARRY("add", "", "T T", TIME_INTEGER, .lane = add_carry),
    WITH_CARRY("sub", "", "T T", TIME_INTEGER, .lane = subtract_borrow),
    WITH_CARRY("mad", " lo|hi", "T T T", TIME_PRODUCT, .unset = UNSET_MULTIPLIES, .lane = multiply_add_carry),
    {"sad $int", "T = T T T", TIME_INTEGER, .lane = add_distance},
    {"div $int", "T = T T", TIME_SEQUENCE, .lane = quotient},
    {"rem $int", "T = T T", TIME_SEQUENCE, .lane = left_over},
    {"abs $signed", "T = T", TIME_INTEGER, .lane = magnitude},
    {"neg $signed", "T = T", TIME_INTEGER, .lane = negate},
    {"min $int", "T = T T", TIME_INTEGER, .lane = smaller},
    {"max $int", "T = T T", TIME_INTEGER, .lane = larger},
    {"min relu s32", "T = T T", TIME_INTEGER, .lane = smaller},
    {"max relu s32", "T = T T", TIME_INTEGER, .lane = larger},
    {"add u16x2|s16x2", "T = T T", TIME_INTEGER, .unset = UNSET_CARRIES_UP, .lane = add_halves},
    {"min u16x2|s16x2", "T = T T", TIME_INTEGER, .lane = smaller_halves},
    {"max u16x2|s16x2", "T = T T", TIME_INTEGER, .lane = larger_halves},
    {"min relu s16x2", "T = T T", TIME_INTEGER, .lane = smaller_halves},
    {"max relu s16x2", "T = T T", TIME_INTEGER, .lane = larger_halves},
    {"dp4a u32|s32 u32|s32", "u32 = u32 u32 u32", TIME_PRODUCT, .lane = dot_bytes},
    {"dp2a lo|hi u32|s32 u32|s32", "u32 = u32 u32 u32", TIME_PRODUCT, .lane = dot_halves},
    {0},
};
// clang-format on
