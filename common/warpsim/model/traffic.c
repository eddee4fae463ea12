#include "warpsim/model/traffic.h"

#include <math.h>

#include "warpsim/model/speeds.h"

/// DRAM moves pieces of 64 bytes, and pieces in one chunk of 256 cost less than those far apart.
enum { PIECE_BYTES = 64, CHUNK_BYTES = 256, COMMON_READERS = 6, READS = 0, WRITES = 1 };

/// The traced blocks may not reach the very ends of what the launch uses.
#define SPAN_MARGIN 1.2

typedef struct {
    double sectors, pieces, chunks;
} amount;

typedef struct {
    amount new_data[2];      /**< What no block nearby has used before: READS and WRITES. */
    double first_sectors[2]; /**< What each block uses, whatever the others do. */
    double scattered_sectors, early_sectors, written_bytes;
} array_use;

typedef struct {
    numbering numbers;
    LIST(uint8_t) sectors; /**< Two for each chunk, READS and WRITES, with a bit for each sector. */
} seen_chunks;

static unsigned pieces_in(unsigned sectors)
{
    return lane_count((sectors | sectors >> 1) & 0x55);
}

static void note_line(seen_chunks *seen, const block_line *line, double blocks, array_use *use)
{
    const size_t chunk = number_of(&seen->numbers, (uint64_t)line->array << 32 | line->number / 2);
    while (seen->sectors.count < 2 * (chunk + 1)) LIST_PUSH(&seen->sectors, 0);
    for (unsigned way = READS; way <= WRITES; way++) {
        const unsigned before = seen->sectors.items[2 * chunk + way];
        const unsigned after = before | (way == READS ? line->read : line->written)
                                            << line->number % 2 * SECTORS_IN_LINE;
        if (after == before) continue;
        const double weight = blocks * (way == READS ? line->read_weight : line->written_weight);
        seen->sectors.items[2 * chunk + way] = after;
        use->new_data[way].sectors += weight * (lane_count(after) - lane_count(before));
        use->new_data[way].pieces += weight * (pieces_in(after) - pieces_in(before));
        use->new_data[way].chunks += weight * (after && !before);
    }
}

/// The first block of a run finds data new that its left neighbour would have fetched. So it counts
/// only for itself, and the others of the run stand for the blocks that were not followed.
static double weight_of_new_data(const launch_work *work, const block_work *b)
{
    const block_work *first = b, *last = b, *blocks = work->blocks.items;
    while (first > blocks && first[-1].trace->number + 1 == first->trace->number) first--;
    while (last < &LIST_LAST(&work->blocks) && last[1].trace->number == last->trace->number + 1)
        last++;
    if (first == last) return b->stands_for;
    return b == first ? 1 : b->stands_for + (first->stands_for - 1) / (double)(last - first);
}

static void measure_uses(const launch_work *work, array_use *uses)
{
    seen_chunks seen = {0};
    LIST_EACH (b, &work->blocks) {
        const double new_weight = weight_of_new_data(work, b);
        for (size_t i = 0; i < work->trace->arrays.count; i++)
            uses[i].written_bytes += b->stands_for * b->written_bytes[i];
        LIST_EACH (line, &b->lines) {
            if (line->array == LOCAL_ARRAY) continue;
            array_use *use = &uses[line->array];
            const double read = b->stands_for * line->read_weight * lane_count(line->read);
            const double written = b->stands_for * line->written_weight * lane_count(line->written);
            const double before = use->new_data[READS].sectors;
            note_line(&seen, line, new_weight, use);
            use->early_sectors += line->is_early ? use->new_data[READS].sectors - before : 0;
            use->first_sectors[READS] += read;
            use->first_sectors[WRITES] += written;
            use->scattered_sectors += line->is_scattered ? MAX(read, written) : 0;
        }
    }
    free(seen.numbers.cells);
    LIST_FREE(&seen.sectors);
}

/// An array has only so many different places, however many blocks come to it.
static amount within(amount a, const trace_array *array)
{
    const double span = MIN((double)array->size, SPAN_MARGIN * (array->high - array->low));
    return (amount){MIN(a.sectors, span / SECTOR_BYTES + 1), MIN(a.pieces, span / PIECE_BYTES + 1),
                    MIN(a.chunks, span / CHUNK_BYTES + 1)};
}

static l2_stay stay_of(const array_use *use, const trace_array *array)
{
    const double pieces = MAX(within(use->new_data[READS], array).pieces,
                              within(use->new_data[WRITES], array).pieces);
    return (l2_stay){array->base + array->low, array->base + array->high, pieces * PIECE_BYTES, 0};
}

