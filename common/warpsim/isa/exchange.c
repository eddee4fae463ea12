/**
 * @file exchange.c
 * @brief What lanes get from a shuffle, a vote, a match or a reduction, once they have met.
 */
#include "warpsim/isa/values.h"
#include "warpsim/machine/execute.h"

/// Collects one 32-bit input from every lane, whichever instruction it is waiting at.
INLINE void gather(const meeting *m, unsigned input, uint32_t *values)
{
    memcpy(values, warp_slot(m->warp, m->parts[0].step->in[input]), ROW_BYTES);
    for (unsigned i = 1; i < m->part_count; i++)
        blend_narrow(values, warp_slot(m->warp, m->parts[i].step->in[input]), m->parts[i].lanes);
}

/// `bounds` packs the last lane of a segment in bits 0-4, and the mask that picks the segment in
/// bits 8-12. A lane whose source is past its segment keeps its own value.
VECTORISED static void shuffle(meeting *m)
{
    const ptx_mode mode = m->parts[0].step->form.mode;
    _Alignas(64) uint32_t values[WARP_SIZE], amounts[WARP_SIZE], bounds[WARP_SIZE];
    gather(m, 0, values);
    gather(m, 1, amounts);
    gather(m, 2, bounds);
    const int32_t up = -(mode == MODE_UP), down = -(mode == MODE_DOWN),
                  across = -(mode == MODE_BFLY), direct = ~(up | down | across);
    const lane_mask present = m->lanes;
    lane_mask absent = 0;
    for (int32_t lane = 0; lane < WARP_SIZE; lane++) {
        const int32_t amount = amounts[lane] & 31, segment = bounds[lane] >> 8 & 31;
        const int32_t edge = (lane & segment) | (bounds[lane] & 31 & ~segment);
        const int32_t source = (up & (lane - amount)) | (down & (lane + amount)) |
                               (across & (lane ^ amount)) |
                               (direct & ((lane & segment) | (amount & ~segment)));
        const int32_t inside = (up & -(source >= edge)) | (~up & -(source <= edge));
        m->results[1][lane] = inside;
        m->source[lane] = (inside & source) | (~inside & lane);
    }
    for (int lane = 0; lane < WARP_SIZE; lane++) m->results[0][lane] = values[m->source[lane]];
    for (int lane = 0; present != ALL_LANES && lane < WARP_SIZE; lane++)
        absent |= (~present >> m->source[lane] & 1) << lane;
    m->read_absent = absent & present;
}

VECTORISED static void vote(meeting *m)
{
    const ptx_mode mode = m->parts[0].step->form.mode;
    lane_mask ayes = 0;
    for (unsigned i = 0; i < m->part_count; i++) {
        const instruction *step = m->parts[i].step;
        const lane_mask holds = lanes_where(warp_slot(m->warp, step->in[0]));
        ayes |= m->parts[i].lanes & (step->form.flags & FLAG_NEGATED ? ~holds : holds);
    }
    const bool all = ayes == m->lanes, any = ayes != 0;
    const bool passes = mode == MODE_ALL ? all : mode == MODE_ANY ? any : all || !any;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        m->results[0][lane] = mode == MODE_BALLOT ? ayes : -(uint32_t)passes;
}

VECTORISED static void match(meeting *m)
{
    const ptx_form *form = &m->parts[0].step->form;
    uint64_t keys[WARP_SIZE] = {0};
    for (unsigned i = 0; i < m->part_count; i++)
        FOR_EACH_LANE (lane, m->parts[i].lanes)
            keys[lane] = extend(read_lane(m->warp, m->parts[i].step->in[0], lane), form->type);
    for (lane_mask left = m->lanes, same; left; left &= ~same) {
        const uint64_t key = keys[first_lane(left)];
        same = m->lanes & LANES_WHERE(other, keys[other] == key);
        const uint32_t are_all = -(uint32_t)(same == m->lanes);
        FOR_EACH_LANE (lane, same) {
            m->results[1][lane] = are_all;
            m->results[0][lane] = form->mode == MODE_ALL ? same & are_all : same;
        }
    }
}

static void reduce(meeting *m)
{
    const ptx_form *form = &m->parts[0].step->form;
    uint32_t values[WARP_SIZE];
    gather(m, 0, values);
    uint32_t total = values[first_lane(m->lanes)];
    FOR_EACH_LANE (lane, m->lanes & (m->lanes - 1))
        total = atomic_result(form, false, total, values[lane], 0);
    FOR_EACH_LANE (lane, m->lanes) m->results[0][lane] = total;
}

static void elect(meeting *m)
{
    const unsigned leader = first_lane(m->lanes);
    FOR_EACH_LANE (lane, m->lanes) {
        m->results[0][lane] = leader;
        m->results[1][lane] = predicate(lane == leader);
    }
}

static void only_meet(meeting *m)
{
    (void)m;
}

// clang-format off
// The forms without `.sync` and a mask are from before Volta.
const isa_row isa_exchanges[] = {
    {"shfl sync up|down|bfly|idx b32", "T |pred = T T T u32", TIME_EXCHANGE, ROLE_SHUFFLE, .meeting = shuffle},
    {"vote sync all|any|uni pred", "T = !pred u32", TIME_INTEGER, ROLE_VOTE, .meeting = vote},
    {"vote sync ballot b32", "T = !pred u32", TIME_INTEGER, ROLE_VOTE, .meeting = vote},
    {"match any sync b32|b64", "u32 = T u32", TIME_SEQUENCE, ROLE_VOTE, .meeting = match},
    {"match all sync b32|b64", "u32 |pred = T u32", TIME_EXCHANGE, ROLE_VOTE, .meeting = match},
    {"redux sync add|min|max u32|s32", "T = T u32", TIME_EXCHANGE, ROLE_VOTE, .meeting = reduce},
    {"redux sync $logic b32", "T = T u32", TIME_EXCHANGE, ROLE_VOTE, .meeting = reduce},
    {"elect sync", "u32 |pred = u32", TIME_INTEGER, ROLE_VOTE, .meeting = elect},
    {"bar warp sync", "u32", TIME_CONTROL, ROLE_SYNCWARP, .meeting = only_meet},
    {0},
};
// clang-format on
