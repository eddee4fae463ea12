#include "warpsim/checks/counters.h"

#include "warpsim/isa/fragment.h"

INLINE access_cost count_global(warpsim_counts *c, const memory_access *a)
{
    const unsigned lanes = lane_count(a->lanes), bytes = lanes * a->size;
    if (a->kind == ACCESS_ATOMIC) {
        c->global_atomics += lanes;
        return (access_cost){0, 0};
    }
    const unsigned spanned = (a->hull.end - 1) / SECTOR_BYTES - a->hull.start / SECTOR_BYTES + 1;
    const unsigned sectors = a->is_dense || spanned <= 2 ? spanned : count_sectors(a);
    const bool loads = a->kind == ACCESS_LOAD;
    *(loads ? &c->global_load_requests : &c->global_store_requests) += !a->is_sequel;
    *(loads ? &c->global_load_sectors : &c->global_store_sectors) += sectors;
    *(loads ? &c->global_load_bytes : &c->global_store_bytes) += bytes;
    if (loads && form_copies(&a->step->form)) c->async_load_bytes += bytes;
    return (access_cost){sectors, MIN(sectors, ROUND_UP(bytes, SECTOR_BYTES) / SECTOR_BYTES)};
}

INLINE access_cost count_shared(warpsim_counts *c, const memory_access *a)
{
    const unsigned lanes = lane_count(a->lanes);
    if (a->kind == ACCESS_ATOMIC) {
        c->shared_atomics += lanes;
        return (access_cost){0, 0};
    }
    // `wgmma` has a way of its own to the banks, which a card's counters leave out.
    if (!a->is_plain && a->step->form.role == ROLE_MATRIX_PRODUCT) return (access_cost){0, 0};
    unsigned fewest = 1;
    const bool is_one_row =
        a->size <= BANK_BYTES &&
        (a->is_dense || (a->hull.end - 1) / BANK_BYTES - a->hull.start / BANK_BYTES < BANKS);
    const unsigned wavefronts = is_one_row ? 1 : count_wavefronts(a, &fewest);
    const bool loads = a->kind == ACCESS_LOAD;
    *(loads ? &c->shared_load_requests : &c->shared_store_requests) += !a->is_sequel;
    *(loads ? &c->shared_load_wavefronts : &c->shared_store_wavefronts) += wavefronts;
    c->shared_excess_wavefronts += wavefronts - fewest;
    c->shared_active_lanes += lanes;
    if (!a->is_dense)
        c->shared_skipped_lanes +=
            WARP_SIZE - __builtin_clz(a->lanes) - first_lane(a->lanes) - lanes;
    return (access_cost){wavefronts, fewest};
}

INLINE access_cost count_request(warpsim_counts *c, const memory_access *a)
{
    if (a->region->kind == REGION_SHARED) return count_shared(c, a);
    return region_is_global(a->region) ? count_global(c, a) : (access_cost){0, 0};
}

VECTORISED access_cost count_access(warpsim_counts *c, const memory_access *a)
{
    return count_request(c, a);
}

VECTORISED static void accessing(void *self, const memory_access *a)
{
    warpsim_counts *counts = ((counter *)self)->counts;
    // For the commonest access, the compiler then makes a copy that calls nothing.
    if (a->is_dense && a->is_plain && a->size == BANK_BYTES)
        count_request(counts, a);
    else
        count_access(counts, a);
}

static void launch_ended(void *self, const launch *l)
{
    warpsim_counts *c = ((counter *)self)->counts;
    c->launches++;
    c->blocks += l->blocks_started;
    c->threads += l->blocks_started * l->block_threads;
    c->warp_instructions += l->instructions;
}

static void diverged(void *self, const warp *w, const instruction *branch)
{
    (void)w, (void)branch;
    ((counter *)self)->counts->divergent_branches++;
}

static void barrier_opening(void *self, block *b)
{
    (void)b;
    ((counter *)self)->counts->barriers++;
}

static void copies_advancing(void *self, const copy_event *event)
{
    ((counter *)self)->counts->barriers += event->stage == GATE_OPENED;
}

static void lanes_meeting(void *self, const meeting *m)
{
    ((counter *)self)->counts->shuffles += m->parts[0].step->form.role == ROLE_SHUFFLE;
}

static void multiplying(void *self, const matrix_product *p)
{
    ((counter *)self)->counts->tensor_multiply_adds += isa_multiply_adds(&p->step->form);
}

void counters_attach(counter *c, machine *m)
{
    machine_attach(m, (observer){.self = c,
                                 .accessing = accessing,
                                 .launch_ended = launch_ended,
                                 .diverged = diverged,
                                 .barrier_opening = barrier_opening,
                                 .copies_advancing = copies_advancing,
                                 .multiplying = multiplying,
                                 .lanes_meeting = lanes_meeting});
}