/// What DRAM does to move each place once. Like the next two, this is in bytes at its best rate.
static double cost_of_first_visits(const array_use *use, unsigned way, const trace_array *array)
{
    const amount once = within(use->new_data[way], array);
    return SPEEDS.dram_piece * once.pieces + SPEEDS.dram_chunk * once.chunks;
}

/// Blocks that go through an array in order meet their common data soon, while it is in L2. Those
/// that go at random find it there only as often as it fits in @p room.
static double cost_of_later_visits(const array_use *use, unsigned way, const trace_array *array,
                                   double all_bytes, double room)
{
    const amount all = use->new_data[way], once = within(all, array);
    const double first = MAX(use->first_sectors[READS], use->first_sectors[WRITES]);
    const double random = first > 0 ? MIN(use->scattered_sectors / first, 1) : 0;
    const double own_bytes = PIECE_BYTES * once.pieces;
    const double between_visits =
        own_bytes + (all_bytes - own_bytes) * once.pieces / MAX(all.pieces, 1);
    const double lost = random * MAX(0, 1 - room / MAX(between_visits, 1));
    const double every_visit = (SPEEDS.dram_piece + SPEEDS.dram_chunk) * all.pieces;
    return lost * MAX(every_visit - cost_of_first_visits(use, way, array), 0);
}

/// To write part of a sector, L2 must first read the rest. Other blocks may fill the gaps, but that
/// helps only if they come while the sector is still in L2.
static double cost_of_writes(const array_use *use, const trace_array *array, double hits,
                             double all_bytes)
{
    const double first = (1 - hits) * cost_of_first_visits(use, WRITES, array);
    const double later =
        cost_of_later_visits(use, WRITES, array, all_bytes, SPEEDS.l2_gathers_bytes);
    const double filled_sectors = use->written_bytes / (0.9 * SECTOR_BYTES);
    if (use->first_sectors[READS] > 0 || filled_sectors >= use->first_sectors[WRITES])
        return first + later;
    const bool gaps_stay = filled_sectors < within(use->new_data[WRITES], array).sectors;
    return first * (gaps_stay ? 2 : 1) + later * SPEEDS.dram_scattered_part;
}

static bool in_order(const array_use *use)
{
    return 2 * use->scattered_sectors < use->first_sectors[READS];
}

/// The blocks that one multiprocessor runs may have an array in common, such as a small table.
static double chance_in_l1(const launch_work *work, const array_use *use, l2_stay stay,
                           double l1_bytes)
{
    const double blocks = (double)work->trace->block_count;
    const double others = MAX(blocks / CARD.multiprocessors - 1, 0);
    if (stay.bytes == 0 || use->first_sectors[WRITES] > 0) return 0;
    const double visits = others * use->first_sectors[READS] / blocks * SECTOR_BYTES / stay.bytes;
    return MIN(l1_bytes / stay.bytes, 1) * visits / (visits + 1.5);
}

/// How often a warp runs its last store. A block that strides over tiles does so once for each.
static double turns_of(const block_work *b)
{
    const op *last = NULL;
    double turns = 0;
    LIST_EACH (o, &b->warps[0]) last = o->kind == OP_STORE ? o : last;
    LIST_EACH (o, &b->warps[0]) turns += last && o->pc == last->pc ? o->weight : 0;
    return MAX(turns, 1);
}

static double first_place_read(const block_work *b, size_t array)
{
    LIST_EACH (line, &b->lines)
        if (line->array == array && line->read) return (double)line->number * LINE_BYTES;
    return -1;
}

/// Whether each block starts about as far along the array as it is along the grid.
static bool advances_through(const launch_work *work, size_t array)
{
    const trace_array *used = &work->trace->arrays.items[array];
    const double span = used->high - used->low;
    LIST_EACH (b, &work->blocks) {
        const double along = (double)b->trace->number / (double)work->trace->block_count;
        const double place = first_place_read(b, array);
        if (place >= 0 && fabs(place - used->low - along * span) > span / 4) return false;
    }
    return true;
}

/// If every wave goes over all of an array, only the first finds it untouched. If the grid advances
/// through it, as from one head of attention to the next, each wave can come to a new part.
static double share_new_to_a_wave(const launch_work *work, size_t array, const array_use *use,
                                  bool is_common, double turns)
{
    // A capped grid goes over its data as a full one would, with a turn in place of each wave.
    if (!is_common || turns > 1 || !advances_through(work, array)) return 1 / (work->waves * turns);
    const trace_array *used = &work->trace->arrays.items[array];
    const double each = use->first_sectors[READS] * SECTOR_BYTES / (double)work->trace->block_count;
    return MIN(MAX((used->high - used->low) / each, 1) / work->waves, 1);
}

