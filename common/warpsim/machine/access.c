/**
 * @file access.c
 * @brief Turns the addresses of a load, store or atomic into places in regions, or into faults.
 */
#include "warpsim/machine/access.h"

/// A card notices a stray access only if it leaves the pages that are mapped, or the block's shared
/// memory, which comes in grains. Short of that it runs on, and so do we.
enum { GLOBAL_SLACK = 2 << 20 };

/// The array that an address is in, or was meant for.
typedef struct {
    region *region;
    const shared_array *array;
    uint64_t base, size;
    uint32_t start; /**< Its offset in the region. */
} target;

/// `mapa` sets the top bit of a shared address, and puts the block's rank below it. For a rank that
/// the cluster does not have, it sets all bits of the array's number.
enum { RANK_SHIFT = 27, IN_BLOCK = (1 << RANK_SHIFT) - 1, MAPPED = 1 << (31 - RANK_SHIFT) };
enum {
    NO_BLOCK = (MAPPED << (RANK_SHIFT - SHARED_ARRAY_SHIFT)) + (IN_BLOCK >> SHARED_ARRAY_SHIFT)
};

static const misuse NO_SUCH_BLOCK = {
    FINDING_OUT_OF_BOUNDS, "a thread uses the shared memory of a block that is not in its cluster",
    "a rank counts from 0 within the cluster, so it is not `blockIdx.x`. A kernel has clusters "
    "only with `__cluster_dims__`, or with that attribute of cudaLaunchKernelEx()"};

static const misuse NOT_OWN_BLOCK = {
    FINDING_OUT_OF_BOUNDS,
    "an instruction for a block's own shared memory is given another block's",
    "an address from `mapa` needs `.shared::cluster` in the instruction. A thread can arrive at "
    "another block's mbarrier, but it can wait only at one of its own block"};

void list_shared_windows(launch *l)
{
    const size_t count = l->last_window = l->code->shared_arrays.count;
    l->windows = NEW_ARRAY(shared_window, count + 1);
    for (size_t i = 0; i < count; i++) {
        const shared_array *array = &l->code->shared_arrays.items[i];
        const uint32_t size = array->is_dynamic ? l->dynamic_shared_bytes : array->size;
        l->windows[i + 1] = (shared_window){array,
                                            {array->offset, array->offset + size},
                                            array->offset - shared_array_address(i, array->offset)};
    }
    if (count) l->windows[0] = l->windows[1];
}

static bool is_in_no_block(uint64_t address)
{
    return address_is_shared(address) && (uint32_t)address >> SHARED_ARRAY_SHIFT == NO_BLOCK;
}

INLINE bool is_mapped(const warp *w, uint64_t address)
{
    const uint32_t blocks = w->launch->cluster_blocks;
    return blocks > 1 && ((uint32_t)address >> RANK_SHIFT) - MAPPED < blocks;
}

uint32_t address_in_block(const warp *w, uint32_t address, uint32_t rank)
{
    if (rank >= w->launch->cluster_blocks)
        return (uint32_t)NO_BLOCK << SHARED_ARRAY_SHIFT | address % (1 << SHARED_ARRAY_SHIFT);
    if (w->launch->cluster_blocks == 1) return address;
    return (MAPPED + rank) << RANK_SHIFT | (address & IN_BLOCK);
}

block *block_at(const warp *w, uint64_t address)
{
    if (!address_is_shared(address) || is_in_no_block(address)) return NULL;
    if (!is_mapped(w, address)) return w->block;
    return &w->block->cluster->blocks[((uint32_t)address >> RANK_SHIFT) - MAPPED];
}

INLINE target shared_target(const warp *w, uint64_t address)
{
    target t = {.region = &w->block->shared, .base = SHARED_WINDOW};
    if (__builtin_expect(is_mapped(w, address), 0)) {
        if (is_in_no_block(address)) return (target){0};
        t.region = &block_at(w, address)->shared;
        t.base += (uint32_t)address & ~IN_BLOCK;
        address &= IN_BLOCK;
    }
    const shared_window *window = shared_window_at(w->launch, address);
    t.array = window->array;
    t.start = window->bytes.start;
    t.size = window->bytes.end - window->bytes.start;
    t.base += (uint32_t)(window->bytes.start - window->to_offset);
    return t;
}

static target local_target(warp *w, unsigned lane, uint64_t address)
{
    const program *code = w->launch->code;
    const uint64_t upper_bits = (address - LOCAL_WINDOW + (1ULL << 31)) >> LOCAL_FRAME_SHIFT
                                                                               << LOCAL_FRAME_SHIFT;
    const uint64_t number = upper_bits >> LOCAL_ARRAY_SHIFT, top = stack_top(w, lane);
    target t = {&w->local, NULL, LOCAL_WINDOW + upper_bits, number ? 0 : top, 0};
    if (!number || number > code->local_arrays.count) return t;
    const local_array *array = &code->local_arrays.items[number - 1];
    const uint64_t frame = (upper_bits % (1ULL << LOCAL_ARRAY_SHIFT)) >> LOCAL_FRAME_SHIFT;
    t.start = frame * FRAME_ALIGNMENT + array->offset;
    t.base += t.start;
    t.size = t.start + array->size <= top ? array->size : 0; // Its function may have returned.
    return t;
}

