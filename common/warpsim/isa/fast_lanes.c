/**
 * @file fast_lanes.c
 * @brief The common arithmetic forms, as loops over all 32 lanes that become a few vector
 * instructions. Every other form goes through its row's handler, a lane at a time. That
 * handler is the definition, and these must agree with it.
 *
 * Idle lanes are computed too, from whatever they hold, so no expression here may trap.
 */
#include <float.h>

#include "warpsim/isa/narrow.h"
#include "warpsim/machine/shortcuts.h"

typedef uint32_t U32, PRED;
typedef int32_t S32;
typedef uint64_t U64;
typedef int64_t S64;
typedef float F32;
typedef double F64;

/// A float result is written as its bits, so that every NaN can become the card's.
INLINE U32 single(F32 value)
{
    return isnan(value) ? CANONICAL_NAN : bits_of_single(value);
}

INLINE U32 rounded(F64 value, ptx_type type)
{
    return narrow_bits(value, type, ROUND_NEAREST);
}

/// The sum and the product of narrow floats are special cases of this.
INLINE U32 narrow_fma(U32 a, U32 b, U32 c, ptx_type type)
{
    const F64 product = (F64)narrow_value(a, type) * narrow_value(b, type);
    return rounded(sum_to_odd(product, narrow_value(c, type)), type);
}

INLINE U32 pair_fma(U32 a, U32 b, U32 c, ptx_type type)
{
    return narrow_fma(a, b, c, type) | narrow_fma(a >> 16, b >> 16, c >> 16, type) << 16;
}

/// A double holds both operands and enough of the quotient, and unlike integers it vectorises.
INLINE U32 quotient_u32(U32 a, U32 b)
{
    return (U32)((F64)a / (b + (b == 0)));
}

INLINE U32 quotient_s32(S32 a, S32 b)
{
    const U32 size = quotient_u32(a < 0 ? -(U32)a : (U32)a, b < 0 ? -(U32)b : (U32)b);
    return (a ^ b) < 0 ? -size : size;
}

/// A sum that is exactly zero is negative when rounding down, unless both its parts are positive.
INLINE U32 fma_down(F32 a, F32 b, F32 c)
{
    const F64 product = (F64)a * b, exact = sum_to_odd(product, c);
    const U32 nearest = bits_of_single((F32)exact), minus = 1U << 31;
    const U32 step = -(U32)((F32)exact > exact) & (nearest & minus ? 1 : -1);
    const U32 zero = (bits_of_single(a) ^ bits_of_single(b)) | bits_of_single(c);
    return isnan(exact) ? CANONICAL_NAN : exact == 0 ? zero & minus : nearest + step;
}

/// The byte of a pair that the low four bits of @p choice name, or that byte's sign.
INLINE U32 chosen_byte(U32 low, U32 high, U32 choice)
{
    const U32 on_top = (choice & 4 ? high : low) << (~choice & 3) * 8;
    return (choice & 8 ? (U32)((S32)on_top >> 31) : on_top) >> 24;
}

INLINE U32 permuted(U32 a, U32 b, U32 c)
{
    return chosen_byte(a, b, c) | chosen_byte(a, b, c >> 4) << 8 | chosen_byte(a, b, c >> 8) << 16 |
           chosen_byte(a, b, c >> 12) << 24;
}

