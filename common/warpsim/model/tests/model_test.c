// The trace and the model, on kernels that each meet one limit of the card.
#include <math.h>

#include "support/text.h"
#include "warpsim/model/forecast.h"
#include "warpsim/model/kernel.h"
#include "warpsim/model/speeds.h"
#include "warpsim/model/tests/traced.h"

static kernel_prediction predict_with(l2_cache *cache, const char *body, uint32_t blocks,
                                      uint32_t threads)
{
    const launch_trace *trace = trace_launch(body, blocks, threads).trace;
    AUTO_FREE recipe *recipes = recipes_for(trace->code);
    launch_work work = work_of(trace, recipes);
    const kernel_prediction p = predict_kernel(&work, cache);
    work_free(&work);
    return p;
}

static kernel_prediction predict(const char *body, uint32_t blocks, uint32_t threads)
{
    return predict_with(&(l2_cache){0}, body, blocks, threads);
}

#define assert_near(value, expected, share)                                                  \
    cr_assert_leq(fabs((value) / (expected)-1), share, "%g is not near %g", (double)(value), \
                  (double)(expected))

/// Two loops, one in the other, of which the inner one is longer in some lanes.
static char *nested_loops(unsigned outer, unsigned inner)
{
    return text_format(
        "mov.u32 %%r0, 0; and.b32 %%r3, %%me, 3; add.u32 %%r3, %%r3, %u;"
        "OUTER: mov.u32 %%r1, 0;"
        "INNER: add.u32 %%r1, %%r1, 1; setp.lt.u32 %%p0, %%r1, %%r3; @%%p0 bra INNER;"
        "bar.sync 0; add.u32 %%r0, %%r0, 1; setp.lt.u32 %%p1, %%r0, %u; @%%p1 bra OUTER;",
        inner, outer);
}

Test(trace, weights_add_up_to_what_ran)
{
    uint64_t seed = 13;
    for (int round = 0; round < 12; round++) {
        AUTO_FREE char *body = nested_loops(1 + next_number(&seed) % 200, next_number(&seed) % 300);
        const traced_launch run = trace_launch(body, 2, 32 + next_number(&seed) % 64);
        double weights = 0;
        LIST_EACH (b, &run.trace->blocks) {
            weights += b->instructions;
            cr_assert_lt(b->warps[0].length, 3000);
        }
        assert_near(weights, (double)run.instructions, 1e-5);
    }
}

Test(trace, blocks_stand_for_the_whole_grid)
{
    uint64_t seed = 7;
    for (int round = 0; round < 20; round++) {
        const uint32_t blocks = 1 + next_number(&seed) % (round < 10 ? 40 : 5000);
        const launch_trace *trace =
            trace_launch(OWN_WORD "st.global.u32 [%d199], 1;", blocks, 32).trace;
        AUTO_FREE recipe *recipes = recipes_for(trace->code);
        launch_work work = work_of(trace, recipes);
        double all = 0;
        LIST_EACH (b, &work.blocks) all += b->stands_for;
        assert_near(all, blocks, 1e-9);
        cr_assert_leq(work.blocks.count, 24);
        cr_assert_eq(LIST_LAST(&work.blocks).trace->number, blocks - 1);
        work_free(&work);
    }
}

#define LOAD_SIXTEEN_BYTES                                                                       \
    OWN_WORD "mad.wide.u32 %d0, %r199, 16, %data; ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%d0];" \
             "setp.ne.u32 %p0, %r0, 0; @%p0 st.global.u32 [%d0], 0;"

Test(model, a_stream_runs_at_the_speed_of_dram)
{
    const kernel_prediction p = predict(LOAD_SIXTEEN_BYTES, 16384, 256);
    cr_assert_eq(p.time.limiter, LIMITER_DRAM);
    assert_near(p.dram_bytes, TRACED_BYTES, 0.02);
    assert_near(p.time.us, TRACED_BYTES / 3.1e6, 0.08);
    double by_line = 0;
    LIST_EACH (line, &p.lines) by_line += line->us;
    assert_near(by_line, p.time.us, 1e-9);
    cr_assert_eq(predict(LOAD_SIXTEEN_BYTES, 16384, 256).time.us, p.time.us);
}

