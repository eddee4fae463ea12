#include "warpsim/model/forecast.h"

#include "warpsim/model/kernel.h"
#include "warpsim/model/speeds.h"

/// How long it takes to empty L2 by reading 192 MiB, which is how the card is timed.
#define COOLING_US 65.0

static void call(forecast *f, double us)
{
    f->timeline.host += f->is_in_graph ? 0 : us;
}

static known_kernel *known(forecast *f, const program *code)
{
    LIST_EACH (k, &f->kernels)
        if (k->code == code) return k;
    LIST_PUSH(&f->kernels, (known_kernel){code, recipes_for(code), .last.blocks = 0});
    return &LIST_LAST(&f->kernels);
}

static void add_lines(kernel_prediction *sum, const kernel_prediction *one, double scale)
{
    LIST_EACH (line, &one->lines) {
        size_t at = 0;
        while (at < sum->lines.count && !site_equal(sum->lines.items[at].where, line->where)) at++;
        if (at == sum->lines.count) LIST_PUSH(&sum->lines, (line_time){line->where, 0});
        sum->lines.items[at].us += line->us * scale;
    }
}

/// Adds a launch that is @p scale times as large as @p one, and takes @p us.
static void add_launch(kernel_prediction *sum, const kernel_prediction *one, double scale,
                       double us)
{
    kernel_prediction total = us > sum->longest_us ? *one : *sum;
    total.longest_us = MAX(sum->longest_us, us);
    total.launches = sum->launches + 1;
    total.time.us = sum->time.us + us;
    total.time.is_lower_bound = sum->time.is_lower_bound || one->time.is_lower_bound;
    total.launching_us = sum->launching_us + us - one->time.us * scale;
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        total.busy_us[unit] = sum->busy_us[unit] + one->busy_us[unit] * scale;
    total.dram_bytes = sum->dram_bytes + one->dram_bytes * scale;
    total.flops = sum->flops + one->flops * scale;
    total.lines = sum->lines;
    *sum = total;
    add_lines(sum, one, us / one->time.us);
    if (2 * sum->launching_us > sum->time.us)
        prediction_say(&sum->time, LIMITER_LAUNCHES, "do more work in each launch",
                       "the launch takes longer than the work");
}

/// A launch that ran no block is taken to be like the kernel's last one.
static const kernel_prediction *predict(forecast *f, const launch_trace *trace)
{
    known_kernel *k = known(f, trace->code);
    launch_work work = work_of(trace, k->recipes);
    if (work.blocks.count) {
        LIST_FREE(&k->last.lines);
        k->last = predict_kernel(&work, &f->l2);
    }
    work_free(&work);
    return k->last.blocks ? &k->last : NULL;
}

/// The time for which a launch leaves no room for a kernel of another stream.
static double exclusive_us(const kernel_prediction *p)
{
    const double blocks = (double)p->blocks, spread = MIN(blocks / CARD.multiprocessors, 1);
    double us = p->time.us * MIN(blocks / (p->resident_blocks * CARD.multiprocessors), 1);
    for (unsigned unit = 0; unit < UNIT_COUNT; unit++)
        us = MAX(us,
                 p->busy_us[unit] * (unit == LIMITER_DRAM || unit == LIMITER_ATOMICS ? 1 : spread));
    return us;
}

void forecast_launch(forecast *f, work_id id, kernel_prediction *sum)
{
    const launch_trace *trace = f->is_on ? tracer_result(f->tracer) : NULL;
    const kernel_prediction *one = trace ? predict(f, trace) : NULL;
    const double launching = f->is_in_graph ? SPEEDS.graph_launch_us : SPEEDS.launch_us;
    timed_work work = {ENGINE_KERNELS, launching, 0};
    if (one) {
        const double scale = MAX((double)trace->block_count, CARD.multiprocessors) /
                             MAX((double)one->blocks, CARD.multiprocessors);
        work.us += one->time.us * scale, work.exclusive_us = exclusive_us(one) * scale;
        add_launch(sum, one, scale, work.us);
    }
    sum->time.is_unknown |= !one;
    f->watch.is_unknown |= !one, f->watch.is_lower_bound |= one && one->time.is_lower_bound;
    f->watch.launches++, f->watch.launching_us += launching;
    call(f, SPEEDS.launch_call_us);
    timeline_add(&f->timeline, f->streams, id, work);
}

/// A very small fill is done on the way to the card. A larger one is a kernel.
static timed_work within_device(forecast *f, copy_place to, copy_place from, uint64_t bytes)
{
    const bool is_tiny = !from.address && bytes <= SPEEDS.tiny_fill_bytes;
    const double us = cycles_to_us(transfer_cycles(&f->l2, to.address, from.address, bytes));
    call(f, is_tiny ? SPEEDS.light_call_us : SPEEDS.launch_call_us);
    return (timed_work){ENGINE_KERNELS, us + (is_tiny ? SPEEDS.fill_us : SPEEDS.device_copy_us),
                        us};
}

