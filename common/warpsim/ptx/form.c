#include "warpsim/ptx/form.h"

#include <string.h>

#include "support/memory.h"

typedef struct {
    const char *name;
    unsigned value;
    unsigned flags;
} word;

#define WORD(name, value) \
    {                     \
        name, value, 0    \
    }

// clang-format off
static const word opcodes[] = {
    WORD("mov", OP_MOV), WORD("ld", OP_LD), WORD("st", OP_ST), WORD("add", OP_ADD),
    WORD("setp", OP_SETP), WORD("bra", OP_BRA), WORD("mul", OP_MUL), WORD("mad", OP_MAD),
    WORD("fma", OP_MAD), WORD("cvt", OP_CVT), WORD("cvta", OP_CVTA), WORD("selp", OP_SELP),
    WORD("sub", OP_SUB), WORD("and", OP_AND), WORD("or", OP_OR), WORD("xor", OP_XOR),
    WORD("shl", OP_SHL), WORD("shr", OP_SHR), WORD("not", OP_NOT), WORD("cnot", OP_CNOT),
    WORD("div", OP_DIV), WORD("rem", OP_REM), WORD("abs", OP_ABS), WORD("neg", OP_NEG),
    WORD("min", OP_MIN), WORD("max", OP_MAX), WORD("set", OP_SET), WORD("slct", OP_SLCT),
    WORD("mul24", OP_MUL24), WORD("mad24", OP_MAD24), WORD("sad", OP_SAD), WORD("dp4a", OP_DP4A),
    WORD("dp2a", OP_DP2A), WORD("lop3", OP_LOP3), WORD("shf", OP_SHF), WORD("prmt", OP_PRMT),
    WORD("popc", OP_POPC), WORD("clz", OP_CLZ), WORD("bfind", OP_BFIND), WORD("fns", OP_FNS),
    WORD("brev", OP_BREV), WORD("bfe", OP_BFE), WORD("bfi", OP_BFI), WORD("bmsk", OP_BMSK),
    WORD("szext", OP_SZEXT), WORD("testp", OP_TESTP), WORD("copysign", OP_COPYSIGN),
    WORD("rcp", OP_RCP), WORD("sqrt", OP_SQRT), WORD("rsqrt", OP_RSQRT), WORD("sin", OP_SIN),
    WORD("cos", OP_COS), WORD("lg2", OP_LG2), WORD("ex2", OP_EX2), WORD("tanh", OP_TANH),
    WORD("isspacep", OP_ISSPACEP), WORD("ldu", OP_LD), WORD("membar", OP_FENCE),
    WORD("fence", OP_FENCE), WORD("shfl", OP_SHFL), WORD("vote", OP_VOTE), WORD("match", OP_MATCH),
    WORD("redux", OP_REDUX), WORD("bar", OP_BARRIER), WORD("barrier", OP_BARRIER),
    WORD("brx", OP_BRX), WORD("call", OP_CALL), WORD("ret", OP_RET), WORD("exit", OP_EXIT),
    WORD("trap", OP_TRAP), WORD("activemask", OP_ACTIVEMASK), WORD("nanosleep", OP_SLEEP),
    WORD("prefetch", OP_NOP), WORD("prefetchu", OP_NOP), WORD("pmevent", OP_NOP),
    {"atom", OP_ATOM, FLAG_ATOMIC}, {"red", OP_RED, FLAG_ATOMIC},
    {"addc", OP_ADD, FLAG_CARRY_IN}, {"subc", OP_SUB, FLAG_CARRY_IN}, {"madc", OP_MAD, FLAG_CARRY_IN},
};

static const word types[] = {
    WORD("u32", TYPE_U32), WORD("s32", TYPE_S32), WORD("b32", TYPE_U32), WORD("f32", TYPE_F32),
    WORD("u64", TYPE_U64), WORD("s64", TYPE_S64), WORD("b64", TYPE_U64), WORD("f64", TYPE_F64),
    WORD("u16", TYPE_U16), WORD("s16", TYPE_S16), WORD("b16", TYPE_U16), WORD("pred", TYPE_PRED),
    WORD("u8", TYPE_U8), WORD("s8", TYPE_S8), WORD("b8", TYPE_U8),
};