Test(model, what_fits_in_l2_stays_there)
{
    for (uint32_t mib = 16; mib <= 64; mib *= 4) {
        l2_cache cache = {0};
        const double first = predict_with(&cache, LOAD_SIXTEEN_BYTES, mib * 256, 256).dram_bytes;
        const double again = predict_with(&cache, LOAD_SIXTEEN_BYTES, mib * 256, 256).dram_bytes;
        cr_assert_float_eq(again, mib == 16 ? 0 : first, first / 100);
    }
}

Test(model, only_atomics_on_one_address_take_turns)
{
    const kernel_prediction one = predict("red.global.add.f32 [%data], 0f3F800000;", 1024, 256);
    cr_assert_eq(one.time.limiter, LIMITER_ATOMICS);
    assert_near(one.time.us, 1024 * 256 * 1.76e-3, 0.05);
    cr_assert_lt(predict(OWN_WORD "red.global.add.f32 [%d199], 0f3F800000;", 1024, 256).time.us, 3);
    // ptxas adds up a warp's integers first.
    assert_near(predict("red.global.add.u32 [%data], %me;", 8192, 256).time.us, 8192 * 8 * 0.73e-3,
                0.05);
}

Test(model, a_swap_that_changes_nothing_holds_nobody_up)
{
    const char *swap =
        "setp.ne.u32 %%p0, %%me, 0; @%%p0 bra END; ld.volatile.global.u32 %%r0, [%%data];"
        "add.u32 %%r1, %%r0, %d; atom.global.cas.b32 %%r2, [%%data], %%r0, %%r1; END: ret;";
    AUTO_FREE char *idle = text_format(swap, 0), *changing = text_format(swap, 1);
    cr_assert_lt(predict(idle, 4096, 32).time.us, 10);
    cr_assert_gt(predict(changing, 4096, 32).time.us, 1000);
}

Test(model, blocks_that_wait_for_each_other_form_a_chain)
{
    const kernel_prediction p =
        predict("mov.u32 %r0, %ctaid.x; mad.wide.u32 %d0, %r0, 4, %data;"
                "WAIT: ld.volatile.global.u32 %r1, [%d0]; setp.ne.u32 %p0, %r1, %r0; @%p0 bra WAIT;"
                "add.u32 %r1, %r1, 1; st.volatile.global.u32 [%d0+4], %r1;",
                1000, 1);
    cr_assert_eq(p.time.limiter, LIMITER_CHAIN);
    assert_near(p.time.us, cycles_to_us(1000 * 465.0), 0.1);
}

Test(model, a_lock_is_named)
{
    const kernel_prediction p = predict(
        "WAIT: atom.global.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p0, %r1, 0; @%p0 bra WAIT;"
        "ld.volatile.global.u32 %r1, [%data+4]; add.u32 %r1, %r1, 1; st.volatile.global.u32 "
        "[%data+4], %r1; membar.gl; atom.global.exch.b32 %r1, [%data], 0;",
        1000, 1);
    cr_assert_str_eq(p.time.reason, "1,000 blocks take turns to hold a lock");
}

// The rates are those of `scatter` in microbenchmarks.tsv, in words for each microsecond.
Test(model, scattered_stores_slow_down_as_they_outgrow_l2)
{
    const struct {
        unsigned mib;
        double rate;
    } measured[] = {{16, 59220}, {64, 18350}};
    for (size_t i = 0; i < COUNT_OF(measured); i++) {
        AUTO_FREE char *body =
            text_format("%s mul.lo.u32 %%r0, %%r199, 2654435761; shr.u32 %%r1, %%r0, 15; xor.b32 "
                        "%%r0, %%r0, %%r1;"
                        "mul.lo.u32 %%r0, %%r0, 2246822519; mul.hi.u32 %%r0, %%r0, %u;"
                        "mad.wide.u32 %%d0, %%r0, 4, %%data; st.global.u32 [%%d0], 1;",
                        OWN_WORD, measured[i].mib << 18);
        assert_near(predict(body, 65536, 256).time.us, 65536 * 256 / measured[i].rate, 0.25);
    }
}

