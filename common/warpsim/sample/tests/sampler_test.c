// Holds sampled launches against whole ones, in process.
#include <math.h>

#include "support/text.h"
#include "testing/shell.h"
#include "warpsim/checks/flow.h"
#include "warpsim/ptx/addresses.h"
#include "warpsim/sample/choice.h"
#include "warpsim/sample/passes.h"
#include "warpsim/sample/sampler.h"
#include "warpsim/tests/in_process.h"

enum { THREADS = 64, BUDGET = 100000, STATE_BYTES = 1 << 16 };

typedef struct {
    machine machine;
    lazy_memory lazy;
    sampler *sampler;
    ptx_module *module;
    program *code;
    const char *name;
    struct {
        uint64_t x, y, state;
        int n;
    } parameters;
    region *state;
    double instructions; // Weighted, and with each block standing for the absent ones before it.
    double of_block;
    uint64_t next_block, mended_accesses;
} rig;

static void make_small_numbers(const array_contents *rule, uint64_t offset, size_t size, void *to)
{
    (void)rule;
    for (size_t i = 0; i < size; i++) {
        uint64_t seed = offset + i;
        ((uint8_t *)to)[i] = seed % sizeof(int) ? 0 : next_number(&seed) >> 20 & 3;
    }
}

static void block_starting(void *self, block *b)
{
    (void)self;
    b->is_followed = true;
}

static void executing(void *self, const warp *w, const instruction *step, lane_mask lanes)
{
    (void)step, (void)lanes;
    ((rig *)self)->of_block += w->weight;
}

static void block_ended(void *self, block *b)
{
    rig *r = self;
    r->instructions += r->of_block * ((double)b->number + 1 - (double)r->next_block);
    r->next_block = b->number + 1;
    r->of_block = 0;
}

static void accessing(void *self, const memory_access *a)
{
    const launch_guide *guide = ((rig *)self)->machine.guide;
    memory_access mended;
    if (guide && guide->mend_access(guide->self, a, &mended))
        ((rig *)self)->mended_accesses += mended.offsets[0] != mended.offsets[1];
}

static program *kernel_named(ptx_module *module, const char *kernel)
{
    program *code = NULL;
    for (size_t i = 0; i < module->functions.count; i++)
        if (text_equal(module->functions.items[i].name, kernel))
            code = program_link(module, i, NULL);
    cr_assert_not_null(code, "no %s", kernel);
    machine_prepare(code);
    return code;
}

static rig *rig_create(const char *kernel, int n, const sample_plan *plan)
{
    rig *r = NEW(rig);
    machine *m = &r->machine;
    m->memory.capacity = 1ULL << 32;
    lazy_attach(&r->lazy, m);
    r->sampler = sampler_attach(&r->lazy, m);
    machine_attach(m, (observer){.self = r,
                                 .block_starting = block_starting,
                                 .executing = executing,
                                 .accessing = accessing,
                                 .block_ended = block_ended});
    if (plan) sampler_begin(r->sampler, plan);

    static const char *text;
    if (!text) text = shell("cat build/tests/sampler_kernels.ptx").output;
    AUTO_FREE char *error = NULL;
    r->module = ptx_parse(text, &error);
    cr_assert_not_null(r->module, "%s", error);
    r->code = kernel_named(r->module, kernel);
    r->name = kernel;

    region *x = region_allocate(m, REGION_DEVICE, n * sizeof(int), NULL);
    lazy_set(&r->lazy, x, 0, x->size, (array_contents){.make = make_small_numbers});
    r->state = region_allocate(m, REGION_DEVICE, STATE_BYTES, NULL);
    r->parameters.x = x->base;
    r->parameters.y = region_allocate(m, REGION_DEVICE, x->size, NULL)->base;
    r->parameters.state = r->state->base;
    r->parameters.n = n;
    return r;
}