static target other_target(warp *w, unsigned lane, uint64_t address)
{
    launch *l = w->launch;
    if (address_is_local(address)) return local_target(w, lane, address);
    const bool is_parameter = (address - PARAMETER_WINDOW + GLOBAL_SLACK) >> 31 == 0;
    region *r = is_parameter ? &l->parameters : region_near(&l->machine->memory, address);
    return r ? (target){r, NULL, r->base, r->bytes ? r->size : 0, 0} : (target){0};
}

INLINE target find_target(warp *w, unsigned lane, uint64_t address)
{
    if (address_is_shared(address)) return shared_target(w, address);
    region **recent = recent_region(w->launch, w->running.pc);
    if (*recent && address - (*recent)->base < (*recent)->size)
        return (target){*recent, NULL, (*recent)->base, (*recent)->size, 0};
    const target t = other_target(w, lane, address);
    if (t.size && t.region != &w->local && t.region != &w->launch->parameters) *recent = t.region;
    return t;
}

const uint8_t *peek_byte(warp *w, unsigned lane, uint64_t address)
{
    const target t = find_target(w, lane, address);
    const uint64_t offset = address - t.base;
    if (offset >= t.size) return NULL;
    const uint32_t at = t.start + offset;
    return t.region->bytes + (t.region == &w->local ? local_offset(at, lane) : at);
}

INLINE bool may_access(const region *r, access_kind kind)
{
    if (kind == ACCESS_LOAD) return true;
    return r->kind != REGION_CONSTANT && (kind == ACCESS_STORE || r->kind != REGION_LOCAL);
}

static bool card_would_notice(const warp *w, const target *t, int64_t offset)
{
    if (t->region->kind == REGION_SHARED) {
        const int64_t in_block = t->start + offset;
        return in_block < -SHARED_RESERVED_PER_BLOCK ||
               in_block >= (int64_t)ROUND_UP(w->block->shared.size, SHARED_GRAIN);
    }
    return offset < -GLOBAL_SLACK || offset >= (int64_t)t->size + GLOBAL_SLACK;
}

/// Reports one lane's bad access. If the launch goes on, a load gives zero and a store is dropped.
static void refuse(const memory_access *a, unsigned lane, uint64_t address, const target *t)
{
    warp *w = a->warp;
    if (a->step->form.role == ROLE_BULK_COPY) lane = w->bulk_issuer;
    if (is_in_no_block(address)) {
        raise_misuse(w, a->step, lane, &NO_SUCH_BLOCK, OUTCOME_TRAP,
                     "the last rank of this cluster is %u", w->launch->cluster_blocks - 1);
        return;
    }
    fault f = {FAULT_OUT_OF_BOUNDS, .lane = lane,      .step = a->step,
               .access = a->kind,   .size = a->size,   .address = address,
               .region = t->region, .array = t->array, .offset = (int64_t)(address - t->base),
               .limit = t->size};
    launch_outcome outcome = OUTCOME_ILLEGAL_ADDRESS;
    if (!t->region || (t->region->kind == REGION_LOCAL && !t->size)) {
        f.kind = FAULT_UNMAPPED;
    } else if (!t->region->bytes && region_is_global(t->region)) {
        f.kind = FAULT_FREED;
        outcome = OUTCOME_OK;
    } else if (address & (a->size - 1)) {
        f.kind = FAULT_MISALIGNED;
        outcome = OUTCOME_MISALIGNED;
    } else if (!may_access(t->region, a->kind)) {
        f.kind = FAULT_WRONG_SPACE;
    } else if (!card_would_notice(w, t, f.offset)) {
        outcome = OUTCOME_OK;
    }
    raise_fault(w, f, outcome);
    for (unsigned i = 0; i < a->step->out_count; i++) write_lane(w, a->step->out[i], lane, 0);
}

/// Makes a generic address of what a register holds.
INLINE uint64_t generic_address(const input_use *use, uint64_t value, bool is_wide)
{
    const bool is_shared = use->space == SPACE_SHARED;
    const uint64_t window = is_shared                   ? SHARED_WINDOW
                            : use->space == SPACE_LOCAL ? LOCAL_WINDOW
                                                        : 0;
    return window + ((value + use->offset) & (is_wide && !is_shared ? UINT64_MAX : UINT32_MAX));
}

