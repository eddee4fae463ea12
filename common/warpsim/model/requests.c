/**
 * @file requests.c
 * @brief What one warp's request asks of the banks, and which cache lines it touches.
 */
#include "warpsim/checks/counters.h"
#include "warpsim/model/speeds.h"
#include "warpsim/model/work.h"

enum {
    TAGS_IN_A_PASS = 4, /**< L1 looks up so many lines in a cycle. */
    EARLY_INSTRUCTIONS = 24,
    FEW_ADDRESSES_REPEATS =
        4,                  /**< If so many lanes meet, other warps are likely to meet them too. */
    SCATTERED_DESCENTS = 8, /**< Lanes that go back this often follow no pattern. */
};

typedef struct {
    const launch_work *work;
    block_work *block;
    const instruction *step;
    const recipe *recipe;
    op *op;
    memory_access access;
} pricing;

bool is_aggregated(const instruction *step, const recipe *r)
{
    const ptx_form *form = &step->form;
    const bool can_combine = form->mode != MODE_CAS && form->mode != MODE_EXCH &&
                             form->mode != MODE_INC && form->mode != MODE_DEC;
    return r->is_uniform && can_combine && type_is_integer(form->type) &&
           (type_size(form->type) == 4 || r->adds_one);
}

/// The most lanes that want one address. @p among picks the lanes.
static unsigned most_repeats(const memory_access *a, lane_mask among)
{
    unsigned most = 1;
    while (lane_count(among) > most && !a->is_dense) {
        lane_mask same = 0;
        FOR_EACH_LANE (lane, among)
            same |= a->offsets[lane] == a->offsets[first_lane(among)] ? lane_bit(lane) : 0;
        most = MAX(most, lane_count(same));
        among &= ~same;
    }
    return most;
}

static unsigned lanes_in_busiest_bank(const memory_access *a)
{
    uint8_t lanes[BANKS] = {0};
    unsigned most = 0;
    FOR_EACH_LANE (lane, a->lanes) {
        const unsigned here = ++lanes[a->offsets[lane] / BANK_BYTES % BANKS];
        most = MAX(most, here);
    }
    return most;
}

/// Shared memory can only add 32-bit integers. For the rest a warp swaps and retries, and in each
/// round one lane of all the warps that want an address wins.
static void price_retries(pricing *p)
{
    const double rounds = most_repeats(&p->access, p->access.lanes);
    const double rivals = p->work->trace->block_warps * (p->recipe->is_uniform             ? 1
                                                         : rounds >= FEW_ADDRESSES_REPEATS ? 0.5
                                                                                           : 0);
    const double each = MAX(SPEEDS.retry_passes, SPEEDS.retry_passes_per_rival * rivals) *
                        (p->access.size == 8 ? 1.5 : 1);
    const double conflicts = lanes_in_busiest_bank(&p->access) / rounds;
    p->op->passes += (float)(rounds * each * (1 + conflicts) / 2);
    p->op->cost.latency = (float)(rounds * SPEEDS.retry_latency);
    p->op->cost.issues = (float)(rounds * 5);
    p->op->holds_warp = true;
}

static void price_shared_atomic(pricing *p)
{
    const ptx_form *form = &p->step->form;
    const bool swaps = form->mode == MODE_CAS || form->mode == MODE_EXCH;
    unsigned fewest = 0;
    if (form_is(form, "mbarrier") || form_is(form, "cp") || is_aggregated(p->step, p->recipe))
        p->op->passes += 2;
    else if (!swaps && (type_is_float(form->type) || p->access.size == 8))
        price_retries(p);
    else if (p->recipe->adds_one) // The hardware counts the lanes that want each address.
        p->op->passes += (float)count_wavefronts(&p->access, &fewest) + 0.13F;
    else
        p->op->passes +=
            (float)lanes_in_busiest_bank(&p->access) * (form->mode == MODE_CAS ? 2 : 1) + 0.13F;
    p->block->totals.shared_atomic_passes += p->op->weight * p->op->passes;
}