Test(model, bank_conflicts_are_named)
{
    const char *body =
        ".shared .align 4 .b8 tile[8192]; mov.u32 %%r0, tile; and.b32 %%r1, %%me, 31; mad.lo.u32 "
        "%%r0, %%r1, %d, %%r0;"
        "mov.u32 %%r2, 0; AGAIN: st.volatile.shared.u32 [%%r0], %%r2; add.u32 %%r2, %%r2, 1;"
        "setp.lt.u32 %%p0, %%r2, 32; @%%p0 bra AGAIN;";
    AUTO_FREE char *unpadded = text_format(body, 128), *padded = text_format(body, 132);
    const kernel_prediction slow = predict(unpadded, 1056, 256), fast = predict(padded, 1056, 256);
    cr_assert_eq(slow.time.limiter, LIMITER_SHARED);
    cr_assert_not_null(strstr(slow.time.reason, "bank conflicts"));
    assert_near(slow.busy_us[LIMITER_SHARED] / fast.busy_us[LIMITER_SHARED], 32, 0.01);
}

Test(model, a_loop_is_unrolled_unless_a_pragma_forbids_it)
{
    const char *body =
        "mov.u32 %%r0, 0; mov.u32 %%r1, 0; mov.u64 %%d0, %%mine; AGAIN: %s ld.global.u32 %%r2, "
        "[%%d0];"
        "add.u32 %%r1, %%r1, %%r2; add.u64 %%d0, %%d0, 4096; add.u32 %%r0, %%r0, 1;"
        "setp.lt.u32 %%p0, %%r0, 4000; @%%p0 bra AGAIN; st.global.u32 [%%mine], %%r1;";
    AUTO_FREE char *unrolled = text_format(body, ""),
                   *plain = text_format(body, ".pragma \"nounroll\";");
    const kernel_prediction slow = predict(plain, 1, 32);
    cr_assert_eq(slow.time.limiter, LIMITER_LATENCY);
    assert_near(slow.time.us, cycles_to_us(4000 * 760.0), 0.1);
    assert_near(slow.time.us / predict(unrolled, 1, 32).time.us, 3.4, 0.15);
}

Test(model, an_unrolled_loop_indexes_constant_memory_by_lane)
{
    for (int is_unrolled = 0; is_unrolled <= 1; is_unrolled++) {
        AUTO_FREE char *body =
            text_format("mov.u64 %%d0, 0; mov.u32 %%r0, 0; AGAIN: %s ld.const.u32 %%r2, [%%d0+4];"
                        "add.u64 %%d0, %%d0, 4; add.u32 %%r0, %%r0, 1; setp.lt.u32 %%p0, %%r0, 200;"
                        "@%%p0 bra AGAIN;",
                        is_unrolled ? "" : ".pragma \"nounroll\";");
        const program *code = link_kernel(parse_kernel(isa_instructions, body), false);
        AUTO_FREE recipe *recipes = recipes_for(code);
        bool is_uniform = false;
        LIST_EACH (step, &code->code) is_uniform |= recipes[step - code->code.items].is_uniform;
        cr_assert_neq(is_uniform, is_unrolled);
    }
}

Test(model, threads_that_walk_along_rows_fetch_all_of_them)
{
    const kernel_prediction p = predict(
        OWN_WORD "mad.wide.u32 %d0, %r199, 16384, %data; mov.u32 %r0, 0;"
                 "AGAIN: ld.global.u32 %r2, [%d0]; add.u64 %d0, %d0, 4; add.u32 %r0, %r0, 1;"
                 "setp.lt.u32 %p0, %r0, 4096; @%p0 bra AGAIN;",
        4, 32);
    assert_near(p.dram_bytes, 128 * 16384.0, 0.25);
}