static sample_report rig_launch(rig *r, uint32_t blocks, uint32_t threads)
{
    launch l = {r->code,
                r->name,
                {blocks, 1, 1},
                {threads, 1, 1},
                .parameters = {(uint8_t *)&r->parameters, PARAMETER_WINDOW, sizeof r->parameters,
                               REGION_CONSTANT},
                .budget = UINT32_MAX};
    r->next_block = 0;
    machine_run(&r->machine, &l);
    cr_assert_eq(l.outcome, OUTCOME_OK, "%s", r->name);
    return sampler_report(r->sampler);
}

static void rig_destroy(rig *r)
{
    machine_free(&r->machine);
    sampler_destroy(r->sampler);
    program_destroy(r->code);
    ptx_module_destroy(r->module);
    free(r);
}

Test(sampler, weighted_counts_match_those_of_a_whole_run)
{
    static const struct {
        const char *name;
        uint32_t blocks, threads; // No blocks means a thread for each element.
        double error;
    } cases[] = {{"one_each", 0, THREADS, 0.01},
                 {"striding", 1, 1, 1e-9},
                 {"striding", 3, THREADS, 0.01},
                 {"striding", 200, 32, 0.02},
                 {"striding_down", 2, THREADS, 1e-9},
                 {"stretches_by_pointer", 1, THREADS, 1e-9},
                 {"branching_on_data", 4, THREADS, 0.01},
                 {"unequal_lanes", 2, 32, 1e-9},
                 {"tiles_between_barriers", 2, THREADS, 1e-9},
                 {"triangle", 1, 32, 0.03},
                 {"two_cursors", 1, 1, 0.35},
                 {"queue", 100, THREADS, 0.05}};
    uint64_t seed = 1;
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        const __typeof__(*cases) *c = &cases[i / 2];
        const int n = 150000 + (int)(next_number(&seed) % 100000);
        const uint32_t blocks = c->blocks ? c->blocks : n / c->threads + 1;
        rig *whole = rig_create(c->name, n, NULL),
            *sampled = rig_create(c->name, n, &(sample_plan){.budget = BUDGET});
        rig_launch(whole, blocks, c->threads);
        const sample_report report = rig_launch(sampled, blocks, c->threads);
        cr_expect(report.quality == SAMPLE_FAIR && !report.blocks_dropped, "%s", c->name);
        cr_expect_lt(sampled->machine.clock, whole->machine.clock / 2, "%s ran whole", c->name);
        cr_expect_leq(fabs(sampled->instructions / whole->instructions - 1), c->error,
                      "%s at %d: %.0f, not %.0f", c->name, n, sampled->instructions,
                      whole->instructions);
        rig_destroy(whole);
        rig_destroy(sampled);
    }
}

Test(sampler, blocks_that_count_on_absent_ones_get_to_their_end)
{
    static const char *const names[] = {"last_block_finishes", "chain_by_number", "chain_by_ticket",
                                        "barriers_across_the_grid"};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        rig *r = rig_create(names[i / 2], 100, &(sample_plan){BUDGET, .elements = i % 2 * 100});
        const sample_report report = rig_launch(r, 4001, THREADS);
        cr_expect(report.quality == SAMPLE_FAIR && !report.blocks_dropped, "%s", r->name);
        cr_expect_leq(report.blocks_run, 32, "%s", r->name);
        cr_expect_eq(*(const unsigned *)r->state->bytes, 1, "%s", r->name);
        rig_destroy(r);
    }
}

