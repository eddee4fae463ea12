#include "warpsim/model/memory_path.h"

#include "warpsim/model/speeds.h"

/// A warp can leave stores and atomics behind it, until the queues are this many cycles long.
enum { LINK_BACKLOG = 128, L2_BACKLOG = 1500 };

/// Uses that are more episodes apart are taken to have no loop in common.
enum { FARTHEST_EPISODE = 32 };

/// A line beside another adds this much of a line to the spread of their latency: `in_flight`.
#define NEIGHBOUR_SHARE 0.15

/// A number from 0 to 1. The sequence is the same in every run.
static double draw(memory_path *m)
{
    uint64_t z = ++m->draws * 0x9e3779b97f4a7c15;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93;
    return (double)((z ^ z >> 32) >> 11) * 0x1p-53;
}

/// Latencies vary, and a warp waits for the slowest of its lines. That grows as 1 + 1/2 + 1/3 ...
static double slowest_of(memory_path *m, double lines)
{
    const double chance = draw(m);
    double spread = 3 * chance * chance;
    for (unsigned k = 1; k < MIN(lines, WARP_SIZE); k++) spread += MIN(lines - k, 1) / (k + 1);
    return spread;
}

/// The weight of the loops around both of two episodes, which is the least one between them.
static double common_weight(const block_work *b, unsigned first, unsigned last)
{
    const float *weights = b->episode_weights.items;
    float least = weights[last];
    if (last - first > FARTHEST_EPISODE) return 1;
    for (unsigned at = first; at < last && least > 1; at++) least = MIN(least, weights[at]);
    return MAX(least, 1);
}

/// The lines that this multiprocessor has fetched since it last used this one. A trace leaves out
/// rounds of loops, and those count only if they lie between the two uses.
static double age_of(const memory_path *m, const block_work *b, const line_state *line, const op *o)
{
    const unsigned first = MIN(o->episode, line->episode), last = MAX(o->episode, line->episode);
    const float *weights = b->episode_weights.items;
    const bool are_between = last - first > 1 || weights[last] < weights[first];
    if (!are_between) return m->lines_fetched - line->used_at;
    return (m->lines_fetched_weighted - line->used_at_weighted) / common_weight(b, first, last);
}

static void mark_used(memory_path *m, line_state *line, const op *o, float weight)
{
    if (!line->in_l1) m->lines_fetched++, m->lines_fetched_weighted += weight;
    line->used_at = (float)m->lines_fetched;
    line->used_at_weighted = (float)m->lines_fetched_weighted;
    line->episode = o->episode;
}

/// What one request asks of L2 and DRAM.
typedef struct {
    unsigned lines, sectors, partial_lines, partial_sectors, common_sectors;
    uint32_t next_line; /**< The one after the last that came from DRAM. */
    double slow_lines, dram_cycles, pending;
    double slow_share; /**< How much of DRAM's latency the `slow_lines` have. */
} demand;

/// The other multiprocessors have been filling L2 as fast as this one.
static double chance_lost(const memory_path *m, double age)
{
    return 1 - l2_survival(age * LINE_BYTES * m->job->sharers);
}

static double fetching_cycles(unsigned sectors)
{
    return MAX(lane_count(sectors) * SECTOR_BYTES, SPEEDS.dram_piece + SPEEDS.dram_chunk) /
           SPEEDS.dram_bytes;
}

/// Data that many blocks want is late for all of a block's warps or for none. A draw for each line
/// would hold up nearly every barrier, so those lines get the mean wait.
static double wait_for_new_data(memory_path *m, const array_traffic *array)
{
    return array->is_common ? array->waits : draw(m) < array->waits;
}

