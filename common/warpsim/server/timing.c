/**
 * @file timing.c
 * @brief Tells the time model what the program asks for, and reads its predictions.
 */
#include "warpsim/server/simulator.h"

/// The runtime cuts arrays smaller than this from a piece that it keeps while any of them lives.
enum { POOLED_BYTES = 1 << 20 };

void warpsim_predict(warpsim *sim, bool on)
{
    forecast *f = &sim->forecast;
    if (on && !f->tracer) f->tracer = tracer_attach(&sim->machine);
    if (f->tracer) tracer_switch(f->tracer, on);
    f->is_on = on;
}

prediction warpsim_predicted(const warpsim *sim)
{
    const kernel_prediction *longest = NULL;
    LIST_EACH (kernel, &sim->launched)
        if (kernel->predicted.time.us > (longest ? longest->time.us : 0))
            longest = &kernel->predicted;
    return forecast_read_stopwatch(&sim->forecast, longest);
}

void forget_launched(warpsim *sim)
{
    LIST_EACH (kernel, &sim->launched) LIST_FREE(&kernel->predicted.lines);
    LIST_FREE(&sim->launched);
    LIST_EACH (kernel, &sim->kernels) kernel->counted_as = 0;
}

copy_place place_of(const region *r, uint64_t address)
{
    return (copy_place){address, !r                         ? IN_PAGEABLE
                                 : r->kind == REGION_PINNED ? IN_PINNED
                                                            : ON_DEVICE};
}

void time_allocation(warpsim *sim, const region *r, bool is_async, bool frees)
{
    bool has_neighbour = false;
    LIST_EACH (other, &sim->machine.memory.regions)
        has_neighbour |= *other != r && (*other)->bytes && (*other)->kind == r->kind &&
                         (*other)->size < POOLED_BYTES;
    const bool is_pooled = is_async || (has_neighbour && r->size < POOLED_BYTES);
    const memory_source unpooled = r->kind == REGION_MANAGED ? FROM_MANAGED_PAGES : FROM_DRIVER;
    forecast_allocation(&sim->forecast, r->size, is_pooled ? FROM_POOL : unpooled, frees);
}
