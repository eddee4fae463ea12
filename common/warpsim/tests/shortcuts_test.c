// The machine and the race checker have shortcuts for what is usual. Seeded random kernels must
// give the same memory, counts and findings with them as without.
#include "support/text.h"
#include "warpsim/checks/barriers.h"
#include "warpsim/checks/bitmap.h"
#include "warpsim/checks/counters.h"
#include "warpsim/checks/faults.h"
#include "warpsim/checks/race/race.h"
#include "warpsim/checks/unset/unset.h"
#include "warpsim/machine/limits.h"
#include "warpsim/ptx/addresses.h"
#include "warpsim/tests/in_process.h"

enum { KERNELS = 1500, ARRAY_BYTES = 4096 };

typedef struct {
    uint8_t memory[ARRAY_BYTES];
    warpsim_counts counts;
    char *findings;
    bool has_shared_race;
} result;

static unsigned draw(uint64_t *seed, unsigned below)
{
    return next_number(seed) % below;
}

/// `%r1` gets the element of each thread: its own, a neighbour's, a shared one or a scattered one.
static void write_index(FILE *out, uint64_t *seed)
{
    static const char *const ways[] = {
        "mov.u32 %r1, %me;",     "mov.u32 %r1, %me;",     "mov.u32 %r1, %me;",
        "add.u32 %r1, %me, 1;",  "add.u32 %r1, %me, 96;", "add.u32 %r1, %me, 190;",
        "shl.b32 %r1, %me, 1;",  "shr.u32 %r1, %me, 4;",  "xor.b32 %r1, %me, 33;",
        "and.b32 %r1, %me, 15;", "mov.u32 %r1, 7;",       "mul.lo.u32 %r1, %me, 9;"};
    fputs(ways[draw(seed, COUNT_OF(ways))], out);
}

static void write_access(FILE *out, uint64_t *seed)
{
    static const struct {
        const char *type, *value;
        unsigned size;
    } elements[] = {{"u32", "%r0", 4}, {"u32", "%r0", 4}, {"u32", "%r0", 4},
                    {"u32", "%r0", 4}, {"u8", "%r0", 1},  {"v2.u32", "{%r0, %r3}", 8}};
    const unsigned which = draw(seed, COUNT_OF(elements)), size = elements[which].size;
    const char *type = elements[which].type, *value = elements[which].value;
    const bool is_shared = draw(seed, 4);
    const char *space = is_shared ? "shared" : "global", *address = is_shared ? "%r2" : "%d2";
    write_index(out, seed);
    fprintf(out, "mad.lo.u32 %%r2, %%r1, %u, tile; mad.wide.u32 %%d2, %%r1, %u, %%d1;", size, size);
    if (draw(seed, 3))
        fprintf(out, "ld.%s.%s %s, [%s];", space, type, value, address);
    else
        fprintf(out, "add.u32 %%r0, %%r0, %%me; st.%s.%s [%s], %s;", space, type, address, value);
}

static char *random_kernel(uint64_t *seed)
{
    static const char *const tests[] = {"lt.u32", "ge.s32", "eq.u32", "ne.s32", "gt.u32", "le.s32"};
    text_stream built;
    FILE *out = text_open(&built);
    fprintf(out,
            ".shared .align 16 .b8 tile[%d]; mov.u32 %%r0, %%me; mov.u32 %%r3, %%me;"
            "mov.u32 %%r4, %%ctaid.x; mad.wide.u32 %%d1, %%r4, %d, %%data;",
            ARRAY_BYTES / 2, ARRAY_BYTES / 2);
    for (unsigned round = draw(seed, 4) ? 2 : 0; round--;)
        fprintf(out,
                "mad.lo.u32 %%r2, %%me, 16, tile;"
                "st.shared.v4.u32 [%%r2+%u], {%%me, 1, 2, 3}; bar.sync 0;",
                round * 512);
    for (unsigned i = 0, count = 2 + draw(seed, 8); i < count; i++) {
        if (draw(seed, 2))
            fprintf(out, "setp.%s %%p%u, %%me, %u; @%s%%p%u bra after%u;",
                    tests[draw(seed, COUNT_OF(tests))], i, 8 * draw(seed, 12),
                    draw(seed, 2) ? "!" : "", i, i);
        write_access(out, seed);
        fprintf(out, "after%u: %s\n", i,
                draw(seed, 2)   ? "bar.sync 0;"
                : draw(seed, 4) ? ""
                                : "bar.warp.sync -1;");
    }
    return text_close(&built);
}