/// The host itself moves pageable memory, through a pinned buffer.
static timed_work over_the_bus(forecast *f, copy_place to, copy_place from, uint64_t bytes)
{
    const bool uploads = to.memory == ON_DEVICE,
               is_staged = to.memory == IN_PAGEABLE || from.memory == IN_PAGEABLE;
    const double us = (double)bytes / SPEEDS.pinned_bytes_per_us;
    const double staging = is_staged ? (double)bytes / SPEEDS.pageable_bytes_per_us - us : 0;
    if (uploads) transfer_cycles(&f->l2, to.address, 0, bytes);
    call(f, SPEEDS.light_call_us + (uploads ? staging : 0));
    f->watch.host_copying_us += us + staging + SPEEDS.host_copy_us;
    return (timed_work){uploads ? ENGINE_UPLOADS : ENGINE_DOWNLOADS,
                        us + (uploads ? 0 : staging) + SPEEDS.host_copy_us, us};
}

void forecast_copy(forecast *f, work_id id, copy_place to, copy_place from, uint64_t bytes)
{
    const bool stays = to.memory == ON_DEVICE && from.memory == ON_DEVICE;
    const timed_work work =
        stays ? within_device(f, to, from, bytes) : over_the_bus(f, to, from, bytes);
    f->watch.copying_us += stays ? work.us : 0;
    timeline_add(&f->timeline, f->streams, id, work);
}

double forecast_event(forecast *f, work_id id)
{
    call(f, SPEEDS.light_call_us);
    return timeline_add(&f->timeline, f->streams, id,
                        (timed_work){ENGINE_KERNELS, SPEEDS.event_us, 0});
}

void forecast_wait(forecast *f)
{
    f->watch.before_last_wait = f->timeline.host, f->watch.earlier_waits = f->watch.waits;
    const double reached = timeline_reached(&f->timeline, &f->streams->host);
    if (reached <= f->timeline.host) return;
    f->timeline.host = reached + SPEEDS.wait_us;
    f->watch.waits++;
}

static double allocation_us(uint64_t bytes, memory_source source, bool frees)
{
    const double mib = (double)bytes / (1 << 20);
    if (source == FROM_POOL) return SPEEDS.pooled_us;
    if (!frees) return SPEEDS.map_us + SPEEDS.map_us_per_mib * mib;
    return (source == FROM_MANAGED_PAGES ? SPEEDS.unmap_managed_us : SPEEDS.unmap_us) +
           SPEEDS.unmap_us_per_mib * mib;
}

void forecast_allocation(forecast *f, uint64_t bytes, memory_source source, bool frees)
{
    const double us = allocation_us(bytes, source, frees);
    f->watch.allocating_us += us;
    call(f, us);
}

void forecast_start_stopwatch(forecast *f)
{
    timeline *t = &f->timeline;
    LIST_FREE(&f->l2.stays);
    f->l2.dirty_bytes = 0;
    t->host = MAX(t->host, t->last_end);
    t->last_end = t->not_before = t->host + COOLING_US;
    f->watch = (stopwatch){t->last_end, t->idle, .launches = 0};
}

static void explain_idling(const stopwatch *w, prediction *p)
{
    if (w->host_copying_us > MAX(w->allocating_us, w->launches * SPEEDS.launch_call_us))
        prediction_say(p, LIMITER_COPIES,
                       "keep the data on the device; if it must travel, use pinned memory and "
                       "overlap the copies in streams",
                       "copies to or from the host take most of the time");
    else if (w->allocating_us > w->launches * SPEEDS.launch_call_us)
        prediction_say(p, LIMITER_HOST, "allocate less often, or with cudaMallocAsync()",
                       "the card waits while the host allocates and frees memory");
    else if (2 * w->earlier_waits >= w->launches)
        prediction_say(
            p, LIMITER_HOST,
            "launches in one stream already run in order, so remove the waits between them",
            "the host waits for the card %s, and then the card waits for the host",
            counted(w->earlier_waits, "time").text);
    else
        prediction_say(p, LIMITER_LAUNCHES, "do more work in each launch",
                       "starting %s takes longer than the work itself",
                       counted(w->launches, "kernel").text);
}

prediction forecast_read_stopwatch(const forecast *f, const kernel_prediction *longest)
{
    const stopwatch *w = &f->watch;
    const timeline *t = &f->timeline;
    const double end =
        MAX(t->last_end, w->before_last_wait + SPEEDS.light_call_us + SPEEDS.start_us);
    const double idle = t->idle - w->idle_before + end - t->last_end;
    const double in_kernel = longest ? longest->time.us - longest->launching_us : 0;
    prediction p = longest ? longest->time : (prediction){0};
    if (MAX(idle + w->launching_us, w->host_copying_us) >= MAX(in_kernel * 0.75, w->copying_us))
        explain_idling(w, &p);
    else if (w->copying_us > in_kernel * 0.75)
        prediction_say(&p, LIMITER_COPIES, "let the kernel write its result where it belongs",
                       "copies and fills on the device take much of the time");
    else if (longest && 2 * longest->longest_us < longest->time.us)
        prediction_say(&p, p.limiter, p.advice,
                       "one kernel is launched %s, and in the longest launch %s",
                       counted((double)longest->launches, "time").text, longest->time.reason);
    p.us = end + SPEEDS.event_us - w->start;
    p.is_lower_bound = w->is_lower_bound, p.is_unknown = w->is_unknown;
    return p;
}

void forecast_free(forecast *f)
{
    tracer_destroy(f->tracer);
    timeline_free(&f->timeline);
    LIST_FREE(&f->l2.stays);
    LIST_EACH (k, &f->kernels) free(k->recipes), LIST_FREE(&k->last.lines);
    LIST_FREE(&f->kernels);
}