static const word spaces[] = {
    WORD("global", SPACE_GLOBAL), WORD("shared", SPACE_SHARED), WORD("param", SPACE_PARAM),
    WORD("local", SPACE_LOCAL), WORD("const", SPACE_CONST), WORD("shared::cta", SPACE_SHARED),
    WORD("param::entry", SPACE_PARAM), WORD("param::func", SPACE_PARAM),
};

static const word modes[] = {
    WORD("eq", MODE_EQ), WORD("ne", MODE_NE), WORD("lt", MODE_LT), WORD("le", MODE_LE),
    WORD("gt", MODE_GT), WORD("ge", MODE_GE), WORD("ls", MODE_LE), WORD("hs", MODE_GE),
    WORD("num", MODE_NUM), WORD("nan", MODE_NAN), WORD("equ", MODE_EQU), WORD("neu", MODE_NEU),
    WORD("ltu", MODE_LTU), WORD("leu", MODE_LEU), WORD("gtu", MODE_GTU), WORD("geu", MODE_GEU),
    WORD("lo", MODE_LO), WORD("hi", MODE_HI), WORD("wide", MODE_WIDE), WORD("l", MODE_LEFT),
    WORD("r", MODE_RIGHT), WORD("add", MODE_ADD), WORD("min", MODE_MIN), WORD("max", MODE_MAX),
    WORD("inc", MODE_INC), WORD("dec", MODE_DEC), WORD("cas", MODE_CAS), WORD("exch", MODE_EXCH),
    WORD("and", MODE_AND), WORD("or", MODE_OR), WORD("xor", MODE_XOR), WORD("popc", MODE_POPC),
    WORD("up", MODE_UP), WORD("down", MODE_DOWN), WORD("bfly", MODE_BFLY), WORD("idx", MODE_IDX),
    WORD("all", MODE_ALL), WORD("any", MODE_ANY), WORD("uni", MODE_UNI), WORD("ballot", MODE_BALLOT),
    WORD("finite", MODE_FINITE), WORD("infinite", MODE_INFINITE), WORD("number", MODE_NUMBER),
    WORD("notanumber", MODE_NOTANUMBER), WORD("normal", MODE_NORMAL),
    WORD("subnormal", MODE_SUBNORMAL), WORD("f4e", MODE_F4E), WORD("b4e", MODE_B4E),
    WORD("rc8", MODE_RC8), WORD("ecl", MODE_ECL), WORD("ecr", MODE_ECR), WORD("rc16", MODE_RC16),
};

static const word roundings[] = {
    WORD("rn", ROUND_NEAREST), WORD("rz", ROUND_ZERO), WORD("rm", ROUND_DOWN), WORD("rp", ROUND_UP),
    {"rni", ROUND_NEAREST, FLAG_TO_INTEGER}, {"rzi", ROUND_ZERO, FLAG_TO_INTEGER},
    {"rmi", ROUND_DOWN, FLAG_TO_INTEGER}, {"rpi", ROUND_UP, FLAG_TO_INTEGER},
};

static const word vectors[] = {WORD("v2", 2), WORD("v4", 4)};

// Those with no flag are defaults, or hints about caches, which the model does not have.
static const word switches[] = {
    WORD("ftz", FLAG_FTZ), WORD("sat", FLAG_SAT), WORD("approx", FLAG_APPROX), WORD("full", 0),
    WORD("cc", FLAG_CARRY_OUT), WORD("clamp", FLAG_CLAMP), WORD("wrap", 0),
    WORD("shiftamt", FLAG_SHIFT_AMOUNT), WORD("to", FLAG_TO_SPACE), WORD("volatile", FLAG_VOLATILE),
    WORD("relaxed", FLAG_ATOMIC), WORD("acquire", FLAG_ATOMIC | FLAG_ACQUIRE), WORD("mmio", FLAG_ATOMIC),
    WORD("release", FLAG_ATOMIC | FLAG_RELEASE), WORD("acq_rel", FLAG_ATOMIC | FLAG_ACQUIRE | FLAG_RELEASE),
    WORD("cta", FLAG_BLOCK_SCOPE), WORD("gpu", 0), WORD("gl", 0), WORD("sys", 0), WORD("sc", 0),
    WORD("weak", 0), WORD("sync", 0), WORD("aligned", 0), WORD("warp", FLAG_WARP),
    WORD("arrive", FLAG_ARRIVE), WORD("red", FLAG_REDUCE),
    WORD("nc", 0), WORD("ca", 0), WORD("cg", 0), WORD("cs", 0), WORD("lu", 0),
    WORD("cv", FLAG_VOLATILE), WORD("wb", 0), WORD("wt", 0), WORD("L1", 0), WORD("L2", 0),
    WORD("L1::no_allocate", 0), WORD("L1::evict_first", 0), WORD("L1::evict_last", 0),
    WORD("L1::evict_normal", 0), WORD("L1::evict_unchanged", 0),
    WORD("L2::64B", 0), WORD("L2::128B", 0), WORD("L2::256B", 0),
};
// clang-format on