/// Every lane's address in one input, as a generic one.
INLINE void read_addresses(const warp *w, const instruction *step, unsigned input,
                           uint64_t *restrict addresses)
{
    const input_use use = step->uses[input];
    const uint64_t *wide = warp_slot(w, step->in[input]);
    const uint32_t *narrow = warp_slot(w, step->in[input]);
    if (slot_is_wide(step->in[input]))
        for (int i = 0; i < WARP_SIZE; i++) addresses[i] = generic_address(&use, wide[i], true);
    else
        for (int i = 0; i < WARP_SIZE; i++) addresses[i] = generic_address(&use, narrow[i], false);
}

/// Fills in the lanes of @p wanted that lie inside the target, with their offsets.
INLINE void take_lanes(memory_access *restrict a, const uint64_t *restrict addresses,
                       lane_mask wanted, const target *t)
{
    const unsigned first = first_lane(wanted);
    const uint64_t base = t->base;
    const uint32_t size = a->size, start = t->start, last = t->size - size;
    const uint32_t origin = (uint32_t)(addresses[first] - base) - first * size;
    lane_mask outside = 0, uneven = 0;
    for (uint32_t i = 0; i < WARP_SIZE; i++) {
        const uint32_t high = (addresses[i] - base) >> 32, low = addresses[i] - base;
        outside |= (high | ((uint32_t)addresses[i] & (size - 1)) | (low > last)) ? LANE_BITS[i] : 0;
        uneven |= low != origin + i * size ? LANE_BITS[i] : 0;
        a->offsets[i] = start + low;
    }
    a->lanes = wanted & ~outside;
    a->is_dense = !(uneven & a->lanes) && lanes_are_adjacent(a->lanes);
    if (t->region->kind != REGION_LOCAL) return;
    for (uint32_t i = 0; i < WARP_SIZE; i++) a->offsets[i] = local_offset(a->offsets[i], i);
    a->is_dense = false;
}

/// Stops the launch unless an instruction can reach the block whose memory an address is in.
static bool can_reach(warp *w, const instruction *step, unsigned lane, const region *r)
{
    if (r->kind != REGION_SHARED || r == &w->block->shared) return true;
    const bool is_for_own_block = step->form.space == SPACE_SHARED && !form_copies(&step->form) &&
                                  !form_has(&step->form, "shared::cluster");
    if (!is_for_own_block && !(w->is_at_mbarrier && step->form.role == ROLE_LOAD)) return true;
    raise_misuse(w, step, lane, &NOT_OWN_BLOCK, OUTCOME_ILLEGAL_INSTRUCTION,
                 "the instruction is `%.60s`", step->form.mnemonic);
    return false;
}

INLINE void access_input(warp *w, const instruction *step, lane_mask lanes, access_request request)
{
    if (!request.addresses) use_value(w, step, step->in[request.input], lanes, USE_ADDRESS);
    _Alignas(64) uint64_t addresses[WARP_SIZE];
    if (request.addresses)
        memcpy(addresses, request.addresses, sizeof addresses);
    else
        read_addresses(w, step, request.input, addresses);
    untag_results(w, step, lanes);

    memory_access a;
    a.warp = w;
    a.step = step;
    a.where = site_on_path(&w->running, step);
    a.kind = request.kind;
    a.size = request.size;
    a.is_plain = is_plain_access(step);
    // Nearly always one round: the lanes share an array.
    for (unsigned spaces_seen = 0; lanes && !w->launch->outcome;) {
        const unsigned lane = first_lane(lanes);
        const uint64_t address = addresses[lane];
        const target t = find_target(w, lane, address);
        if (!t.region || t.size < a.size || address - t.base > t.size - a.size ||
            address & (a.size - 1) || !may_access(t.region, a.kind)) {
            refuse(&a, lane, address, &t);
            lanes &= ~lane_bit(lane);
            continue;
        }
        if (w->launch->cluster_blocks > 1 && !can_reach(w, step, lane, t.region)) return;
        take_lanes(&a, addresses, lanes, &t);
        const unsigned space = region_is_global(t.region) ? 1 : 1U << t.region->kind;
        find_hull(&a);
        a.region = t.region;
        a.array = t.array;
        a.is_sequel = spaces_seen & space;
        spaces_seen |= space;
        announce_access(w, &a, t.region->kind == REGION_SHARED);
        request.move(&a, request.context);
        lanes &= ~a.lanes;
    }
}

void operand_addresses(const warp *w, const instruction *step, unsigned input, uint64_t *addresses)
{
    read_addresses(w, step, input, addresses);
}

void access_operand(warp *w, const instruction *step, lane_mask lanes, access_request request)
{
    access_input(w, step, lanes, request);
}

VECTORISED static void access_anywhere(warp *w, const instruction *step, lane_mask lanes)
{
    access_input(
        w, step, lanes,
        (access_request){0, access_kind_of(step), access_size_of(step), move_bytes, NULL, NULL});
}

// Rows are told apart by this function's address, and a VECTORISED function has several.
void access_memory(warp *w, const instruction *step, lane_mask lanes)
{
    access_anywhere(w, step, lanes);
}
