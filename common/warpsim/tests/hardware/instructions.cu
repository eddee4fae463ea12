// Runs every form in forms.cuh on all pairs of 32 edge values, then on 1024 seeded random operands.
//
//   instructions > FILE   records a digest of each exact form, and a sample of each estimate
//   instructions FILE     compares with a record, and prints the forms that differ
//
// Build it for compute_90 or later. With -DNARROW it runs narrow_forms.cuh instead.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "random.h"

#ifdef NARROW
#define FORM_FILE "narrow_forms.cuh"
#else
#define FORM_FILE "forms.cuh"
#endif

enum { EDGES = 32, CASES = 2048, BLOCK = 256, SAMPLE = 2 * EDGES };

// Which of two NaNs a double keeps depends on the order that ptxas gives the operands. A change to
// this struct can swap that order, and the record must then be taken again.
struct operands {
    uint64_t integers[3], singles[3], doubles[3];
    uint32_t words[3], halves[3], n, m, truths;
    float angle;
#ifdef NARROW
    uint32_t half_pairs[3], bfloat_pairs[3];
    double near_tie;
#endif
};

struct form {
    const char *result, *text;
    double relative, absolute;
};

#define FORM(result, text) {#result, text, 0, 0},
#define ESTIMATE(result, text, relative, absolute) {#result, text, relative, absolute},
static const form forms[] = {
#include FORM_FILE
};
#undef FORM
#undef ESTIMATE
enum { FORMS = sizeof forms / sizeof forms[0] };