static void keep_findings(finding_log *log, result *into)
{
    json_auto_t *all = json_array();
    log_publish(log, NULL);
    LIST_EACH (found, &log->published) {
        // A race counts once for each cell of the shadow, and earlier accesses decide their size.
        if ((*found)->kind == FINDING_SHARED_RACE) (*found)->repeats = 0;
        json_array_append_new(all, finding_to_json(*found));
    }
    into->findings = json_dumps(all, 0);
    into->has_shared_race = log_has(log, FINDING_SHARED_RACE);
    log_clear(log);
}

static void run_checked(const program *code, unsigned threads, bool backwards, result *into)
{
    machine m = {.memory.capacity = 1 << 20, .runs_backwards = backwards};
    finding_log log = {0};
    const source_reader sources = {0};
    fault_reporter faults = {.log = &log, .sources = &sources};
    barrier_checker barriers = {.log = &log, .sources = &sources};
    counter counting = {&into->counts};
    faults_attach(&faults, &m);
    barriers_attach(&barriers, &m);
    counters_attach(&counting, &m);
    race_checker *races = race_attach(&log, &m);
    unset_checker *unset = unset_attach(&log, &sources, &m);
    region *data = region_allocate(&m, REGION_DEVICE, ARRAY_BYTES, NULL);
    unset_mark_set(unset, data, 0, ARRAY_BYTES - 1000);
    launch l = {code,
                "kernel",
                {2, 1, 1},
                {threads, 1, 1},
                .budget = 1 << 20,
                .parameters = {(uint8_t *)&data->base, PARAMETER_WINDOW, 8, REGION_CONSTANT}};
    machine_run(&m, &l);
    memcpy(into->memory, data->bytes, ARRAY_BYTES);
    keep_findings(&log, into);
    machine_free(&m);
    race_destroy(races);
    unset_destroy(unset);
}

/// A kernel with a volatile access to shared memory gets no intervals, even if no thread runs it.
static result run(const char *body, unsigned threads, bool backwards, bool with_shortcuts)
{
    AUTO_FREE char *whole =
        text_format("%s setp.eq.u32 %%p99, %%me, 5000; @%%p99 ld.volatile.%s;", body,
                    with_shortcuts ? "global.u32 %r0, [%data]" : "shared.u32 %r0, [tile]");
    ptx_module *module = parse_kernel(isa_instructions, whole);
    cr_assert_null(first_unsupported(module), "%s", first_unsupported(module));
    program *code = link_kernel(module, with_shortcuts);
    code->may_read_unwritten |= !with_shortcuts;
    result got = {0};
    run_checked(code, threads, backwards, &got);
    program_destroy(code);
    ptx_module_destroy(module);
    return got;
}