/// A warp goes twice over each of its rows of 16 KB. The second loop's rounds are shorter.
static double us_for_each_row(unsigned rows)
{
    AUTO_FREE char *body = text_format(
        "mov.u64 %%d1, %%mine; mov.u32 %%r3, 0; ROW: mov.u32 %%r0, 0; mov.u64 %%d0, %%d1;"
        "FIRST: .pragma \"nounroll\"; ld.global.u32 %%r2, [%%d0]; %s add.u64 %%d0, %%d0, 128;"
        "add.u32 %%r0, %%r0, 1; setp.lt.u32 %%p0, %%r0, 128; @%%p0 bra FIRST;"
        "SECOND: .pragma \"nounroll\"; ld.global.u32 %%r2, [%%d1]; add.u32 %%r0, %%r0, %%r2;"
        "add.u64 %%d1, %%d1, 128; sub.u32 %%r0, %%r0, 1; setp.ne.u32 %%p0, %%r0, 0; @%%p0 bra "
        "SECOND;"
        "add.u32 %%r3, %%r3, 1; setp.lt.u32 %%p0, %%r3, %u; @%%p0 bra ROW;",
        "add.u32 %r0, %r0, %r2; mov.u32 %r4, 0; mov.u32 %r4, 0; mov.u32 %r4, 0; mov.u32 %r4, 0;"
        "mov.u32 %r4, 0; mov.u32 %r4, 0; mov.u32 %r4, 0; mov.u32 %r4, 0; mov.u32 %r4, 0;",
        rows);
    return predict(body, 1, 32).time.us / rows;
}

Test(model, a_second_pass_over_a_row_finds_it_in_l1)
{
    for (unsigned rows = 1; rows <= 200; rows *= 200)
        assert_near(us_for_each_row(rows), cycles_to_us(128 * (760.0 + 70)), 0.15);
}

// Warp 0 loads, and warp 1 works on what it loaded. With one stage they take turns.
Test(model, a_pipeline_overlaps_only_with_several_stages)
{
    const char *body =
        "mov.u32 %%r0, 0; mov.u64 %%d0, %%mine; setp.lt.u32 %%p0, %%me, 32;"
        "AGAIN: .pragma \"nounroll\"; rem.u32 %%r1, %%r0, %u; add.u32 %%r1, %%r1, 1;"
        "add.u32 %%r2, %%r1, 4; @!%%p0 bra WORK; setp.lt.u32 %%p1, %%r0, %u; @%%p1 bra LOAD;"
        "bar.sync %%r2, 64;"
        "LOAD: ld.global.u32 %%r3, [%%d0]; cvt.u64.u32 %%d1, %%r3; add.u64 %%d0, %%d0, %%d1;"
        "add.u64 %%d0, %%d0, 4096; st.global.u32 [%%mine], %%r3; bar.arrive %%r1, 64; bra NEXT;"
        "WORK: bar.sync %%r1, 64; div.u64 %%d0, %%d0, %%mine; div.u64 %%d0, %%mine, %%d0;"
        "st.global.u64 [%%data + 1024], %%d0; bar.arrive %%r2, 64;"
        "NEXT: add.u32 %%r0, %%r0, 1; setp.lt.u32 %%p2, %%r0, 200; @%%p2 bra AGAIN;";
    AUTO_FREE char *one = text_format(body, 1, 1), *four = text_format(body, 4, 4);
    assert_near(predict(one, 1, 64).time.us / predict(four, 1, 64).time.us, 1.7, 0.15);
}

Test(model, more_work_never_takes_much_less_time)
{
    uint64_t seed = 3;
    const char *body =
        OWN_WORD "ld.global.u32 %r0, [%d199]; div.u32 %r0, %r199, %r0; st.global.u32 [%d199], %r0;";
    for (int round = 0; round < 10; round++) {
        const uint32_t threads = 32 * (1 + next_number(&seed) % 16),
                       blocks = 1 + next_number(&seed) % 1500;
        const double us = predict(body, blocks, threads).time.us,
                     twice = predict(body, 2 * blocks, threads).time.us;
        cr_assert(twice > 0.85 * us && twice < 2.2 * us, "%u blocks of %u: %g us, then %g", blocks,
                  threads, us, twice);
    }
}

static double cycles_each(kernel_prediction p, double count)
{
    return p.time.us / cycles_to_us(count);
}

