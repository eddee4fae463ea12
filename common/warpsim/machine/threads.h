/**
 * @file threads.h
 * @brief A running launch, its blocks and their warps. Observers may read all of it.
 */
#ifndef MACHINE_THREADS_H
#define MACHINE_THREADS_H

#include <string.h>

#include "warpsim/machine/lanes.h"
#include "warpsim/machine/region.h"
#include "warpsim/ptx/program.h"

typedef struct {
    uint32_t x, y, z;
} extent;

/** @brief How a launch ended. Anything but the first stops it at once. */
typedef enum {
    OUTCOME_OK,
    OUTCOME_ILLEGAL_ADDRESS,
    OUTCOME_MISALIGNED,
    OUTCOME_ASSERT,
    OUTCOME_TRAP,
    OUTCOME_ILLEGAL_INSTRUCTION,
    OUTCOME_OUT_OF_BUDGET,
    OUTCOME_DEADLOCK,
    OUTCOME_UNSUPPORTED,
} launch_outcome;

/** @brief The shared array that the addresses in one megabyte are meant for; see addresses.h. */
typedef struct {
    const shared_array *array;
    byte_range bytes;
    uint32_t to_offset; /**< Added to an address, this gives its offset in the region. */
} shared_window;

typedef struct {
    // Filled in by whoever launches.
    const program *code;
    const char *name;
    extent grid, block;
    uint32_t dynamic_shared_bytes;
    extent cluster_shape; /**< In blocks. All zero if the launch asks for no clusters. */
    region parameters;
    uint64_t grid_workspace; /**< The address that a cooperative launch syncs on, or 0. */
    uint64_t budget;         /**< Warp instructions. */
    bool is_sampled;         /**< Only some of its blocks run. */

    struct machine *machine;
    uint32_t block_threads, block_warps, cluster_blocks;
    uint64_t block_count, blocks_started, blocks_done;
    uint64_t instructions;
    uint64_t next_pause; /**< When `instructions` passes this, the running warp steps aside. */
    launch_outcome outcome;
    shared_window *windows;
    uint32_t last_window;
    uint8_t *common_rows;
    lane_mask *first_tags; /**< What each warp's tags start as. */
    bool starts_tagged;    /**< Whether any of those is set. */
} launch;

typedef enum {
    PATH_READY,
    PATH_SPINNING,
    PATH_AT_MEETING,
    PATH_AT_BARRIER,
    PATH_AT_PHASE, /**< Of an mbarrier or the cluster's barrier. It will run its wait again. */
} path_state;

/** @brief Lanes of one warp that are at the same instruction. */
typedef struct {
    uint32_t pc, depth;
    lane_mask lanes;
    path_state state;
    uint32_t call_place; /**< The places of the calls that led here, mixed. */
    site *caller;        /**< The innermost of them that is on a line of the user's, or NULL. */
} path;

/** @brief One level of a warp's call stack. */
typedef struct {
    struct {
        uint32_t return_pc, call_place, top;
        uint32_t card_top; /**< The least that the stack would hold on a card. */
        const linked_function *callee;
        site *caller;
    } lanes[WARP_SIZE];
} call_level;

typedef struct warp {
    uintptr_t origins[2]; /**< Where row 0 is, or would be, for the common rows and for its own. */
    uint8_t *own_rows;
    uint32_t first_own_slot;
    bool may_have_tags;
    bool is_watched; /**< That, or its block is followed. Most warps never are, and run faster. */
    /**
     * For each row, the lanes whose value an observer wants to follow. Registers start tagged, if
     * the code may read one too soon. The machine clears a tag when it writes a result from
     * untagged inputs, and otherwise leaves the work to the observers.
     */
    lane_mask *tags;
    struct block *block;
    launch *launch;
    uint32_t number;
    lane_mask present, live; /**< The lanes that have a thread; those that have not exited. */
    double weight; /**< How many instructions each stands for: 1, unless some are skipped. */

    path running;
    uint32_t join_pc; /**< Where the next of the waiting paths is. */
    uint32_t waiting_count;
    path waiting[WARP_SIZE];

    unsigned bulk_issuer; /**< The lane whose bulk copy the accesses in hand belong to. */
    bool is_at_mbarrier;  /**< The access in hand is to the word of an mbarrier. */

    bool is_counted;     /**< By the named barrier at which it waits. */
    lane_mask timed_out; /**< Lanes whose wait for an mbarrier is to give false. */
    lane_mask
        cluster_arrived; /**< Lanes that have arrived in this phase of the cluster's barrier. */
    lane_mask cluster_passes; /**< Lanes whose phase has ended, and that have yet to wait for it. */

    uint64_t polled, polled_before; /**< Digests of what a loop read from other threads. */
    uint32_t idle_rounds, polling_rounds;
    bool has_read_flag; /**< Since its last wait for an mbarrier timed out. */
    lane_mask slept;    /**< Lanes that slept without the others, and have not met them since. */

    uint32_t kernel_tops[WARP_SIZE]; /**< What `alloca` has added to the kernel's own frame. */
    bool has_kernel_tops;            /**< Whether any of those has ever been used. */
    LIST(call_level) calls;          /**< Level d is for the lanes at depth d + 1. */
    region local;                    /**< The lanes' stacks, interleaved; see local_offset(). */
} warp;