Test(warpsim_shortcuts, change_no_result_count_or_finding)
{
    uint64_t seed = 1;
    unsigned racy = 0;
    for (unsigned i = 0; i < KERNELS; i++) {
        AUTO_FREE char *body = random_kernel(&seed);
        const unsigned threads = draw(&seed, 4) ? 96 : 77;
        const result quick = run(body, threads, i % 2, true),
                     slow = run(body, threads, i % 2, false);
        if (!text_equal(quick.findings, slow.findings))
            cr_assert_fail("%s\nis not\n%s\nin %s", quick.findings, slow.findings, body);
        if (memcmp(quick.memory, slow.memory, ARRAY_BYTES) != 0 ||
            memcmp(&quick.counts, &slow.counts, sizeof quick.counts) != 0)
            cr_assert_fail("the memory or the counts differ after %s", body);
        racy += quick.has_shared_race;
        free(quick.findings);
        free(slow.findings);
    }
    cr_assert(racy > KERNELS / 5 && racy < KERNELS * 4 / 5, "%u kernels have a race", racy);
}

/// Rows of lanes, each with a start of its own, and one stride for all.
static memory_access random_access(uint64_t *seed)
{
    memory_access a = {.size = 1U << draw(seed, 5), .hull = {UINT32_MAX, 0}};
    a.lanes = draw(seed, 2) ? ALL_LANES << draw(seed, 8) : (lane_mask)next_number(seed) | 1;
    const unsigned row = 1U << draw(seed, 6), stride = draw(seed, 4), spread = 1 + draw(seed, 150);
    for (unsigned lane = 0, start = 0; lane < WARP_SIZE; lane++) {
        if (lane % row == 0) start = draw(seed, spread);
        const uint32_t offset = a.offsets[lane] = (start + lane % row * stride) * a.size;
        if (a.lanes & lane_bit(lane))
            a.hull = range_around(a.hull, (byte_range){offset, offset + a.size});
    }
    return a;
}

Test(warpsim_shortcuts, ranges_of_an_access_hold_just_the_bytes_of_its_lanes)
{
    uint64_t seed = 1;
    for (unsigned i = 0; i < 20000; i++) {
        const memory_access a = random_access(&seed);
        bitmap bytes[ARRAY_BYTES / 64] = {0}, by_lane[ARRAY_BYTES / 64] = {0};
        unsigned sectors = 0;
        FOR_EACH_LANE (lane, a.lanes) {
            const uint32_t sector = a.offsets[lane] / SECTOR_BYTES * SECTOR_BYTES;
            sectors += !bitmap_range(by_lane, sector, SECTOR_BYTES, BITS_TEST);
            bitmap_range(by_lane, a.offsets[lane], a.size, BITS_SET);
        }
        bitmap_access(bytes, &a, BITS_SET);
        if (memcmp(bytes, by_lane, sizeof bytes) != 0 || count_sectors(&a) != sectors)
            cr_assert_fail("the bytes or the sectors of access %u are wrong", i);
    }
}

static bool may_read_unwritten(const char *body)
{
    ptx_module *module = parse_kernel(isa_instructions, body);
    program *code = link_kernel(module, true);
    const bool may = code->may_read_unwritten;
    program_destroy(code);
    ptx_module_destroy(module);
    return may;
}

Test(warpsim_shortcuts, registers_start_tagged_if_any_way_reads_one_too_soon)
{
#define FORK "setp.eq.u32 %p0, %me, 3;"
#define USE "st.u32 [%mine], %r0;"
    cr_expect(may_read_unwritten(USE));
    cr_expect(may_read_unwritten(FORK "@%p0 add.u32 %r0, %me, 1;" USE));
    cr_expect(may_read_unwritten(FORK "@%p0 bra over; add.u32 %r0, %me, 1; over:" USE));
    cr_expect(may_read_unwritten(FORK "again:" USE "add.u32 %r0, %me, 1; @%p0 bra again;"));
    cr_expect(may_read_unwritten("@%p0 bra over; st.u32 [%mine], 1; over:"));
    cr_expect_not(may_read_unwritten(FORK "add.u32 %r0, %me, 1; @%p0 bra over;" USE "over:"));
    cr_expect_not(may_read_unwritten(FORK "@%p0 bra other; add.u32 %r0, %me, 1; bra join;"
                                          "other: add.u32 %r0, %me, 2; join:" USE));
}