static const word *find_word(const word *words, size_t count, const char *name, size_t length)
{
    for (const word *w = words; length && w < words + count; w++)
        if (w->name[0] == name[0] && !strncmp(w->name, name, length) && !w->name[length]) return w;
    return NULL;
}

#define FIND(words) find_word(words, COUNT_OF(words), name, length)

ptx_type type_named(const char *name, size_t length)
{
    const word *found = FIND(types);
    return found ? found->value : TYPE_NONE;
}

bool form_start(ptx_form *form, const char *name, size_t length)
{
    const word *found = FIND(opcodes);
    if (found) *form = (ptx_form){.opcode = found->value, .vector = 1, .flags = found->flags};
    return found;
}

static void set_mode(ptx_form *form, ptx_mode mode)
{
    const bool compares = form->opcode == OP_SET || form->opcode == OP_SETP;
    if (compares && form->mode)
        form->combine = mode;
    else if (compares && (mode == MODE_LO || mode == MODE_HI)) // "lower" and "higher" here
        form->mode = mode == MODE_LO ? MODE_LT : MODE_GT;
    else
        form->mode = mode;
}

bool form_modify(ptx_form *form, const char *name, size_t length)
{
    const word *found = NULL;
    if ((found = FIND(types))) {
        form->source_type = found->value;
        if (!form->type) form->type = found->value;
    } else if ((found = FIND(spaces))) {
        form->space = found->value;
    } else if ((found = FIND(modes))) {
        set_mode(form, found->value);
    } else if ((found = FIND(roundings))) {
        form->rounding = found->value;
        form->flags |= found->flags;
    } else if ((found = FIND(vectors))) {
        form->vector = found->value;
    } else if ((found = FIND(switches))) {
        form->flags |= found->value;
        if (form->opcode == OP_BARRIER && found->value == FLAG_WARP) form->opcode = OP_SYNCWARP;
    }
    return found;
}

bool form_has_result(const ptx_form *form)
{
    switch (form->opcode) {
    case OP_LD:
    case OP_ATOM:
    case OP_SHFL:
    case OP_VOTE:
    case OP_MATCH:
    case OP_REDUX:
    case OP_ACTIVEMASK: return true;
    case OP_BARRIER: return form->flags & FLAG_REDUCE;
    default: return opcode_is_arithmetic(form->opcode);
    }
}

ptx_type form_input_type(const ptx_form *form, unsigned index)
{
    switch (form->opcode) {
    case OP_SHL:
    case OP_SHR:
    case OP_BFE: return index >= 1 ? TYPE_U32 : form->type;
    case OP_BFI: return index >= 2 ? TYPE_U32 : form->type;
    case OP_SELP:
    case OP_SET:
    case OP_SETP: return index == 2 ? TYPE_PRED : form->source_type;
    case OP_SLCT: return index == 2 ? form->source_type : form->type;
    case OP_MAD:
        if (index != 2 || form->mode != MODE_WIDE) return form->type;
        return type_size(form->type) == 2 ? TYPE_U32 : TYPE_U64;
    case OP_DP4A:
    case OP_DP2A: return TYPE_U32;
    case OP_ISSPACEP: return TYPE_U64;
    case OP_LD:
    case OP_ST:
    case OP_ATOM:
    case OP_RED: return index == 0 ? TYPE_U64 : form->type;
    case OP_VOTE: return index == 0 ? TYPE_PRED : TYPE_U32;
    case OP_MATCH: return index == 0 ? form->type : TYPE_U32;
    case OP_SYNCWARP:
    case OP_BARRIER: return TYPE_U32;
    default: return form->source_type;
    }
}
