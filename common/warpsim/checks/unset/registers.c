/**
 * @file registers.c
 * @brief Unset values in registers. The machine's tags say which lanes have any; the rest is here.
 */
#include "warpsim/checks/unset/taint.h"

taint taint_of(const unset_checker *c, const warp *w, slot s, unsigned lane)
{
    if (!(*warp_tags(w, s) & lane_bit(lane))) return (taint){0};
    const unset_note *note = w->local.notes[c->note];
    const row_taints *row = note && note->rows ? note->rows[slot_row(s)] : NULL;
    if (row && row->known & lane_bit(lane)) return row->lanes[lane];
    return (taint){.bits = bits_of_size(slot_is_wide(s) ? 8 : 4)};
}

void taint_put(unset_checker *c, warp *w, slot s, unsigned lane, taint t)
{
    t.bits &= bits_of_size(slot_is_wide(s) ? 8 : 4);
    *warp_tags(w, s) &= ~lane_bit(lane);
    if (!t.bits) return;
    add_tags(w, s, lane_bit(lane));
    unset_note *note = unset_note_of(c, &w->local);
    if (!note->rows) {
        note->row_count = w->launch->code->rows;
        note->rows = NEW_ARRAY(row_taints *, note->row_count);
    }
    row_taints **row = &note->rows[slot_row(s)];
    if (!*row) *row = NEW(row_taints);
    (*row)->known |= lane_bit(lane);
    (*row)->lanes[lane] = t;
}

void unset_computing(void *self, warp *w, const instruction *step, lane_mask lanes)
{
    if (step->form.role == ROLE_MATRIX_MOVE) {
        unset_transposing(self, w, step);
        return;
    }
    lane_mask tagged = 0;
    for (unsigned i = 0; i < step->in_count; i++) tagged |= *warp_tags(w, step->in[i]) & lanes;
    for (unsigned i = 0; i < step->out_count; i++)
        *warp_tags(w, step->out[i]) &= ~(lanes & ~tagged);
    uint64_t values[step->in_count + PADDED_OPERANDS];
    taint in[step->in_count + PADDED_OPERANDS], out[step->out_count + PADDED_OPERANDS];
    memset(values, 0, sizeof values);
    FOR_EACH_LANE (lane, tagged) {
        for (unsigned i = 0; i < step->in_count; i++) {
            values[i] = read_lane(w, step->in[i], lane);
            in[i] = taint_of(self, w, step->in[i], lane);
        }
        propagate(step, values, in, out);
        for (unsigned i = 0; i < step->out_count; i++)
            taint_put(self, w, step->out[i], lane, out[i]);
    }
}

void unset_using(void *self, warp *w, const instruction *step, slot s, lane_mask lanes,
                 value_use use)
{
    static const char *const consequences[] = {[USE_BRANCH] = "decides a branch",
                                               [USE_ADDRESS] = "decides an address",
                                               [USE_OPERAND] = "is passed to a function"};
    FOR_EACH_LANE (lane, lanes)
        report_unset(self, w, lane, site_on_path(&w->running, step),
                     taint_of(self, w, s, lane).from, consequences[use]);
}

/// What each lane brings to a meeting. Returns whether any of it is unset.
static bool gather_taints(const unset_checker *c, const meeting *m, taint *brought)
{
    lane_mask tagged = 0;
    for (unsigned i = 0; i < m->part_count; i++)
        tagged |= *warp_tags(m->warp, m->parts[i].step->in[0]) & m->parts[i].lanes;
    if (!tagged && !m->read_absent) return false;
    memset(brought, 0, WARP_SIZE * sizeof *brought);
    for (unsigned i = 0; i < m->part_count; i++)
        FOR_EACH_LANE (lane, m->parts[i].lanes & tagged)
            brought[lane] = taint_of(c, m->warp, m->parts[i].step->in[0], lane);
    return true;
}

static taint taint_of_vote(const meeting *m, const taint *brought)
{
    const bool is_ballot = m->parts[0].step->form.mode == MODE_BALLOT;
    taint result = {0};
    FOR_EACH_LANE (lane, m->lanes) {
        if (!brought[lane].bits) continue;
        result.bits |= is_ballot ? lane_bit(lane) : UINT32_MAX;
        result.from = brought[lane].from;
        result.from.is_computed = true;
    }
    return result;
}

void unset_meeting(void *self, const meeting *m)
{
    taint brought[WARP_SIZE];
    const bool any = gather_taints(self, m, brought);
    for (unsigned i = 0; i < m->part_count; i++) {
        const instruction *step = m->parts[i].step;
        for (unsigned j = 0; j < step->out_count; j++)
            *warp_tags(m->warp, step->out[j]) &= ~m->parts[i].lanes;
        if (!any || !step->out_count) continue;
        const bool shuffles = step->form.role == ROLE_SHUFFLE;
        const taint shared = shuffles ? (taint){0} : taint_of_vote(m, brought);
        const unsigned source = m->read_absent ? source_number(self, m->parts[i].where, NULL) : 0;
        FOR_EACH_LANE (lane, m->parts[i].lanes) {
            taint t = shuffles ? brought[m->source[lane]] : shared;
            // Counted as computed: even a plain store of it to global memory is a use.
            if (m->read_absent & lane_bit(lane))
                t = (taint){UINT32_MAX,
                            {source, true, thread_number(m->warp, lane), m->source[lane]}};
            taint_put(self, m->warp, step->out[0], lane, t);
        }
    }
}
