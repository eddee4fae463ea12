/**
 * @file call.h
 * @brief One call of a lab's function: its arguments, and what it must leave in them.
 *
 * A spec lists the arguments in order with the add_ functions. That takes no time at any size,
 * because an input is only a rule that gives element `i`. argument_fill() can then make any part
 * of it, and call_allocate() makes all of it.
 */
#ifndef SPEC_CALL_H
#define SPEC_CALL_H

#include <stdint.h>

#include "spec/element.h"
#include "spec/invoke.h"

/** @brief Put this before a `for` whose rounds are independent. The benchmark spreads them over
 * the cores. */
#ifdef _OPENMP
#define IN_PARALLEL _Pragma("omp parallel for")
#else
#define IN_PARALLEL
#endif

/** @brief What the inputs look like. The grader tries the first GRADED_PATTERNS of them. */
typedef enum {
    RANDOM,
    NEGATIVE,
    EXTREME,
    DUPLICATE,
    SORTED,
    REVERSED,
    POSITIVE, /**< Integers are also small enough to read. */
    HALF_EQUAL,
    MOSTLY_EQUAL,
    ALL_EQUAL,
    SIXTEEN_VALUES,
    MOSTLY_ZERO, /**< No spec meets this one. The grader puts it on a large call afterwards. */
} pattern;

#define GRADED_PATTERNS (REVERSED + 1)

/** @brief Who asks. The grader's checks want awkward shapes and traps. The others want plain ones,
 * as does the call whose time the grader predicts. */
typedef enum { FOR_GRADER, FOR_HARNESS, FOR_BENCHMARK, FOR_TIMING } call_purpose;

typedef enum { SCALAR, INPUT, OUTPUT, UPDATED, SCRATCH } argument_role;

typedef struct lab_call lab_call;
typedef struct argument argument;

/** @brief How an input is made. inputs.h has the usual rules, and a spec may write its own. */
typedef struct {
    /** Element @p index. It may depend on the call and the array's seed, and on no memory. */
    double (*element)(const lab_call *call, const argument *array, size_t index);
    int limit;    /**< For integers(). */
    size_t terms; /**< For summable(), like the next. */
    int factors;
    bool is_structure; /**< Other values would break the contract, as for offsets or indices. */
    /** The outputs' bounds suit only such values, so no message may put in simpler ones. */
    bool sets_bounds;
} input_rule;

struct argument {
    const char *name;
    argument_role role;
    element_type type;
    size_t count;
    input_rule rule;
    uint64_t seed;  /**< Differs from argument to argument. */
    size_t needed;  /**< The elements that kernels must load, or store. All, unless changed. */
    size_t checked; /**< How many of the first elements are judged. All, unless changed. */
    size_t columns; /**< Set it for an output that is a matrix, so that messages name its rows. */
    /** An element may differ from the expected one by `bound + relative_bound * |expected|`. */
    double bound, relative_bound;
    void *before;     /**< What it holds on entry. */
    void *expected;   /**< What it must hold afterwards; NULL if it is no output. */
    void *after;      /**< What it did hold. */
    uint64_t address; /**< Where the function finds it; 0 until it has been placed. */
};

struct lab_call {
    size_t n;
    pattern values;
    call_purpose purpose;
    uint64_t seed;
    int variant;         /**< What a benchmark's case asks of the spec, such as a radius; else 0. */
    bool on_host;        /**< The arrays are host memory. */
    size_t device_limit; /**< The most device memory that the call may hold; 0 for no limit. */
    size_t multiply_adds; /**< What the answer takes, where that outgrows the data; else 0. */
    /** The partial results that a library may read, where they outgrow half of the input; else 0.
     */
    size_t partial_bytes;
    const char *shape_name; /**< What messages call the input, if not "sorted values" and so on. */
    argument arguments[MAX_ARGUMENTS];
    unsigned count;
    argument result; /**< Its count is 0 if the function returns nothing. */
};

/** @brief An array that the function only reads; one that it reads and changes. */
argument *add_input(lab_call *call, const char *name, element_type type, size_t count,
                    input_rule rule);
argument *add_updated(lab_call *call, const char *name, element_type type, size_t count,
                      input_rule rule);

/** @brief Arrays that hold garbage on entry. Scratch space may hold anything afterwards too. */
argument *add_output(lab_call *call, const char *name, element_type type, size_t count);
argument *add_scratch(lab_call *call, const char *name, element_type type, size_t count);

/** @brief A `size_t`; an `int`, `unsigned`, `float` or `double`. */
void add_size(lab_call *call, const char *name, size_t value);
void add_scalar(lab_call *call, const char *name, element_type type, double value);

/** @brief Says that the function returns a value, which is `call->result`. */
void add_result(lab_call *call, element_type type);

/** @brief For an answer: an argument by name, its elements on entry, the room for what it must
 * hold afterwards, and a scalar's value. A wrong name ends the program with a message. */
argument *argument_named(lab_call *call, const char *name);
const void *input_named(lab_call *call, const char *name);
void *expected_named(lab_call *call, const char *name);
double scalar_named(lab_call *call, const char *name);

/** @brief Writes what @p count elements of an array hold on entry, from @p first on, to @p to. */
void argument_fill(const lab_call *call, const argument *array, size_t first, size_t count,
                   void *to);

/** @brief Gives the arrays their memory. `before` is filled, and `expected` holds zeros. */
void call_allocate(lab_call *call);

void call_free(lab_call *call);

size_t argument_bytes(const argument *array);

/** @brief Whether the function reads it, and whether what it leaves there is judged. */
bool is_input(const argument *each);
bool is_output(const argument *each);

/** @brief The least that any answer has to load, and to store. */
uint64_t bytes_to_load(const lab_call *call);
uint64_t bytes_to_store(const lab_call *call);

/** @brief What to pass: the scalars, and each array's `address`. */
invocation call_invocation(const lab_call *call);

/** @brief The call as a message shows it: "max_fast(x, n = 33, out) on sorted values". */
char *call_text(const lab_call *call, const char *function);

const char *pattern_name(pattern values);

#endif