#define TAKE_d16 "cvt.u64.u16 %0, d16;"
#define TAKE_d32 "cvt.u64.u32 %0, d32;"
#define TAKE_d64 "mov.b64 %0, d64;"
#define TAKE_r "selp.b64 %0, 1, 0, r;"
#define FORM(result, text)                                       \
    asm volatile(text TAKE_##result : "=l"(value) : : "memory"); \
    *out = value;                                                \
    out += CASES;
#define ESTIMATE(result, text, relative, absolute) FORM(result, text)
#define SET(name, real, i)                                                                     \
    asm volatile("cvt.u16.u32 " name "16, %0; mov.b32 " name "32, %1; mov.b64 " name "64, %2;" \
                 "cvt.u32.u64 " real "32, %3; mov.b64 " real "64, %4;" ::"r"(in.halves[i]),    \
                 "r"(in.words[i]), "l"(in.integers[i]), "l"(in.singles[i]), "l"(in.doubles[i]))
#define SET_NARROW(number, i)                                                               \
    asm volatile("mov.b32 hh" number ", %0; cvt.u16.u32 h" number ", %0; mov.b32 gg" number \
                 ", %1; cvt.u16.u32 g" number ", %1;" ::"r"(in.half_pairs[i]),              \
                 "r"(in.bfloat_pairs[i]))

// NOLINTNEXTLINE(readability-function-size): it includes the table of forms.
__global__ void run_forms(const operands *all, uint4 *scratch, uint64_t *out)
{
    __shared__ uint4 tile[BLOCK];
    const unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    const operands in = all[i];
    uint64_t value = 0;
    out += i;
    asm volatile(".reg .b16 a16, b16, c16, d16, e16; .reg .pred p, q, r, s;"
                 ".reg .b32 a32, b32, c32, d32, e32, x32, y32, z32, n, m, t, angle;"
                 ".reg .b64 a64, b64, c64, d64, e64, x64, y64, z64, global, shared, local;"
                 ".local .align 16 .b8 stack[16]; mov.u64 local, stack;");
    SET("a", "x", 0);
    SET("b", "y", 1);
    SET("c", "z", 2);
#ifdef NARROW
    asm volatile(".reg .b16 h<4>, g<4>; .reg .b32 hh<4>, gg<4>, w32; .reg .b64 w64;"
                 "mov.b64 w64, %0; cvt.rn.f32.f64 w32, w64;" ::"d"(in.near_tie));
    SET_NARROW("1", 0);
    SET_NARROW("2", 1);
    SET_NARROW("3", 2);
#endif
    asm volatile(
        "mov.b32 n, %0; mov.b32 m, %1; setp.ne.u32 p, %2, 0; setp.ne.u32 q, %3, 0;"
        "mov.b32 angle, %4; cvta.to.global.u64 global, %5; cvta.to.shared.u64 shared, %6;" ::"r"(
            in.n),
        "r"(in.m), "r"(in.truths & 1), "r"(in.truths & 2), "f"(in.angle), "l"(scratch + i),
        "l"(tile + threadIdx.x));
#include FORM_FILE
}

/// Small numbers, and those around the middle and the top of the range, and their negatives.
static uint64_t integer_edge(unsigned which, unsigned bits)
{
    const uint64_t top = 1ULL << (bits - 1), middle = 1ULL << bits / 2;
    const uint64_t edges[EDGES / 2] = {0,       1,       2,       3,          31,     32,
                                       127,     128,     255,     middle - 1, middle, top / 128 + 1,
                                       top / 3, top / 2, top - 1, top};
    return which % 2 ? ~edges[which / 2] + (which > 1) : edges[which / 2];
}

template <typename Real> static uint64_t bits_of(Real value)
{
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    return bits;
}

template <typename Real> static uint64_t real_edge(unsigned which)
{
    const bool single = sizeof(Real) == 4;
    const double least = single ? 0x1p-126 : 0x1p-1022, step = single ? 0x1p-23 : 0x1p-52;
    const double most = (2 - step) * (single ? 0x1p127 : 0x1p1023);
    const double edges[EDGES / 2] = {0,      least * step, least * (1 - step),
                                     least,  0.5,          1 - step / 2,
                                     1,      1.5,          2.5,
                                     255.5,  0x1p31,       0x1p32,
                                     0x1p63, most,         INFINITY,
                                     NAN};
    return bits_of((Real)edges[which / 2]) | (uint64_t)(which % 2) << (8 * sizeof(Real) - 1);
}

/// Half are any bits at all. The others are of moderate size, where sums and conversions round.
template <typename Real> static uint64_t random_real(void)
{
    const uint64_t choice = next_random(), bits = next_random();
    if (choice % 2) return bits >> (64 - 8 * sizeof(Real));
    return bits_of((Real)ldexp((double)(int64_t)bits, (int)(choice / 2 % 40) - 70));
}

static operands make_operands(unsigned i)
{
    operands o = {};
    const unsigned picks[3] = {i % EDGES, i / EDGES % EDGES, (unsigned)(next_random() % EDGES)};
    const bool edge = i < EDGES * EDGES;
    for (int k = 0; k < 3; k++) {
        const uint64_t shift = next_random(), random = next_random();
        o.integers[k] =
            edge ? integer_edge(picks[k], 64) : (int64_t)random >> shift % 2 * (shift / 2 % 64);
        o.words[k] =
            edge ? integer_edge(picks[k], 32) : (int32_t)random >> shift % 2 * (shift / 2 % 32);
        o.halves[k] =
            edge ? integer_edge(picks[k], 16) : (int16_t)random >> shift % 2 * (shift / 2 % 16);
        o.singles[k] = edge ? real_edge<float>(picks[k]) : random_real<float>();
        o.doubles[k] = edge ? real_edge<double>(picks[k]) : random_real<double>();
    }
    o.n = next_random() % 72;
    o.m = next_random() % 72;
    o.truths = next_random() % 4;
    o.angle = (float)(int32_t)next_random() * (3.14159f / 0x1p31f);
    return o;
}

#ifdef NARROW
/// A 16-bit float with so many bits of fraction: an edge, any bits, or one of moderate size.
static uint32_t narrow_real(unsigned which, bool edge, unsigned fraction)
{
    const uint32_t unit = 1U << fraction, infinity = 0x8000 - unit, one = 0x4000 - unit;
    const uint32_t edges[EDGES / 2] = {0,
                                       1,
                                       unit - 1,
                                       unit,
                                       one - unit,
                                       one - 1,
                                       one,
                                       one + 1,
                                       one + unit / 2,
                                       one + unit + unit / 4,
                                       one + 8 * unit - 1,
                                       one + 15 * unit,
                                       infinity - 1,
                                       infinity,
                                       infinity + 1,
                                       infinity + unit / 2};
    if (edge) return edges[which / 2] | which % 2 << 15;
    const uint64_t bits = next_random();
    return bits >> 63 ? bits & 0xffff
                      : (bits & 0x8000) | (one - 6 * unit + (bits >> 16) % (12 * unit));
}

static void add_narrow_operands(operands *o, unsigned i)
{
    const unsigned picks[4] = {i % EDGES, i / EDGES % EDGES, (unsigned)(next_random() % EDGES),
                               i % EDGES};
    const bool edge = i < EDGES * EDGES;
    for (int k = 0; k < 3; k++) {
        for (int part = 0; part < 2; part++) {
            o->half_pairs[k] |= narrow_real(picks[k + part], edge, 10) << 16 * part;
            o->bfloat_pairs[k] |= narrow_real(picks[k + part], edge, 7) << 16 * part;
        }
    }
    const uint64_t bits = next_random();
    const double nudges[] = {0, 0, 0x1p-10, -0x1p-10, 0x1p-30, -0x1p-30};
    const double whole = (double)((int16_t)bits / 8 & -(1 << (bits >> 16) % 4));
    o->near_tie = ldexp(whole + nudges[(bits >> 24) % 6], (int)((bits >> 32) % 44) - 38);
}
#endif

static double value_of(const form &f, uint64_t bits)
{
    float single = 0;
    double twice = 0;
    memcpy(&single, &bits, sizeof single);
    memcpy(&twice, &bits, sizeof twice);
    return strcmp(f.result, "d32") == 0 ? single : twice;
}

static bool is_close(const form &f, uint64_t our_bits, uint64_t their_bits)
{
    const double ours = value_of(f, our_bits), theirs = value_of(f, their_bits);
    const double subnormal_steps = strcmp(f.result, "d32") == 0 ? 0x1p-148 : 0x1p-1073;
    if (!isfinite(ours) || !isfinite(theirs))
        return ours == theirs || (isnan(ours) && isnan(theirs));
    return fabs(ours - theirs) <= f.relative * fabs(theirs) + f.absolute + subnormal_steps;
}

/// Prints one number of the record, or reads it. Returns whether ours agrees.
static bool settle(FILE *record, const form &f, uint64_t ours)
{
    char word[32];
    if (!record) return printf("%llx ", (unsigned long long)ours) > 0;
    if (fscanf(record, "%31s", word) != 1) return false;
    const uint64_t theirs = strtoull(word, NULL, 16);
    return f.relative + f.absolute > 0 ? is_close(f, ours, theirs) : ours == theirs;
}

static bool settle_form(FILE *record, const form &f, const uint64_t *results)
{
    bool agrees = true;
    if (f.relative + f.absolute > 0) { // The last edges, and the first random operands.
        for (int i = 0; i < SAMPLE; i++)
            agrees &= settle(record, f, results[EDGES * EDGES - EDGES + i]);
    } else {
        uint64_t digest = 0;
        for (int i = 0; i < CASES; i++) digest = scramble(digest + results[i] + 1);
        agrees = settle(record, f, digest >> 32);
    }
    if (!record) printf("%.40s\n", f.text);
    while (record && fgetc(record) != '\n' && !feof(record)) continue;
    if (!agrees) printf("differs: %s\n", f.text);
    return agrees;
}

int main(int argc, char **argv)
{
    static operands on_host[CASES];
    static uint64_t results[FORMS][CASES];
    for (unsigned i = 0; i < CASES; i++) on_host[i] = make_operands(i);
#ifdef NARROW
    for (unsigned i = 0; i < CASES; i++) add_narrow_operands(&on_host[i], i);
#endif
    operands *all = NULL;
    uint4 *scratch = NULL;
    uint64_t *out = NULL;
    cudaMalloc(&all, sizeof on_host);
    cudaMalloc(&scratch, CASES * sizeof *scratch);
    cudaMalloc(&out, sizeof results);
    cudaMemcpy(all, on_host, sizeof on_host, cudaMemcpyHostToDevice);
    run_forms<<<CASES / BLOCK, BLOCK>>>(all, scratch, out);
    if (cudaMemcpy(results, out, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
    cudaFree(all);
    cudaFree(scratch);
    cudaFree(out);

    FILE *record = argc > 1 ? fopen(argv[1], "r") : NULL;
    if (argc > 1 && !record) return 1;
    int agreeing = 0;
    for (int i = 0; i < FORMS; i++) agreeing += settle_form(record, forms[i], results[i]);
    if (record) printf("%d of %d forms agree\n", agreeing, FORMS);
    if (record) fclose(record);
    return agreeing != FORMS;
}