// The `walk` rows for 1,056 blocks: a store behind the next load is slow only in the same line.
Test(model, a_store_waits_for_loads_from_its_line)
{
    const char *body =
        "%s mad.wide.u32 %%d0, %%r199, 1924, %%data; mov.u32 %%r0, 0; mov.u32 %%r1, 0;"
        "AGAIN: .pragma \"nounroll\"; ld.global.u32 %%r2, [%%d0 + 260];"
        "st.global.u32 [%%d0 + %u], %%r1; div.rn.f32 %%r1, %%r2, 0f40400000;"
        "add.u64 %%d0, %%d0, 4; add.u32 %%r0, %%r0, 1; setp.lt.u32 %%p0, %%r0, 400; @%%p0 bra "
        "AGAIN;";
    AUTO_FREE char *in_place = text_format(body, OWN_WORD, 256),
                   *far_behind = text_format(body, OWN_WORD, 0);
    const kernel_prediction slow = predict(in_place, 1056, 32);
    assert_near(cycles_each(slow, 400), 5991, 0.25);
    cr_assert(strstr(slow.time.reason, "same cache lines"), "%s", slow.time.reason);
    assert_near(cycles_each(predict(far_behind, 1056, 32), 400), 960, 0.35);
}

// The `move_out` rows for 8 MiB, less the 3 us of a launch.
Test(model, a_store_waits_for_the_load_that_it_overwrites)
{
    const char *body = "%s ld.global.u32 %%r0, [%%d199]; st.global.u32 [%%d199], %s;"
                       "st.global.u32 [%%d199 + 8388608], %%r0;";
    AUTO_FREE char *at_once = text_format(body, OWN_WORD, "0"),
                   *after_use = text_format(body, OWN_WORD, "%r0");
    assert_near(predict(at_once, 8192, 256).time.us, 43.5, 0.3);
    cr_assert_lt(predict(after_use, 8192, 256).time.us, 43.5 / 3);
}

// The `pipe_interval` rows of __match_any_sync.
Test(model, a_match_takes_one_value_at_a_time)
{
    const char *body = "and.b32 %%r1, %%me, %u; mov.u32 %%r0, 0;"
                       "AGAIN: match.any.sync.b32 %%r2, %%r1, -1; add.u32 %%r0, %%r0, 1;"
                       "setp.lt.u32 %%p0, %%r0, 400; @%%p0 bra AGAIN;";
    AUTO_FREE char *equal = text_format(body, 0), *different = text_format(body, 31);
    assert_near(cycles_each(predict(equal, 132, 1024), 32 * 400), 2, 0.15);
    assert_near(cycles_each(predict(different, 132, 1024), 32 * 400), 64, 0.15);
}

Test(model, values_for_later_keep_their_registers_through_a_loop)
{
    const char *body =
        "ld.global.v4.u32 {%r0, %r1, %r2, %r3}, [%data]; mov.u32 %r4, %me;"
        "AGAIN: add.u32 %r4, %r4, %r0; add.u32 %r4, %r4, 1;"
        "setp.lt.u32 %p0, %r4, 40; @%p0 bra AGAIN;"
        "st.global.v2.u32 [%data + 64], {%r1, %r2}; st.global.u32 [%data + 72], %r3;";
    const program *code = trace_launch(body, 1, 32).trace->code;
    AUTO_FREE recipe *recipes = recipes_for(code);
    const instruction *test = code->code.items;
    while (!form_is(&test->form, "setp")) test++;
    cr_assert_eq(recipes[test->pc].live_words, 5);
    cr_assert_eq(recipes[test->pc + 3].live_words, 1);
}

Test(timeline, streams_overlap_as_far_as_there_is_room)
{
    for (int exclusive = 10; exclusive <= 100; exclusive *= 10) {
        stream_set streams;
        timeline t = {.not_before = 10};
        streams_start(&streams, 1);
        const uint32_t first = stream_create(&streams, 0, true),
                       second = stream_create(&streams, 0, true);
        const timed_work work = {ENGINE_KERNELS, 100, exclusive};
        cr_assert_eq(timeline_add(&t, &streams, stream_enqueue(&streams, first), work), 110);
        const double both = timeline_add(&t, &streams, stream_enqueue(&streams, second), work);
        cr_assert_eq(both, exclusive == 10 ? 110 : 210);
        // The default stream waits for both.
        cr_assert_eq(timeline_add(&t, &streams, stream_enqueue(&streams, DEFAULT_STREAM), work),
                     both + 100);
        timeline_free(&t);
        streams_free(&streams);
    }
}
