/**
 * @file visits.c
 * @brief Checks that a block whose shared memory another uses has started, and has not ended.
 */
#include "warpsim/checks/race/checker.h"

static bool has_heard_from(race_checker *c, unsigned thread, const block *host)
{
    const past_access start = {note_of(c, host)->order.started - TICK, host->number, .lanes = 0};
    return order_is_heard(&c->order, &c->block->order, thread, &start);
}

void visit_block(race_checker *c, const memory_access *a, record first_thread)
{
    const block *host = owner_of(a->region);
    race_note *note = note_of(c, host);
    const unsigned lane =
        a->step->form.role == ROLE_BULK_COPY ? a->warp->bulk_issuer : first_lane(a->lanes);
    const visit now = {first_thread + lane, a->warp->is_at_mbarrier};
    note->visited_at = c->order.now + TICK;
    if (!c->block->gates.cluster_met && !has_heard_from(c, now.access & RECORD_THREAD, host))
        report_visit(c, host, now, false);
    else if (host->has_ended)
        report_visit(c, host, now, true);
    if (!note->visits) note->visits = NEW_ARRAY(visit, visit_count(host->launch));
    const unsigned guest = a->warp->block->rank * host->launch->block_warps + a->warp->number;
    note->visits[2 * guest + now.is_to_mbarrier] = now;
}

static bool anyone_has_heard(race_checker *c, const block *b, record access)
{
    const block_order *order = &c->block->order;
    const past_access past = past_of(c, access);
    for (const warp *w = b->warps; w < b->warps + b->launch->block_warps; w++)
        for (lane_mask left = w->present; left;
             left &= ~order_lanes_alike(order, w->number, first_lane(left)))
            if (order_is_heard(&c->order, order, thread_number(w, first_lane(left)), &past))
                return true;
    return false;
}

void race_block_ended(void *self, block *b)
{
    race_checker *c = self;
    c->listing = NULL;
    const visit *visits = c->block->visits;
    for (size_t i = 0; visits && i < visit_count(b->launch); i++) {
        const record access = visits[i].access;
        if ((access & ~RECORD_ASYNC) > MAX(c->block->gates.cluster_met, c->block->order.started) &&
            !anyone_has_heard(c, b, access))
            report_visit(c, b, visits[i], true);
    }
}