static void read_from_l2(memory_path *m, const block_line *where, line_state *line,
                         unsigned sectors, double age, demand *d)
{
    const array_traffic *array = &m->job->traffic->arrays[where->array];
    const unsigned first = sectors & ~(line->read | line->written), again = sectors & ~first;
    const double lost = again ? chance_lost(m, age) : 0;
    d->dram_cycles += array->read_cycles * lane_count(first) + lost * fetching_cycles(again);
    // DRAM has already sent the other half of a piece, and sends neighbouring lines together.
    const unsigned in_known_pieces = line->read | (line->read & 5) << 1 | (line->read & 10) >> 1;
    if (first & in_known_pieces) d->pending = MAX(d->pending, line->arrives);
    const double share = first & ~in_known_pieces ? wait_for_new_data(m, array) : draw(m) < lost;
    if (share > 0) {
        d->slow_share = MAX(d->slow_share, share);
        d->slow_lines += d->slow_lines > 0 && where->number == d->next_line ? NEIGHBOUR_SHARE : 1;
        d->next_line = where->number + 1;
        if (!first) line->read = 0; // The rest of the line has left L2 as well.
    }
    line->read |= sectors;
}

static void look_up(memory_path *m, const block_work *b, const line_touch *t, line_state *line,
                    const op *o, demand *d)
{
    const block_line *where = &b->lines.items[t->line];
    const unsigned sectors = t->sectors;
    const double age = line->read | line->written ? age_of(m, b, line, o) : 0,
                 room = m->job->l1_bytes / LINE_BYTES;
    if (line->in_l1 && age > room && draw(m) > (1.5 - age / room / 2) * room / age) line->in_l1 = 0;
    mark_used(m, line, o, line->read ? o->weight : where->read_weight);
    unsigned missing = o->skips_l1 ? sectors : sectors & ~line->in_l1;
    if (missing != sectors) d->pending = MAX(d->pending, line->arrives);
    line->in_l1 |= sectors;
    const double left_by_others = m->job->traffic->arrays[where->array].in_l1;
    if (!o->skips_l1 && missing & ~line->read && draw(m) < left_by_others)
        line->read |= missing, missing = 0;
    if (!missing) return;
    d->lines++, d->sectors += lane_count(missing);
    if (m->job->traffic->arrays[where->array].is_common) d->common_sectors += lane_count(missing);
    read_from_l2(m, where, line, missing, age, d);
    line->arrives = -1, line->asked = missing, line->asking_warp = o->warp;
}

static double use_shared_unit(const memory_path *m, unit_queue *q, double now, double cycles,
                              const op *o)
{
    return cycles > 0 ? enqueue(q, now, cycles * m->job->sharers, o->weight) : now;
}

static double round_trip(memory_path *m, const demand *d)
{
    const double slowest = slowest_of(m, d->slow_lines > 0 ? d->slow_lines : d->lines);
    const double near = SPEEDS.l2_latency + SPEEDS.l2_spread * slowest;
    const double far = SPEEDS.dram_latency + m->job->dram_queueing + SPEEDS.dram_spread * slowest;
    return near + d->slow_share * (far - near);
}

static memory_times load(memory_path *m, const block_work *b, line_state *lines, const op *o,
                         double now)
{
    const line_touch *first = b->touches.items + o->first_touch, *end = first + o->touch_count;
    demand d = {.pending = now + SPEEDS.l1_latency};
    for (const line_touch *t = first; t < end; t++) look_up(m, b, t, &lines[t->line], o, &d);
    if (!d.lines) return (memory_times){d.pending, 0, now};

    const double sent = enqueue(&m->link_out, now, d.lines / SPEEDS.sectors_out, o->weight);
    double at = use_shared_unit(
        m, &m->l2_reads, sent,
        MAX((d.sectors - SPEEDS.common_saving * d.common_sectors) / SPEEDS.l2_sectors,
            d.lines / SPEEDS.l2_lines),
        o);
    const double from_dram = use_shared_unit(m, &m->dram, sent, d.dram_cycles, o);
    if (d.slow_share > 0.5) at = MAX(at, from_dram);
    at = MAX(at, enqueue(&m->link_in, sent, d.sectors / SPEEDS.sectors_in, o->weight));
    at = MAX(at, from_dram - L2_BACKLOG) + round_trip(m, &d);
    for (const line_touch *t = first; t < end; t++)
        if (lines[t->line].arrives < 0) lines[t->line].arrives = at;
    return (memory_times){MAX(at, d.pending), o->skips_l1 ? 0 : (double)d.sectors / SECTORS_IN_LINE,
                          sent - LINK_BACKLOG};
}

