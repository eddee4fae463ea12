#include "grader/judge/simulated.h"
#include "grader/judge/work.h"
#include "warpsim/card.h"

// A sample's totals are estimates. Under this share of what is due, they fall clearly short.
static const double clearly_part = 0.6;

// An answer that runs more warp instructions than this gains nothing by leaving work out, and a
// whole run of it would take long.
static const double many_instructions = 3e8;

void checked_work_note(checked_work *seen, const warpsim *sim, const lab_call *call)
{
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++)
        words_add_once(&seen->kernels, warpsim_kernel_at(sim, i)->name);
    if (call->n <= SMALL_SIZE || !bytes_to_load(call)) return;
    const double due = (double)bytes_to_load(call),
                 loaded = (double)own_counts(sim).global_load_bytes;
    double rate = loaded / due;
    // Some loads do not grow with the size, as when each thread of a fixed grid reads a table.
    if (due >= 2 * seen->last_due)
        rate = MIN(rate, (loaded - seen->last_loaded) / (due - seen->last_due));
    seen->loads_per_byte = seen->last_due == 0 ? rate : MIN(rate, seen->loads_per_byte);
    seen->last_due = due;
    seen->last_loaded = loaded;
}

static bool falls_short(double done, double due)
{
    return done < clearly_part * due;
}

static double instructions_in(const warpsim *sim)
{
    double us = 0;
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++)
        us += warpsim_kernel_at(sim, i)->predicted.busy_us[LIMITER_ISSUE];
    return us * CARD.clock_khz / 1000 * CARD.multiprocessors * CARD.schedulers;
}

work_comparison compare_timed_work(const checked_work *seen, const timed_run *run)
{
    if (run->time.us == 0 || run->time.is_lower_bound) return SAME_WORK;
    const warpsim *sim = driver_simulator(run->process);
    double flops = 0;
    bool has_new_kernel = false;
    for (size_t i = 0; i < warpsim_kernel_count(sim); i++) {
        flops += warpsim_kernel_at(sim, i)->predicted.flops;
        has_new_kernel |= !words_have(&seen->kernels, warpsim_kernel_at(sim, i)->name);
    }
    // A product may well choose its tiles, and so its kernel and its loads, by the size.
    if (run->call.multiply_adds)
        return falls_short(flops, 2.0 * (double)run->call.multiply_adds) ? TOO_LITTLE_WORK
                                                                         : SAME_WORK;

    const sample_report report = warpsim_sample_report(sim);
    const double to_load = (double)bytes_to_load(&run->call);
    const bool is_measured = !report.launches_left_out;
    if (is_measured && falls_short(report.loaded_bytes, to_load)) return TOO_LITTLE_WORK;
    const bool loads_less =
        is_measured && falls_short(report.loaded_bytes, seen->loads_per_byte * to_load);
    const bool is_other = has_new_kernel || loads_less;
    return is_other && instructions_in(sim) < many_instructions ? OTHER_WORK : SAME_WORK;
}