Test(sampler, says_what_it_could_not_do)
{
    static const struct {
        const char *name;
        sample_quality quality;
        bool drops;
    } cases[] = {{"taking_turns", SAMPLE_FAIR, true},
                 {"search", SAMPLE_LOWER_BOUND, false},
                 {"wild", SAMPLE_UNUSABLE, true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig *r = rig_create(cases[i].name, 1 << 24, &(sample_plan){.budget = BUDGET});
        const sample_report report = rig_launch(r, 4001, 32);
        cr_expect_eq(report.quality, cases[i].quality, "%s", r->name);
        cr_expect_eq(report.blocks_dropped > 0, cases[i].drops, "%s", r->name);
        cr_expect_leq(report.spent, BUDGET, "%s", r->name);
        rig_destroy(r);
    }
}

Test(sampler, ten_thousand_launches_share_one_budget)
{
    rig *r = rig_create("one_each", 1 << 24, &(sample_plan){.budget = 2500000});
    sample_report report = {0};
    for (int i = 0; i < 10000; i++) report = rig_launch(r, 1 << 16, 256);
    cr_expect(report.quality == SAMPLE_FAIR && !report.is_spent);
    cr_expect_gt(report.launches_left_out, 9000);
    rig_destroy(r);
}

Test(sampler, a_costly_kernel_gives_way_before_the_budget_ends)
{
    rig *r = rig_create("search", BUDGET / 100, &(sample_plan){.budget = BUDGET});
    sample_report report = {0};
    for (int i = 0; i < 20; i++) report = rig_launch(r, 1000, 32);
    cr_expect(report.quality == SAMPLE_FAIR && report.launches_left_out > 0);
    rig_destroy(r);
}

Test(sampler, finds_the_block_that_reaches_the_end_if_there_is_one)
{
    const unsigned all = LOADED_LAST | STORED_LAST | LOADED_BODY_END | STORED_BODY_END;
    uint64_t seed = 2;
    for (int i = 0; i < 30; i++) {
        const int n = (1 << 24) + (int)(next_number(&seed) % (1 << 24));
        const uint32_t enough = (n + THREADS - 1) / THREADS, few = 1 + next_number(&seed) % 5000;
        const uint32_t blocks[] = {few, enough + few * 100, enough - 1};
        rig *r = rig_create(i % 3 ? "one_each" : "striding", n,
                            &(sample_plan){10 * BUDGET, .elements = n});
        const unsigned reached = rig_launch(r, blocks[i % 3], THREADS).ends_reached;
        cr_expect(i % 3 == 2 ? !(reached & (LOADED_LAST | STORED_LAST)) : reached == all,
                  "%s at %d in %u blocks: %x", r->name, n, blocks[i % 3], reached);
        rig_destroy(r);
    }
}

Test(sampler, finds_an_end_in_the_middle_of_a_loop)
{
    static const char *const names[] = {"share_of_block", "share_of_block_in_step",
                                        "share_with_clamped_index", "share_of_thread"};
    const unsigned all = LOADED_LAST | STORED_LAST | LOADED_BODY_END | STORED_BODY_END;
    uint64_t seed = 5;
    for (size_t i = 0; i < 8 * COUNT_OF(names); i++) {
        const int n = (1 << 24) + (int)(next_number(&seed) % (1 << 24));
        rig *r =
            rig_create(names[i % COUNT_OF(names)], n, &(sample_plan){10 * BUDGET, .elements = n});
        const sample_report report = rig_launch(r, 100 + next_number(&seed) % 400, THREADS);
        cr_expect_eq(report.ends_reached, all, "%s at %d: %x", r->name, n, report.ends_reached);
        cr_expect_float_eq(report.loaded_bytes, 4.0 * n, 0.4 * n, "%s at %d", r->name, n);
        rig_destroy(r);
    }
}

Test(sampler, places_rise_and_end_with_the_last_block)
{
    uint64_t seed = 3, chosen[MOST_PLACES];
    for (int i = 0; i < 10000; i++) {
        const uint64_t count = 1 + next_number(&seed) % (i % 2 ? 50 : 1 << 20),
                       first = next_number(&seed) % MIN(count, 5);
        const size_t wanted = 1 + next_number(&seed) % 40;
        const size_t made = places_choose(first, count, 1 + i % 64, wanted, chosen);
        bool rises = made >= 1 && made <= wanted && chosen[0] >= first;
        for (size_t at = 1; at < made; at++) rises &= chosen[at] > chosen[at - 1];
        if (!rises || chosen[made - 1] != count - 1) cr_assert_fail("case %d", i);
    }
}

Test(sampler, lazy_fills_and_copies_leave_what_plain_ones_would)
{
    enum { SIZE = 3001, FILL = 0, RULE, STORE, COPY, KINDS };
    uint64_t seed = 4;
    for (int trial = 0; trial < 300; trial++) {
        machine m = {.memory.capacity = 1 << 20};
        lazy_memory lazy = {0};
        lazy_attach(&lazy, &m);
        region *arrays[2];
        uint8_t plain[2][SIZE] = {0};
        for (int i = 0; i < 2; i++) arrays[i] = region_allocate(&m, REGION_DEVICE, SIZE, NULL);
        for (int step = 1; step <= 12; step++) {
            const unsigned kind = next_number(&seed) % KINDS, to = next_number(&seed) % 2;
            const uint64_t size = 1 + next_number(&seed) % SIZE,
                           at = next_number(&seed) % (SIZE - size + 1),
                           from = next_number(&seed) % (SIZE - size + 1);
            const array_contents rule = {kind == RULE ? make_small_numbers : NULL, NULL, step};
            if (kind == FILL || kind == STORE) memset(plain[to] + at, step, size);
            if (kind == RULE) make_small_numbers(&rule, 0, size, plain[to] + at);
            if (kind == COPY) memcpy(plain[to] + at, plain[!to] + from, size);

            if (kind == FILL || kind == RULE) lazy_set(&lazy, arrays[to], at, size, rule);
            if (kind == STORE) lazy_make(&lazy, arrays[to], at, size, true);
            if (kind == STORE) memset(arrays[to]->bytes + at, step, size);
            if (kind == COPY)
                lazy_copy(&lazy, &(transfer){arrays[to], arrays[!to], at, from, size});
        }
        for (int i = 0; i < 2; i++) {
            lazy_make(&lazy, arrays[i], 0, SIZE, false);
            cr_assert_eq(memcmp(arrays[i]->bytes, plain[i], SIZE), 0, "trial %d", trial);
        }
        machine_free(&m);
    }
}

enum { TABLE_BLOCKS = STATE_BYTES / sizeof(int) };

static sample_report rig_launch_other(rig *r, const char *kernel, uint32_t blocks)
{
    program *first = r->code;
    r->code = kernel_named(r->module, kernel);
    const sample_report report = rig_launch(r, blocks, THREADS);
    program_destroy(r->code);
    r->code = first;
    return report;
}

static rig *rig_with_table(uint64_t elements)
{
    rig *r = rig_create("makes_table", TABLE_BLOCKS * THREADS,
                        &(sample_plan){BUDGET, .elements = elements});
    rig_launch(r, TABLE_BLOCKS, THREADS);
    return r;
}

Test(sampler, a_hole_in_a_table_counts_only_where_it_would_steer)
{
    static const struct {
        const char *name;
        bool drops;
    } cases[] = {{"adds_from_table", false}, {"starts_from_table", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const uint32_t blocks = TABLE_BLOCKS - TABLE_BLOCKS / 3;
        rig *r = rig_with_table(0);
        const sample_report report = rig_launch_other(r, cases[i].name, blocks);
        cr_expect_eq(report.blocks_dropped > 0, cases[i].drops, "%s", cases[i].name);
        // Dropped blocks count too.
        const double due = (double)blocks * (THREADS + 1) * sizeof(int);
        cr_expect_float_eq(report.loaded_bytes, due, due / 100, "%s", cases[i].name);
        rig_destroy(r);
    }
}

Test(sampler, blocks_move_to_where_a_table_has_entries)
{
    enum { ENTRIES = 1 << 19 };
    rig *r = rig_create("makes_table_askew", ENTRIES, &(sample_plan){.budget = BUDGET});
    const uint64_t before = rig_launch(r, ENTRIES / 4 / THREADS, THREADS).blocks_run;
    const sample_report report = rig_launch_other(r, "starts_from_y", ENTRIES);
    cr_expect_gt(report.blocks_dropped, 0);
    cr_expect_lt(report.blocks_dropped, (report.blocks_run - before) / 2);
    rig_destroy(r);
}

Test(sampler, atomics_do_not_queue_for_an_index_that_was_left_out)
{
    // No block is dropped for a hole in a search.
    rig *r = rig_with_table(TABLE_BLOCKS * THREADS);
    rig_launch_other(r, "adds_table_to_first", TABLE_BLOCKS / 2);
    cr_expect_eq(r->mended_accesses, 0);
    rig_launch_other(r, "adds_where_table_says", TABLE_BLOCKS / 2);
    cr_expect_gt(r->mended_accesses, 0);
    rig_destroy(r);
}

Test(sampler, sees_a_block_that_takes_only_part_of_a_table)
{
    rig *r = rig_with_table(TABLE_BLOCKS * THREADS);
    const kernel_reach whole = rig_launch_other(r, "reads_all_of_table", 1).search.tables;
    cr_expect(whole.get_there && !whole.fall_short);
    const kernel_reach part = rig_launch_other(r, "reads_some_of_table", 1).search.tables;
    cr_expect(part.get_there == whole.get_there && part.fall_short);
    rig_destroy(r);
}

Test(sampler, launches_may_take_a_table_piece_by_piece)
{
    rig *r = rig_with_table(TABLE_BLOCKS * THREADS);
    r->parameters.n = 0;
    cr_expect(rig_launch_other(r, "reads_piece_of_table", 1).search.tables.fall_short);
    r->parameters.n = TABLE_BLOCKS - THREADS;
    cr_expect_not(rig_launch_other(r, "reads_piece_of_table", 1).search.tables.fall_short);
    rig_destroy(r);
}

Test(sampler, sees_an_index_in_a_float_only_if_it_is_large)
{
    for (int n = 1 << 22; n <= 1 << 24; n *= 4) {
        rig *r = rig_create("row_by_float", n, &(sample_plan){BUDGET, .elements = n});
        cr_expect_eq(rig_launch(r, n / THREADS, THREADS).search.has_float_index, n == 1 << 24);
        rig_destroy(r);
    }
}

Test(sampler, tells_narrow_counts_from_narrow_inputs)
{
    static const struct {
        const char *name;
        bool is_narrow;
    } cases[] = {{"counts_in_words", false},     {"counts_equal_lanes_once", false},
                 {"counts_runs", false},         {"counts_in_bytes", true},
                 {"counts_staged_bytes", false}, {"counts_in_shared_bytes", true},
                 {"counts_in_floats", true},     {"counts_in_halves_of_words", true}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        rig *r = rig_create(cases[i].name, 1, NULL);
        cr_expect_eq(stores_narrow_numbers(r->code), cases[i].is_narrow, "%s", r->name);
        rig_destroy(r);
    }
}

Test(sampler, knows_how_far_a_series_of_passes_gets)
{
    static const struct {
        uint32_t values[7];
        uint64_t reach;
    } cases[] = {{{1, 2, 4, 8, 16, 32, 64}, 128},        {{768, 3072, 12288, 49152}, 196608},
                 {{2, 4, 4, 8, 8, 8, 16}, 32},           {{0, 1, 2, 3, 4, 5, 6}, 128},
                 {{0, 100, 200, 300, 400, 500, 600}, 0}, {{256, 512, 256, 512, 256, 512}, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pass_series series = {0};
        for (size_t pass = 0; pass < COUNT_OF(cases[i].values); pass++) {
            uint32_t value = cases[i].values[pass];
            passes_note(&series,
                        &(launch){.parameters = {(uint8_t *)&value, .size = sizeof value}});
        }
        cr_expect_eq(passes_reach(&series), cases[i].reach, "case %zu", i);
        passes_free(&series);
    }
}