INLINE F32 flushed(F32 value)
{
    return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

#define SINGLE(result, ...) single(result)
#define BITS_OF(value) ((U32)(8 * sizeof(value)))
#define TRUTH(condition) (-(PRED)(condition))
#define FLOAT_MIN(a, b) (isnan(a) || (b) < (a) || ((a) == (b) && signbit(b)) ? (b) : (a))
#define FLOAT_MAX(a, b) (isnan(a) || (b) > (a) || ((a) == (b) && signbit(a)) ? (b) : (a))

// X(name, mode, type, source type; then the lanes of the result, a, b and c; the result).
// See ignores_type() for the forms that serve other types of their size.
// clang-format off
#define ANY_SIGN(X, U)                                         \
    X(mov, NONE, U, U, U, U, U32, U32, a)                      \
    X(add, NONE, U, U, U, U, U, U32, a + b)                    \
    X(sub, NONE, U, U, U, U, U, U32, a - b)                    \
    X(mul, LO, U, U, U, U, U, U32, a * b)                      \
    X(mad, LO, U, U, U, U, U, U, a * b + c)                    \
    X(neg, NONE, U, U, U, U, U32, U32, -a)                     \
    X(and, NONE, U, U, U, U, U, U32, a & b)                    \
    X(or, NONE, U, U, U, U, U, U32, a | b)                     \
    X(xor, NONE, U, U, U, U, U, U32, a ^ b)                    \
    X(not, NONE, U, U, U, U, U32, U32, ~a)                     \
    X(selp, NONE, U, U, U, U, U, PRED, c ? a : b)              \
    X(setp, EQ, U, U, PRED, U, U, U32, TRUTH(a == b))          \
    X(setp, NE, U, U, PRED, U, U, U32, TRUTH(a != b))          \
    X(shl, NONE, U, U, U, U, U32, U32, b < BITS_OF(a) ? a << b % BITS_OF(a) : 0) \
    X(shr, NONE, U, U, U, U, U32, U32, b < BITS_OF(a) ? a >> b % BITS_OF(a) : 0)

#define ORDERED(X, T)                                 \
    X(setp, LT, T, T, PRED, T, T, U32, TRUTH(a < b))  \
    X(setp, LE, T, T, PRED, T, T, U32, TRUTH(a <= b)) \
    X(setp, GT, T, T, PRED, T, T, U32, TRUTH(a > b))  \
    X(setp, GE, T, T, PRED, T, T, U32, TRUTH(a >= b))

#define INTEGER(X, T)                             \
    ORDERED(X, T)                                 \
    X(min, NONE, T, T, T, T, T, U32, MIN(a, b))   \
    X(max, NONE, T, T, T, T, T, U32, MAX(a, b))

#define REAL(X, T, R, finish, fused)                          \
    ORDERED(X, T)                                             \
    X(setp, EQ, T, T, PRED, T, T, U32, TRUTH(a == b))         \
    X(setp, NEU, T, T, PRED, T, T, U32, TRUTH(a != b))        \
    X(setp, LTU, T, T, PRED, T, T, U32, TRUTH(!(a >= b)))     \
    X(setp, LEU, T, T, PRED, T, T, U32, TRUTH(!(a > b)))      \
    X(setp, GTU, T, T, PRED, T, T, U32, TRUTH(!(a <= b)))     \
    X(setp, GEU, T, T, PRED, T, T, U32, TRUTH(!(a < b)))      \
    X(add, NONE, T, T, R, T, T, U32, finish(a + b, b, 0, a))  \
    X(sub, NONE, T, T, R, T, T, U32, finish(a - b, b, 0, a))  \
    X(mul, NONE, T, T, R, T, T, U32, finish(a * b, b, 0, a))  \
    X(div, NONE, T, T, R, T, T, U32, finish(a / b, a, b, 0))  \
    X(fma, NONE, T, T, R, T, T, T, finish(fused(a, b, c), b, c, a))    \
    X(neg, NONE, T, T, R, T, U32, U32, finish(-a, a, 0, 0))            \
    X(min, NONE, T, T, R, T, T, U32, finish(FLOAT_MIN(a, b), b, 0, a)) \
    X(max, NONE, T, T, R, T, T, U32, finish(FLOAT_MAX(a, b), b, 0, a)) \
    X(cvt, NONE, T, S32, T, S32, U32, U32, a)                 \
    X(cvt, NONE, T, U32, T, U32, U32, U32, a)

#define MINUS 0x80008000
#define NARROW_SUMS(X, T, fused, ones)                                    \
    X(add, NONE, T, T, U32, U32, U32, U32, fused(a, ones, b, TYPE_##T))         \
    X(sub, NONE, T, T, U32, U32, U32, U32, fused(a, ones, b ^ MINUS, TYPE_##T)) \
    X(mul, NONE, T, T, U32, U32, U32, U32, fused(a, b, MINUS, TYPE_##T))        \
    X(fma, NONE, T, T, U32, U32, U32, U32, fused(a, b, c, TYPE_##T))

#define NARROW(X, T, ones)                                                         \
    NARROW_SUMS(X, T, narrow_fma, ones) NARROW_SUMS(X, T##X2, pair_fma, ones)      \
    X(cvt, NONE, T, F32, U32, F32, U32, U32, rounded(a, TYPE_##T))                 \
    X(cvt, NONE, T##X2, F32, U32, F32, F32, U32, rounded(a, TYPE_##T) << 16 | rounded(b, TYPE_##T))

#define FAST_FORMS(X)                                                                  \
    ANY_SIGN(X, U32) ANY_SIGN(X, U64)                                                  \
    INTEGER(X, U32) INTEGER(X, S32) INTEGER(X, U64) INTEGER(X, S64)                    \
    REAL(X, F32, U32, SINGLE, fmaf) REAL(X, F64, U64, double_bits, fma)                   \
    X(shr, NONE, S32, S32, S32, S32, U32, U32, a >> MIN(b, 31))                        \
    X(shr, NONE, S64, S64, S64, S64, U32, U32, a >> MIN(b, 63))                        \
    X(mul, WIDE, U32, U32, U64, U32, U32, U32, (U64)a * b)                             \
    X(mul, WIDE, S32, S32, S64, S32, S32, U32, (S64)a * b)                             \
    X(mad, WIDE, U32, U32, U64, U32, U32, U64, (U64)a * b + c)                         \
    X(mad, WIDE, S32, S32, U64, S32, S32, U64, (U64)((S64)a * b) + c)                  \
    X(mul, HI, U32, U32, U32, U32, U32, U32, (U64)a * b >> 32)                         \
    X(mul, HI, S32, S32, S32, S32, S32, U32, (S64)a * b >> 32)                         \
    X(div, NONE, U32, U32, U32, U32, U32, U32, quotient_u32(a, b) | TRUTH(!b))         \
    X(div, NONE, S32, S32, U32, S32, S32, U32, quotient_s32(a, b) | TRUTH(!b))         \
    X(rem, NONE, U32, U32, U32, U32, U32, U32, (a - quotient_u32(a, b) * b) | TRUTH(!b)) \
    X(rem, NONE, S32, S32, U32, S32, S32, U32, (a - quotient_s32(a, b) * b) | TRUTH(!b)) \
    X(abs, NONE, S32, S32, U32, S32, U32, U32, a < 0 ? -(U32)a : (U32)a)               \
    X(abs, NONE, F32, F32, U32, F32, U32, U32, single(fabsf(a)))                       \
    X(abs, NONE, F64, F64, U64, F64, U32, U32, double_bits(fabs(a), a, 0, 0))          \
    X(sqrt, NONE, F32, F32, U32, F32, U32, U32, single(sqrtf(a)))                      \
    X(popc, NONE, U32, U32, U32, U32, U32, U32, __builtin_popcount(a))                 \
    X(prmt, NONE, U32, U32, U32, U32, U32, U32, permuted(a, b, c))                     \
    X(cvt, NONE, U64, U32, U64, U32, U32, U32, a)                                      \
    X(cvt, NONE, S64, S32, S64, S32, U32, U32, a)                                      \
    X(cvt, NONE, U32, U64, U32, U64, U32, U32, a)                                      \
    X(cvt, NONE, F64, F32, F64, F32, U32, U32, a)                                      \
    X(cvt, NONE, F32, F64, F32, F64, U32, U32, a)                                      \
    NARROW(X, F16, 0x3c003c00) NARROW(X, BF16, 0x3f803f80)                             \
    X(cvt, NONE, F32, F16, U32, U32, U32, U32, single(narrow_value(a, TYPE_F16)))      \
    X(cvt, NONE, F32, BF16, U32, U32, U32, U32, a << 16)                               \
    X(mov, PACK, U32, U32, U32, U32, U32, U32, b << 16 | (a & 0xffff))                 \
    X(mov, PACK, U64, U64, U64, U32, U32, U32, (U64)b << 32 | a)

// expf() needs these, which have a modifier besides their types.
#define MODIFIED_FORMS(X)                                                              \
    X(fma, DOWN, F32, F32, U32, F32, F32, F32, fma_down(a, b, c))                      \
    X(ex2, FTZ, F32, F32, U32, F32, U32, U32, single(flushed(exp2(a))))                \
    X(cvt, SAT, F32, F32, F32, F32, U32, U32, a > 1 ? 1 : a > 0 ? a : 0)
// clang-format on

#define DEFINE(name, mode, type, source, R, A, B, C, expression)                             \
    VECTORISED static void name##_##mode##_##type##_##source(void *result, const void *as,   \
                                                             const void *bs, const void *cs) \
    {                                                                                        \
        LANES_ARE_INDEPENDENT                                                                \
        for (int i = 0; i < WARP_SIZE; i++) {                                                \
            const A a = ((const A *)as)[i];                                                  \
            const B b = ((const B *)bs)[i];                                                  \
            const C c = ((const C *)cs)[i];                                                  \
            (void)b, (void)c;                                                                \
            ((R *)result)[i] = (R)(expression);                                              \
        }                                                                                    \
    }

FAST_FORMS(DEFINE)
MODIFIED_FORMS(DEFINE)

// A comparison of 32-bit integers that only decides a branch needs no row for its result.
#define TESTS(X, T) X(EQ, T, ==) X(NE, T, !=) X(LT, T, <) X(LE, T, <=) X(GT, T, >) X(GE, T, >=)

#define DEFINE_TEST(mode, T, relation)                                            \
    VECTORISED static lane_mask test_##mode##_##T(const void *as, const void *bs) \
    {                                                                             \
        return LANES_WHERE(i, ((const T *)as)[i] relation((const T *)bs)[i]);     \
    }

TESTS(DEFINE_TEST, U32)
TESTS(DEFINE_TEST, S32)

typedef struct {
    const char *name;
    uint8_t mode, type, source_type;
    uint8_t sizes[4];
    lane_function *function;
} fast_form;

#define DESCRIBE(name, mode, type, source, R, A, B, C, expression) \
    {#name,                                                        \
     MODE_##mode,                                                  \
     TYPE_##type,                                                  \
     TYPE_##source,                                                \
     {sizeof(R), sizeof(A), sizeof(B), sizeof(C)},                 \
     name##_##mode##_##type##_##source},

static const fast_form fast_forms[] = {FAST_FORMS(DESCRIBE)};

static lane_function *look_up(const instruction *step, ptx_type type, ptx_type source_type)
{
    const slot slots[] = {step->out[0], step->in[0], step->in[1], step->in[2]};
    for (const fast_form *f = fast_forms; f < fast_forms + COUNT_OF(fast_forms); f++) {
        bool fits = f->mode == step->form.mode && f->type == type &&
                    f->source_type == source_type && form_is(&step->form, f->name);
        for (unsigned i = 0; fits && i < COUNT_OF(slots); i++)
            fits = slot_is_wide(slots[i]) == (f->sizes[i] == 8);
        if (fits) return f->function;
    }
    return NULL;
}

/// Whether the low bits of the result depend only on the operands' low bits, whatever their type.
static bool ignores_type(const ptx_form *form)
{
    const isa_unset_rule rule = form->row->unset;
    if (form->role == ROLE_MOVE || rule == UNSET_SELECTS || form->type == TYPE_PRED) return true;
    if (!type_is_integer(form->type)) return false;
    if (rule == UNSET_COMPARES)
        return (form->mode == MODE_EQ || form->mode == MODE_NE) && type_size(form->type) >= 4;
    return rule == UNSET_UNLESS_ZERO || rule == UNSET_UNLESS_ONE || rule == UNSET_SAME_BITS ||
           rule == UNSET_CARRIES_UP || form->mode == MODE_LO || form_is(form, "neg");
}

static lane_function *modified_function_for(const instruction *step)
{
    const ptx_form *form = &step->form;
    bool is_single = form->type == TYPE_F32 && form->source_type == TYPE_F32;
    for (unsigned i = 0; i < step->in_count; i++) is_single &= !slot_is_wide(step->in[i]);
    if (!is_single || slot_is_wide(step->out[0])) return NULL;
    if (form_is(form, "fma") && form->rounding == ROUND_DOWN && !form->flags)
        return fma_DOWN_F32_F32;
    if (form_is(form, "ex2") && form->flags == (FLAG_APPROX | FLAG_FTZ)) return ex2_FTZ_F32_F32;
    return form_is(form, "cvt") && form->flags == FLAG_SAT ? cvt_SAT_F32_F32 : NULL;
}

lane_function *fast_function_for(const instruction *step)
{
    const ptx_form *form = &step->form;
    if (!form->row->lane || step->out_count != 1 || step->in_count > 3 || form->second_mode)
        return NULL;
    if (form->flags || form->rounding) return modified_function_for(step);
    if (!ignores_type(form)) return look_up(step, form->type, form->source_type);
    const ptx_type bits = type_size(form->type) == 8 ? TYPE_U64 : TYPE_U32;
    return look_up(step, bits, bits);
}

test_function *fast_test_for(const instruction *step)
{
#define LIST_TEST(mode, T, relation) [MODE_##mode] = test_##mode##_##T,
    static test_function *const tests[][MODE_GE + 1] = {{TESTS(LIST_TEST, U32)},
                                                        {TESTS(LIST_TEST, S32)}};
    const ptx_form *form = &step->form;
    const instruction *next = step + 1;
    const bool only_decides_branch =
        next->form.role == ROLE_BRANCH && next->guard == step->out[0] && next->uses_up_guard;
    if (!only_decides_branch || !form_is(form, "setp") || form->mode > MODE_GE) return NULL;
    if (form->type != TYPE_U32 && form->type != TYPE_S32) return NULL;
    return tests[form->type == TYPE_S32][form->mode];
}