static void price_shared(pricing *p)
{
    memory_access *a = &p->access;
    if (p->op->kind == OP_COMPUTE) p->op->kind = OP_SHARED;
    if (a->kind == ACCESS_ATOMIC) {
        price_shared_atomic(p);
        return;
    }
    if (p->recipe->width) {
        a->size = p->recipe->width, a->is_dense = false;
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) a->offsets[lane] &= -a->size;
    }
    unsigned fewest = 0;
    const unsigned passes = count_wavefronts(a, &fewest);
    p->op->passes += (float)passes;
    p->block->totals.shared_passes += p->op->weight * (double)passes;
    p->block->totals.fewest_shared_passes += p->op->weight * (double)fewest;
}

/// The constant cache serves one address at a time.
static void price_constant(pricing *p)
{
    unsigned addresses = 0;
    for (lane_mask left = p->access.lanes; left; addresses++) {
        const uint32_t offset = p->access.offsets[first_lane(left)];
        FOR_EACH_LANE (lane, left)
            left &= p->access.offsets[lane] == offset ? ~lane_bit(lane) : ALL_LANES;
    }
    const double busy = SPEEDS.constant_busy * addresses / (p->recipe->is_uniform ? 4 : 1);
    p->op->cost =
        (isa_cost){PIPE_CONSTANT, 1, (float)busy,
                   (float)(SPEEDS.constant_latency + SPEEDS.constant_repeat * (addresses - 1))};
}

static unsigned descents_of(const memory_access *a)
{
    unsigned descents = 0;
    uint32_t last = 0;
    FOR_EACH_LANE (lane, a->is_dense ? 0 : a->lanes)
        descents += a->offsets[lane] < last, last = a->offsets[lane];
    return descents;
}

/// Lanes usually come line by line, and then only neighbours need to be compared.
static lane_mask lanes_in_line(const memory_access *a, lane_mask left, bool rises)
{
    const uint32_t number = a->offsets[first_lane(left)] / LINE_BYTES;
    lane_mask in_line = 0;
    if (rises) {
        for (; left && a->offsets[first_lane(left)] / LINE_BYTES == number; left &= left - 1)
            in_line |= left & -left;
        return in_line;
    }
    for (unsigned lane = 0; lane < WARP_SIZE; lane++)
        in_line |= a->offsets[lane] / LINE_BYTES == number ? LANE_BITS[lane] : 0;
    return in_line & left;
}

/// A thread that walks through a line can come to its sectors in rounds of very different weights.
static void add_sectors(uint8_t *known, float *mean_weight, unsigned sectors, float weight)
{
    const unsigned added = sectors & ~*known;
    *known |= added;
    if (added == *known) *mean_weight = weight;
    if (!added || *mean_weight == weight) return;
    *mean_weight += (weight - *mean_weight) * (float)lane_count(added) / (float)lane_count(*known);
}

static void touch_line(pricing *p, uint8_t array, lane_mask lanes, bool is_scattered)
{
    const memory_access *a = &p->access;
    block_work *b = p->block;
    const uint32_t number = a->offsets[first_lane(lanes)] / LINE_BYTES;
    unsigned sectors = 0;
    FOR_EACH_LANE (lane, lanes) sectors |= 1U << a->offsets[lane] / SECTOR_BYTES % SECTORS_IN_LINE;
    if (a->kind == ACCESS_ATOMIC)
        p->op->atomic_passes += (float)(most_repeats(a, lanes) * lane_count(sectors));
    const uint32_t line = number_of(&b->line_numbers, (uint64_t)array << 32 | number);
    if (line == b->lines.count)
        LIST_PUSH(&b->lines, (block_line){number, array, .is_scattered = is_scattered,
                                          .is_early = p->op->id < EARLY_INSTRUCTIONS});
    block_line *used = &b->lines.items[line];
    if (a->kind != ACCESS_STORE)
        add_sectors(&used->read, &used->read_weight, sectors, p->op->weight);
    if (a->kind != ACCESS_LOAD)
        add_sectors(&used->written, &used->written_weight, sectors, p->op->weight);
    b->totals.global_sectors +=
        array == LOCAL_ARRAY ? 0 : p->op->weight * (double)lane_count(sectors);
    const unsigned bytes = lane_count(lanes) * a->size;
    LIST_PUSH(&b->touches,
              (line_touch){line, sectors, 2 * bytes <= lane_count(sectors) * SECTOR_BYTES,
                           bytes >= LINE_BYTES});
}