/// Blocks that want the same data at the same time all wait for it, though it is fetched once.
static double chance_of_waiting(const array_use *use, double read_cost, double hits,
                                double untouched)
{
    if (use->first_sectors[READS] == 0) return 0;
    const double fetched = MIN(read_cost / SECTOR_BYTES / MAX(use->new_data[READS].sectors, 1), 1);
    const double near_sharers =
        MIN(use->first_sectors[READS] / MAX(use->new_data[READS].sectors, 1), 8);
    const double share =
        fetched * use->new_data[READS].sectors * near_sharers / use->first_sectors[READS];
    // What the blocks fetch as they start is in L2 by the time that they all go through it.
    const double still_out = 1 - MIN(use->early_sectors / MAX(use->new_data[READS].sectors, 1), 1);
    return MIN(MAX(share, (1 - hits) * still_out * untouched), 1);
}

static double cycles_for_a_byte(double read_bytes, double written_bytes, double *mixing)
{
    const double all = read_bytes + written_bytes;
    *mixing = all > 0 ? 4 * read_bytes * written_bytes / (all * all) : 0;
    return (1 + SPEEDS.mixed_slowdown * *mixing) / SPEEDS.dram_bytes;
}

/// Turns each array's bytes into cycles for a sector.
static void spread_costs(launch_traffic *t, const array_use *uses, size_t count, l2_cache *cache)
{
    double read = 0, written = 0;
    for (size_t i = 0; i < count; i++)
        read += t->arrays[i].read_cycles, written += t->arrays[i].write_cycles;
    const double sent = l2_end_work(cache, read, written);
    const double cycles = cycles_for_a_byte(read, sent, &t->mixing);
    t->dram_bytes = read + sent;
    t->dram_cycles = t->dram_bytes * cycles;
    // What earlier work wrote is pushed out by this launch's reads.
    const double from_before = MAX(sent - written, 0);
    for (size_t i = 0; i < count; i++) {
        array_traffic *a = &t->arrays[i];
        if (a->read_cycles > 0)
            a->read_cycles *= cycles * (1 + from_before / read) /
                              (MAX(uses[i].first_sectors[READS], 1) * (1 - a->in_l1));
        if (a->write_cycles > 0)
            a->write_cycles *= cycles * MIN(sent / written, 1) / uses[i].first_sectors[WRITES];
    }
}

launch_traffic traffic_of(const launch_work *work, l2_cache *cache, double l1_bytes)
{
    const launch_trace *trace = work->trace;
    array_use uses[MAX_TRACED_ARRAYS] = {0};
    launch_traffic t = {0};
    const double turns = turns_of(work->blocks.items);
    measure_uses(work, uses);
    for (size_t i = 0; i < trace->arrays.count; i++)
        t.array_bytes += stay_of(&uses[i], &trace->arrays.items[i]).bytes;
    for (size_t i = 0; i < trace->arrays.count; i++) {
        const trace_array *array = &trace->arrays.items[i];
        const l2_stay stay = stay_of(&uses[i], array);
        const double hits = l2_hit_share(cache, stay, t.array_bytes);
        const double read =
            (1 - hits) * cost_of_first_visits(&uses[i], READS, array) +
            cost_of_later_visits(&uses[i], READS, array, t.array_bytes, SPEEDS.l2_keeps_bytes);
        const bool is_common =
            uses[i].first_sectors[READS] * SECTOR_BYTES > COMMON_READERS * stay.bytes &&
            in_order(&uses[i]);
        const double untouched = share_new_to_a_wave(work, i, &uses[i], is_common, turns);
        t.arrays[i] = (array_traffic){chance_in_l1(work, &uses[i], stay, l1_bytes),
                                      chance_of_waiting(&uses[i], read, hits, untouched), is_common,
                                      read, cost_of_writes(&uses[i], array, hits, t.array_bytes)};
    }
    for (size_t i = 0; i < trace->arrays.count; i++)
        l2_keep(cache, stay_of(&uses[i], &trace->arrays.items[i]));
    spread_costs(&t, uses, trace->arrays.count, cache);
    return t;
}

double transfer_cycles(l2_cache *cache, uint64_t to, uint64_t from, uint64_t bytes)
{
    const double size = (double)bytes, all = from ? 2 * size : size;
    const l2_stay target = {to, to + bytes, size, 0}, source = {from, from + bytes, size, 0};
    const double read = from ? size * (1 - l2_hit_share(cache, source, all)) : 0;
    const double written = size * (1 - l2_hit_share(cache, target, all));
    if (from) l2_keep(cache, source);
    l2_keep(cache, target);
    const double sent = l2_end_work(cache, read, written);
    double mixing = 0;
    const double in_dram = (read + sent) * cycles_for_a_byte(read, sent, &mixing);
    return MAX(in_dram, size / SECTOR_BYTES / SPEEDS.l2_written_sectors);
}
