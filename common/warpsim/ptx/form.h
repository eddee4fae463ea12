/**
 * @file form.h
 * @brief What a mnemonic such as `ld.global.v4.f32` says: an opcode, types and modifiers.
 */
#ifndef PTX_FORM_H
#define PTX_FORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// clang-format off
typedef enum {
    OP_UNSUPPORTED,
    // Each lane works out a result from its own operands.
    OP_MOV, OP_PACK, OP_UNPACK, OP_CVT, OP_CVTA, OP_ISSPACEP, OP_SELP, OP_SLCT, OP_SET, OP_SETP,
    OP_ADD, OP_SUB, OP_MUL, OP_MAD, OP_MUL24, OP_MAD24, OP_SAD, OP_DIV, OP_REM,
    OP_ABS, OP_NEG, OP_MIN, OP_MAX, OP_DP4A, OP_DP2A,
    OP_AND, OP_OR, OP_XOR, OP_NOT, OP_CNOT, OP_LOP3, OP_SHL, OP_SHR, OP_SHF, OP_PRMT,
    OP_POPC, OP_CLZ, OP_BFIND, OP_FNS, OP_BREV, OP_BFE, OP_BFI, OP_BMSK, OP_SZEXT,
    OP_TESTP, OP_COPYSIGN, OP_RCP, OP_SQRT, OP_RSQRT, OP_SIN, OP_COS, OP_LG2, OP_EX2, OP_TANH,
    // Memory.
    OP_LD, OP_ST, OP_ATOM, OP_RED, OP_FENCE,
    // Lanes or warps meet.
    OP_SHFL, OP_VOTE, OP_MATCH, OP_REDUX, OP_SYNCWARP, OP_BARRIER,
    // Control.
    OP_BRA, OP_BRX, OP_CALL, OP_RET, OP_EXIT, OP_TRAP,
    // Services of the machine.
    OP_ACTIVEMASK, OP_CLOCK, OP_SLEEP, OP_NOP, OP_PRINTF, OP_MALLOC, OP_FREE, OP_ASSERT,
} ptx_opcode;

/// `.b32` and its like are read as unsigned. A predicate is 32 ones or 32 zeros.
typedef enum {
    TYPE_NONE, TYPE_PRED, TYPE_U8, TYPE_U16, TYPE_U32, TYPE_U64,
    TYPE_S8, TYPE_S16, TYPE_S32, TYPE_S64, TYPE_F32, TYPE_F64,
} ptx_type;

typedef enum {
    SPACE_GENERIC, SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL, SPACE_CONST, SPACE_PARAM,
} ptx_space;

/// The variant of an opcode: a comparison, the half of a product, an atomic's operation, ...
typedef enum {
    MODE_NONE,
    MODE_EQ, MODE_NE, MODE_LT, MODE_LE, MODE_GT, MODE_GE, MODE_NUM, MODE_NAN,
    MODE_EQU, MODE_NEU, MODE_LTU, MODE_LEU, MODE_GTU, MODE_GEU,
    MODE_LO, MODE_HI, MODE_WIDE, MODE_LEFT, MODE_RIGHT,
    MODE_ADD, MODE_MIN, MODE_MAX, MODE_INC, MODE_DEC, MODE_CAS, MODE_EXCH,
    MODE_AND, MODE_OR, MODE_XOR, MODE_POPC,
    MODE_UP, MODE_DOWN, MODE_BFLY, MODE_IDX, MODE_ALL, MODE_ANY, MODE_UNI, MODE_BALLOT,
    MODE_FINITE, MODE_INFINITE, MODE_NUMBER, MODE_NOTANUMBER, MODE_NORMAL, MODE_SUBNORMAL,
    MODE_F4E, MODE_B4E, MODE_RC8, MODE_ECL, MODE_ECR, MODE_RC16,
} ptx_mode;
// clang-format on

typedef enum { ROUND_NEAREST, ROUND_ZERO, ROUND_DOWN, ROUND_UP } ptx_rounding;

typedef enum {
    FLAG_FTZ = 1 << 0,
    FLAG_SAT = 1 << 1,
    FLAG_APPROX = 1 << 2,
    FLAG_TO_INTEGER = 1 << 3, /**< `.rni` and its like. */
    FLAG_CARRY_IN = 1 << 4,
    FLAG_CARRY_OUT = 1 << 5,
    FLAG_CLAMP = 1 << 6,
    FLAG_SHIFT_AMOUNT = 1 << 7,
    FLAG_TO_SPACE = 1 << 8, /**< `cvta.to`. */
    FLAG_VOLATILE = 1 << 9,
    FLAG_ATOMIC = 1 << 10, /**< An atomic, or a load or store with a memory order. */
    FLAG_RELEASE = 1 << 11,
    FLAG_BLOCK_SCOPE = 1 << 12,
    FLAG_ARRIVE = 1 << 13,  /**< A barrier that does not wait. */
    FLAG_REDUCE = 1 << 14,  /**< A barrier that combines a predicate. */
    FLAG_NEGATED = 1 << 15, /**< The predicate operand is written `!p`. */
    FLAG_WARP = 1 << 16,
    FLAG_ACQUIRE = 1 << 17, /**< A fence with neither this nor FLAG_RELEASE is both. */
} ptx_flag;

typedef struct {
    uint8_t opcode;      /**< ptx_opcode */
    uint8_t type;        /**< ptx_type */
    uint8_t source_type; /**< The second type where there are two, else the same as `type`. */
    uint8_t space;       /**< ptx_space */
    uint8_t mode;        /**< ptx_mode */
    uint8_t combine;     /**< MODE_AND, MODE_OR or MODE_XOR, after a comparison. */
    uint8_t rounding;    /**< ptx_rounding */
    uint8_t vector;      /**< 1, 2 or 4. */
    uint32_t flags;      /**< ptx_flag */
} ptx_form;

static inline unsigned type_size(ptx_type type)
{
    static const uint8_t sizes[] = {0, 4, 1, 2, 4, 8, 1, 2, 4, 8, 4, 8};
    return sizes[type];
}

static inline bool type_is_signed(ptx_type type)
{
    return type >= TYPE_S8 && type <= TYPE_S64;
}

static inline bool type_is_float(ptx_type type)
{
    return type >= TYPE_F32;
}

static inline bool opcode_is_arithmetic(ptx_opcode opcode)
{
    return opcode >= OP_MOV && opcode <= OP_TANH;
}

/** @brief The type with this name, given without its dot; TYPE_NONE if there is none. */
ptx_type type_named(const char *name, size_t length);

/** @brief Starts a form from an opcode's name. False if the simulator lacks it. */
bool form_start(ptx_form *form, const char *name, size_t length);

/** @brief Adds one modifier, given without its dot. False if the simulator lacks it. */
bool form_modify(ptx_form *form, const char *name, size_t length);

/** @brief Whether the first operand is a result. */
bool form_has_result(const ptx_form *form);

/** @brief The type that input number @p index is read as. */
ptx_type form_input_type(const ptx_form *form, unsigned index);

#endif
