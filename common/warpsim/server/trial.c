/**
 * @file trial.c
 * @brief The part of warpsim.h that is for a grader.
 */
#include "support/text.h"
#include "warpsim/server/simulator.h"

void warpsim_begin_trial(warpsim *sim, uint64_t budget)
{
    const bool counts_usage = !sim->options.is_unchecked;
    if (!sim->in_trial && counts_usage) usage_attach(&sim->usage, &sim->machine);
    sim->machine.guide = NULL;
    sim->in_trial = true;
    sim->faults.budget = sim->trial_budget_left = budget;
    sim->failure = STATUS_OK;
    forget_queue(sim);
    wait_for_device(sim, EVERY_DEVICE);
    sim->machine.output.count = 0;
    log_clear(&sim->log);
    profiler_clear(sim->profile);
    sim->announced = sim->held_bytes = 0;
    free(sim->crash_place);
    sim->crash_place = NULL;
    forget_launched(sim);
    forecast_start_stopwatch(&sim->forecast);
    LIST_EACH (r, &sim->machine.memory.regions) (*r)->is_excused = true;
    sim->widest_launch = 0;
    if (counts_usage) usage_reset(&sim->usage, &sim->machine.memory);
}

void warpsim_watch_small_steps(warpsim *sim)
{
    if (!sim->races) sim->races = race_attach_to_small_steps(&sim->log, &sim->machine);
}

void warpsim_sample(warpsim *sim, const sample_plan *plan)
{
    sampler_begin(sim->sampler, plan);
}

sample_report warpsim_sample_report(const warpsim *sim)
{
    return sim->machine.guide ? sampler_report(sim->sampler) : (sample_report){0};
}

void warpsim_skip_launches(warpsim *sim, uint64_t least_threads)
{
    sim->skipped_threads = least_threads;
}

void warpsim_run_backwards(warpsim *sim)
{
    sim->machine.runs_backwards = true;
}

void warpsim_hide_from_host(warpsim *sim, uint64_t size)
{
    sim->machine.memory.hidden_size = size;
}

uint64_t warpsim_widest_launch(const warpsim *sim)
{
    return sim->widest_launch;
}

uint64_t warpsim_allocate(warpsim *sim, const char *name, size_t size)
{
    region *r = region_allocate(&sim->machine, REGION_DEVICE, size, NULL);
    if (!r) return 0;
    r->is_lent = true;
    r->name = text_copy(name);
    return r->base;
}

void warpsim_release(warpsim *sim, uint64_t address)
{
    region *r = region_at(sim, address);
    if (r) region_free(&sim->machine, r, NULL);
}

static region *region_holding(const warpsim *sim, uint64_t address, size_t size)
{
    region *r = region_near(&sim->machine.memory, address);
    return r && r->bytes && region_holds(r, address, size) ? r : NULL;
}

void warpsim_set_contents(warpsim *sim, uint64_t address, array_contents rule)
{
    region *r = region_at(sim, address);
    if (r) lazy_set(&sim->lazy, r, 0, r->size, rule);
}

uint8_t *bytes_at(warpsim *sim, region *r, uint64_t offset, uint64_t size, bool to_write)
{
    if (sim->options.is_unchecked) lazy_make(&sim->lazy, r, offset, size, to_write);
    return r->bytes + offset;
}

bool warpsim_write(warpsim *sim, uint64_t address, const void *bytes, size_t size)
{
    region *r = region_holding(sim, address, size);
    if (!r || !size) return r;
    memcpy(bytes_at(sim, r, address - r->base, size, true), bytes, size);
    if (sim->unset) unset_mark_set(sim->unset, r, address - r->base, size);
    return true;
}

bool warpsim_read(warpsim *sim, uint64_t address, void *bytes, size_t size)
{
    region *r = region_holding(sim, address, size);
    if (r && size) memcpy(bytes, bytes_at(sim, r, address - r->base, size, false), size);
    return r;
}

warpsim_footprint warpsim_footprint_of(const warpsim *sim, uint64_t address, size_t size)
{
    warpsim_footprint footprint = {0};
    const region *r = region_holding(sim, address, size);
    if (!r || !sim->in_trial || sim->options.is_unchecked) return footprint;
    usage_add_footprint(&sim->usage, r, address - r->base, size, &footprint);
    return footprint;
}

warpsim_usage warpsim_usage_so_far(const warpsim *sim)
{
    warpsim_usage usage = sim->usage.totals;
    LIST_EACH (r, &sim->machine.memory.regions)
        if (sim->in_trial && !sim->options.is_unchecked && region_is_programs(*r))
            usage_add_footprint(&sim->usage, *r, 0, (*r)->size, &usage.footprint);
    usage.work_left_in_side_stream = streams_have_stray_work(&sim->streams);
    return usage;
}