/** @brief After the barriers that PTX can name, each warpgroup has one for `wgmma`. */
enum { NAMED_BARRIERS = 16, WARPGROUP_WARPS = 4, BLOCK_BARRIERS = NAMED_BARRIERS + 8 };

typedef struct {
    uint32_t arrived, expected; /**< Warps. None are expected if all that still run must come. */
    uint32_t waiting;           /**< Bit i stands for warp i. */
} named_barrier;

typedef struct block {
    struct cluster *cluster;
    uint32_t rank; /**< In its cluster. */
    launch *launch;
    uint64_t number; /**< x runs fastest. */
    extent index;
    region shared;
    warp *warps;
    bool is_followed; /**< An observer sets it as the block starts, to hear of each instruction. */
    const struct access_hook *access_hooks[2]; /**< Who hears of its other, and shared, accesses. */
    bool has_ended;
    bool was_overtaken; /**< When running backwards, it has let the later blocks go first. */
    bool has_gates;     /**< Some thread has waited at something other than `__syncthreads()`. */
    named_barrier barriers[BLOCK_BARRIERS];
} block;

/** @brief Blocks that start together. In a launch with no clusters, each block is one. */
typedef struct cluster {
    block *blocks;
    const block *running;
    uint64_t openings;    /**< How many phases have ended, and named barriers opened. */
    uint32_t idle_rounds; /**< How often its waits have timed out since the last of those. */
} cluster;

/** @pre @p shared is a block's shared memory. */
static inline block *owner_of(region *shared)
{
    return (block *)((char *)shared - offsetof(block, shared));
}

INLINE void *warp_row(const warp *w, fast_slot s)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the second origin lies outside any object.
    return (void *)(w->origins[s.is_own] + s.offset);
}

/** @brief The 32 lanes of a slot. */
INLINE void *warp_slot(const warp *w, slot s)
{
    return warp_row(w, (fast_slot){slot_row(s) * ROW_BYTES, s >= w->first_own_slot});
}

INLINE uint64_t read_lane(const warp *w, slot s, unsigned lane)
{
    const void *lanes = warp_slot(w, s);
    return slot_is_wide(s) ? ((const uint64_t *)lanes)[lane] : ((const uint32_t *)lanes)[lane];
}

INLINE void write_lane(const warp *w, slot s, unsigned lane, uint64_t value)
{
    if (slot_is_wide(s))
        ((uint64_t *)warp_slot(w, s))[lane] = value;
    else
        ((uint32_t *)warp_slot(w, s))[lane] = (uint32_t)value;
}

INLINE lane_mask *warp_tags(const warp *w, slot s)
{
    return &w->tags[slot_row(s)];
}

INLINE void add_tags(warp *w, slot s, lane_mask lanes)
{
    *warp_tags(w, s) |= lanes;
    w->may_have_tags = w->is_watched = true;
}

/** @brief Where a byte of one lane's stack is in `local`. The stacks grow without moving. */
INLINE uint32_t local_offset(uint32_t stack_offset, unsigned lane)
{
    return (stack_offset / 16 * WARP_SIZE + lane) * 16 + stack_offset % 16;
}

/** @brief The user's line that an instruction on a path belongs to. */
INLINE site *site_on_path(const path *p, const instruction *step)
{
    return step->where->in_library && p->caller ? p->caller : step->where;
}

/** @brief The instruction at which a path is. */
INLINE const instruction *step_of(const warp *w, const path *p)
{
    return &w->launch->code->code.items[p->pc];
}

/** @brief Whether a path waits at barrier 0 for its whole block, as `__syncthreads()` does. */
INLINE bool is_at_syncthreads(const warp *w, const path *p)
{
    const instruction *step = step_of(w, p);
    return step->in_count == 1 + step->out_count && step->form.role == ROLE_BARRIER &&
           !read_lane(w, step->in[0], first_lane(p->lanes));
}

INLINE unsigned thread_number(const warp *w, unsigned lane)
{
    return w->number * WARP_SIZE + lane;
}

/** @brief The coordinates of thread or block number @p number. */
static inline extent coordinates_of(uint64_t number, extent size)
{
    if (number < size.x) return (extent){number, 0, 0};
    return (extent){number % size.x, number / size.x % size.y, number / size.x / size.y};
}

static inline extent cluster_extent(const launch *l)
{
    return l->cluster_shape.x ? l->cluster_shape : (extent){1, 1, 1};
}

#endif