/// Stores and atomics always go on to L2.
static memory_times write(memory_path *m, const block_work *b, line_state *lines, const op *o,
                          double now)
{
    demand d = {0};
    for (const line_touch *t = b->touches.items + o->first_touch; d.lines < o->touch_count;
         t++, d.lines++) {
        const block_line *where = &b->lines.items[t->line];
        line_state *line = &lines[t->line];
        d.sectors += lane_count(t->sectors), d.partial_lines += !t->is_whole;
        d.partial_sectors += t->has_gaps ? lane_count(t->sectors) : 0;
        if (o->kind == OP_ATOMIC) read_from_l2(m, where, line, t->sectors, 0, &d);
        d.dram_cycles += m->job->traffic->arrays[where->array].write_cycles *
                         lane_count(t->sectors & ~line->written);
        // A sector that left L2 half written must be read, and written once more.
        if (t->sectors & line->written && o->kind == OP_STORE)
            d.dram_cycles +=
                2 * chance_lost(m, age_of(m, b, line, o)) * fetching_cycles(t->sectors);
        line->written |= t->sectors;
        if (o->kind == OP_ATOMIC) continue;
        mark_used(m, line, o, o->weight);
        if (where->array == LOCAL_ARRAY || line->in_l1 & t->sectors) line->in_l1 |= t->sectors;
    }
    const double packets = MAX(d.sectors, o->atomic_passes) + d.partial_lines;
    const double sent = enqueue(&m->link_out, now, packets / SPEEDS.sectors_out, o->weight);
    const double in_l2 =
        o->kind == OP_ATOMIC
            ? use_shared_unit(m, &m->atomics, sent, o->atomic_passes * m->job->atomic_pass_cycles,
                              o)
            : use_shared_unit(m, &m->l2_writes, sent,
                              (packets + SPEEDS.partial_write * d.partial_sectors) /
                                  SPEEDS.l2_written_sectors,
                              o);
    if (o->kind == OP_ATOMIC) {
        // The slices that work on atomics cannot serve loads and stores meanwhile.
        const double cycles = o->atomic_passes * SPEEDS.atomic_pass / SPEEDS.atomic_slices;
        use_shared_unit(m, &m->l2_reads, sent, cycles, o),
            use_shared_unit(m, &m->l2_writes, sent, cycles, o);
    }
    const double in_dram = use_shared_unit(m, &m->dram, sent, d.dram_cycles, o);
    const double room_at = MAX(sent - LINK_BACKLOG, MAX(in_l2, in_dram) - L2_BACKLOG);
    return (memory_times){o->kind == OP_ATOMIC ? in_l2 + round_trip(m, &d) : now, 0, room_at};
}

memory_times send_to_memory(memory_path *m, const block_work *b, line_state *lines, const op *o,
                            double now)
{
    if (o->kind != OP_LOAD) return write(m, b, lines, o, now);
    const memory_times times = load(m, b, lines, o, now);
    for (uint32_t i = 0; i < o->touch_count; i++) {
        line_state *line = &lines[b->touches.items[o->first_touch + i].line];
        line->read_until = MAX(line->read_until, times.done);
    }
    return times;
}

double clashing_passes(const block_work *b, const line_state *lines, const op *o, double now)
{
    double passes = 0;
    for (uint32_t i = 0; i < o->touch_count && o->kind == OP_STORE; i++) {
        const line_state *line = &lines[b->touches.items[o->first_touch + i].line];
        if (line->read_until > now) passes += SPEEDS.clash_passes;
        // Whether another warp's load is still out depends on timing that the model does not know.
        if (line->arrives > now && line->asking_warp == o->warp)
            passes += SPEEDS.clash_passes_per_sector * lane_count(line->asked);
    }
    return passes;
}

double memory_drained(const memory_path *m)
{
    const double in_l2 = MAX(m->l2_writes.free_at, m->atomics.free_at);
    return MAX(MAX(in_l2, m->dram.free_at), m->link_out.free_at);
}