/// Returns how many lines the request touches.
static unsigned touch_lines(pricing *p, uint8_t array)
{
    const memory_access *a = &p->access;
    const unsigned descents = descents_of(a);
    unsigned lines = 0;
    for (lane_mask left = a->lanes; left; lines++) {
        const lane_mask in_line = lanes_in_line(a, left, descents == 0);
        touch_line(p, array, in_line, descents >= SCATTERED_DESCENTS);
        left &= ~in_line;
    }
    p->op->touch_count += lines;
    p->op->kind = a->kind == ACCESS_LOAD ? OP_LOAD : a->kind == ACCESS_STORE ? OP_STORE : OP_ATOMIC;
    return lines;
}

static void price_global(pricing *p, uint8_t array)
{
    memory_access *a = &p->access;
    if (a->kind == ACCESS_ATOMIC && is_aggregated(p->step, p->recipe)) {
        a->lanes &= -a->lanes;
        p->op->cost.issues += 5;
    }
    const double bytes = p->op->weight * (double)(lane_count(a->lanes) * a->size);
    p->block->totals.global_bytes += bytes;
    p->block->written_bytes[array] += a->kind == ACCESS_LOAD ? 0 : bytes;
    const unsigned lines = touch_lines(p, array);
    if (form_copies(&p->step->form)) return; // Only its other end passes through the banks.
    unsigned fewest = 0;
    a->kind = ACCESS_STORE; // Unlike shared memory, L1 does not serve pairs of lanes together.
    const unsigned passes = count_wavefronts(a, &fewest);
    p->op->passes += (float)MAX(passes, (lines + TAGS_IN_A_PASS - 1) / TAGS_IN_A_PASS);
}

/// On the card, a line holds the same word of each lane's stack.
static void price_local(pricing *p, uint32_t warp_number)
{
    memory_access *a = &p->access;
    const unsigned words = (a->size + 3) / 4;
    FOR_EACH_LANE (lane, a->lanes) {
        const uint32_t word =
            (a->offsets[lane] / (16 * WARP_SIZE) * 16 + a->offsets[lane] % 16) / 4;
        a->offsets[lane] =
            (word * p->work->trace->block_warps + warp_number) * LINE_BYTES + lane * 4;
    }
    for (unsigned word = 0; word < words; word++) {
        const unsigned passes = (touch_lines(p, LOCAL_ARRAY) + TAGS_IN_A_PASS - 1) / TAGS_IN_A_PASS;
        p->op->passes += (float)passes;
        p->block->totals.local_passes += p->op->weight * (double)passes;
        FOR_EACH_LANE (lane, a->lanes) a->offsets[lane] += p->work->trace->block_warps * LINE_BYTES;
    }
}

void price_request(const launch_work *work, block_work *b, uint32_t warp_number,
                   const trace_request *request, op *o)
{
    pricing p = {work, b, &work->trace->code->code.items[o->pc], &work->recipes[o->pc], .op = o};
    trace_unpack(b->trace, request, &p.access);
    switch (request->memory) {
    case REGION_SHARED: price_shared(&p); break;
    case REGION_CONSTANT: price_constant(&p); break;
    case REGION_LOCAL: price_local(&p, warp_number); break;
    default: price_global(&p, request->array);
    }
}
