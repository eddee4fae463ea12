/**
 * @file async_copy.c
 * @brief Copies from global to shared memory that go on while the thread does something else.
 *
 * The bytes move at once. Observers are told when the program may count on them.
 */
#include "warpsim/machine/execute.h"

enum { WIDEST_COPY = 16 };

/// Each lane's bytes, on their way from the load to the store.
typedef struct {
    uint8_t bytes[WARP_SIZE][WIDEST_COPY];
    unsigned filled; /**< Where a load puts its first byte. */
} parcel;

static void pack(const memory_access *a, void *context)
{
    parcel *p = context;
    FOR_EACH_LANE (lane, a->lanes)
        memcpy(p->bytes[lane] + p->filled, a->region->bytes + a->offsets[lane], a->size);
}

static void unpack(const memory_access *a, void *context)
{
    const parcel *p = context;
    FOR_EACH_LANE (lane, a->lanes)
        memcpy(a->region->bytes + a->offsets[lane], p->bytes[lane], a->size);
}

/// How many of a lane's bytes come from memory. The rest are zero.
static uint32_t bytes_to_read(const warp *w, const instruction *step, unsigned lane, uint32_t size)
{
    if (step->in_count < 4) return size;
    const uint32_t given = read_lane(w, step->in[3], lane);
    return step->uses[3].type == TYPE_PRED ? (given ? 0 : size) : MIN(given, size);
}

static void load_in_part(warp *w, const instruction *step, unsigned lane, uint32_t count, parcel *p)
{
    uint64_t from[WARP_SIZE];
    operand_addresses(w, step, 1, from);
    for (p->filled = 0; p->filled < count; p->filled++, from[lane]++)
        access_operand(w, step, lane_bit(lane), (access_request){1, ACCESS_LOAD, 1, pack, p, from});
    p->filled = 0;
}

static void refuse_size(warp *w, const instruction *step, unsigned lane, const char *text)
{
    const fault f = {FAULT_UNSUPPORTED, .lane = lane, .step = step, .text = text};
    raise_fault(w, f, OUTCOME_UNSUPPORTED);
}

static void copy_for_each_lane(warp *w, const instruction *step, lane_mask lanes)
{
    const uint64_t size = read_lane(w, step->in[2], first_lane(lanes));
    if (size != 4 && size != 8 && size != WIDEST_COPY) {
        refuse_size(w, step, first_lane(lanes), "a cp.async that is not of 4, 8 or 16 bytes");
        return;
    }
    use_value(w, step, step->in[3], lanes, USE_OPERAND);
    parcel p = {0};
    lane_mask whole = 0;
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t count = bytes_to_read(w, step, lane, size);
        if (count == size)
            whole |= lane_bit(lane);
        else
            load_in_part(w, step, lane, count, &p);
    }
    access_operand(w, step, whole, (access_request){1, ACCESS_LOAD, size, pack, &p, NULL});
    access_operand(w, step, lanes, (access_request){0, ACCESS_STORE, size, unpack, &p, NULL});
}

/// Observers see one lane's bulk copy as rounds of a whole warp, which is what it costs.
static void copy_bulk_for(warp *w, const instruction *step, unsigned issuer, uint32_t size)
{
    uint64_t to[WARP_SIZE], from[WARP_SIZE];
    operand_addresses(w, step, 0, to);
    operand_addresses(w, step, 1, from);
    const uint64_t first_to = to[issuer], first_from = from[issuer];
    w->bulk_issuer = issuer;
    for (uint32_t done = 0; done < size && !w->launch->outcome; done += WARP_SIZE * WIDEST_COPY) {
        const lane_mask lanes =
            ALL_LANES >> (WARP_SIZE - MIN((size - done) / WIDEST_COPY, WARP_SIZE));
        for (unsigned lane = 0; lane < WARP_SIZE; lane++) {
            to[lane] = first_to + done + lane * WIDEST_COPY;
            from[lane] = first_from + done + lane * WIDEST_COPY;
        }
        parcel p = {0};
        access_operand(w, step, lanes,
                       (access_request){1, ACCESS_LOAD, WIDEST_COPY, pack, &p, from});
        access_operand(w, step, lanes,
                       (access_request){0, ACCESS_STORE, WIDEST_COPY, unpack, &p, to});
        charge(w->launch, 1);
    }
}

static void copy_bulk(warp *w, const instruction *step, lane_mask lanes)
{
    for (unsigned i = 0; i < 3; i++) use_value(w, step, step->in[i], lanes, USE_ADDRESS);
    FOR_EACH_LANE (lane, lanes) {
        const uint32_t size = read_lane(w, step->in[2], lane);
        if (size % WIDEST_COPY || size > MAX_SHARED_PER_BLOCK) {
            refuse_size(w, step, lane, "a bulk copy that is too large, or no multiple of 16 bytes");
            return;
        }
        copy_bulk_for(w, step, lane, size);
        mbarrier_count_bytes(w, step, 3, lane, size);
    }
}

static void commit_group(warp *w, const instruction *step, lane_mask lanes)
{
    (void)step;
    NOTIFY(w->launch->machine, copies_advancing, &(copy_event){COPIES_GROUPED, w, lanes, 0, 0});
}

static void wait_for_groups(warp *w, const instruction *step, lane_mask lanes)
{
    if (!step->in_count) commit_group(w, step, lanes);
    const uint32_t spared = read_lane(w, step->in[0], first_lane(lanes));
    NOTIFY(w->launch->machine, copies_advancing,
           &(copy_event){GROUPS_AWAITED, w, lanes, spared, 0});
}

// clang-format off
#define COPY(last) {"cp async ca|cg shared|shared::cta global ?L2::cache_hint ?$prefetch", "[shared] [global] u32" last " hint", TIME_MEMORY, ROLE_COPY, .warp = copy_for_each_lane}

const isa_row isa_async_copies[] = {
    {"cp async ca|cg shared|shared::cta global ?$prefetch", "[shared] [global] u32", TIME_MEMORY, ROLE_COPY, .warp = copy_for_each_lane},
    {"cp async ca|cg shared|shared::cta global L2::cache_hint ?$prefetch", "[shared] [global] u32 hint", TIME_MEMORY, ROLE_COPY, .warp = copy_for_each_lane},
    COPY(" u32"),
    COPY(" pred"),
    {"cp async bulk shared::cta|shared::cluster global mbarrier::complete_tx::bytes ?L2::cache_hint", "[shared] [global] u32 [shared] hint", TIME_MEMORY, ROLE_BULK_COPY, .warp = copy_bulk},
    {"cp async commit_group", "", TIME_CONTROL, ROLE_SERVICE, .warp = commit_group},
    {"cp async wait_group", "u32", TIME_CONTROL, ROLE_SERVICE, .warp = wait_for_groups},
    {"cp async wait_all", "", TIME_CONTROL, ROLE_SERVICE, .warp = wait_for_groups},
    // The machine has one way into memory, so there is nothing to order between two of them.
    {"fence proxy async ?global|shared::cta|shared::cluster", "", TIME_CONTROL, .role = ROLE_NOTHING},
    {0},
};
// clang-format on
