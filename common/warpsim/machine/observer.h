/**
 * @file observer.h
 * @brief What the machine tells those who watch it. Results are the same with or without them.
 */
#ifndef MACHINE_OBSERVER_H
#define MACHINE_OBSERVER_H

#include "warpsim/machine/threads.h"
#include "warpsim/report/finding.h"

typedef enum { ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } access_kind;

/** @brief The lanes of one memory instruction that fall, validly, within one array. */
typedef struct {
    _Alignas(64) uint32_t offsets[WARP_SIZE]; /**< In the region; only the active lanes' count. */
    warp *warp;
    const instruction *step;
    site *where;
    region *region;
    const shared_array *array; /**< NULL outside shared memory. */
    lane_mask lanes;
    access_kind kind;
    uint32_t size;   /**< Bytes for each lane: a power of two that divides its offset. */
    byte_range hull; /**< The smallest range that holds all their bytes. */
    bool is_plain;   /**< An `ld` or `st` that is neither atomic nor volatile. */
    bool is_dense;   /**< The lanes are adjacent, and so are their bytes. */
    bool is_sequel;  /**< Other lanes of this request went to another array in the same space. */
} memory_access;

/** @brief A copy or a fill that the host asked for. Host memory has a NULL region. */
typedef struct {
    region *to, *from;
    uint64_t to_offset, from_offset, size;
} transfer;

/** @brief Lanes that meet at a shuffle, vote or `__syncwarp`, perhaps from several places. */
typedef struct meeting {
    _Alignas(64) uint32_t results[2][WARP_SIZE];
    warp *warp;
    lane_mask lanes;
    lane_mask read_absent;      /**< Lanes whose shuffle named a lane that is not here. */
    uint32_t source[WARP_SIZE]; /**< For a shuffle, the lane that each one reads. */
    unsigned part_count;
    struct {
        const instruction *step;
        site *where;
        lane_mask lanes;
    } parts[WARP_SIZE];
} meeting;

/** @brief Work that goes on beside its thread. Each kind is awaited in its own way. */
typedef enum {
    QUEUE_NONE,
    QUEUE_COPIES,    /**< `cp.async` */
    QUEUE_BULK,      /**< Bulk copies in groups. */
    QUEUE_MATRICES,  /**< What `wgmma` reads. */
    QUEUE_SIGNALLED, /**< Copies that count their bytes on an mbarrier. They have no groups. */
} copy_queue;

static inline copy_queue queue_of(const ptx_form *form)
{
    if (form->role == ROLE_COPY) return QUEUE_COPIES;
    if (form->role == ROLE_BULK_COPY)
        return form_has(form, "bulk_group") ? QUEUE_BULK : QUEUE_SIGNALLED;
    return form_is(form, "wgmma") ? QUEUE_MATRICES : QUEUE_NONE;
}

/**
 * @brief A *gate* is a barrier at which arriving and waiting are two steps. An mbarrier's number is
 * its offset in its block's shared memory. The cluster's belongs to the block of rank 0.
 */
enum { GATE_OF_CLUSTER = 1 << 24, FIRST_NAMED_GATE };

typedef enum {
    BULK_COPY_STARTING,
    COPIES_GROUPED, /**< The lanes' work in `queue` so far becomes a group. */
    GROUPS_AWAITED, /**< All their groups are done, but for the latest `number`. */
    COPIES_TIED,    /**< Their `cp.async` so far must be done before the gate next opens. */
    BULK_COPY_TIED, /**< The same for the bulk copy that the lane has just started. */
    ARRIVED,        /**< The lanes have arrived at the gate. */
    GATE_OPENED,    /**< It has all that it waited for. The event may have no warp. */
    GATE_PASSED,    /**< The lanes have seen that it opened. */
} copy_stage;

/** @brief Which of its own accesses an arrival or a wait for groups speaks for. */
typedef enum { COVERS_ALL, COVERS_READS, COVERS_NONE } copy_cover;

/** @brief A step towards the time when a thread may count on a copy, or on another thread. */
typedef struct {
    copy_stage stage;
    warp *warp;
    lane_mask lanes;
    copy_queue queue;
    copy_cover covers;
    uint32_t number;
    block *owner; /**< The gate's. */
    uint32_t gate;
} copy_event;

typedef enum {
    FAULT_OUT_OF_BOUNDS,
    FAULT_MISALIGNED,
    FAULT_FREED,
    FAULT_UNMAPPED,
    FAULT_WRONG_SPACE, /**< Such as a store to constant memory, or an atomic on a local. */
    FAULT_BAD_FREE,
    FAULT_STACK_OVERFLOW, /**< `offset` is the depth of the call, and `limit` the size of the stack.
                           */
    FAULT_BAD_CALL,
    FAULT_NOT_IN_MASK,
    FAULT_LANES_NEVER_COME,
    FAULT_ASSERT,
    FAULT_TRAP,
    FAULT_OUT_OF_BUDGET,
    FAULT_UNSUPPORTED,
    FAULT_MISUSE,   /**< `rule` says what, and `text` gives the facts. */
    FAULT_DEADLOCK, /**< The same, and the cluster's other threads wait too. */
} fault_kind;

/** @brief The words for breaking a rule of one family of instructions. */
typedef struct {
    finding_kind kind;
    const char *message, *help;
} misuse;

/** @brief Something that a thread asked for and the machine could not do. */
typedef struct {
    fault_kind kind;
    const warp *warp;
    unsigned lane;
    const instruction *step;
    site *where;
    access_kind access;
    uint32_t size;
    uint64_t address;
    const region *region; /**< The one that was meant, if any. */
    const shared_array *array;
    int64_t offset; /**< From the start of the array... */
    uint64_t limit; /**< ...which has this many bytes. */
    lane_mask mask, missing;
    const char *text;
    const misuse *rule;
} fault;

typedef enum { USE_BRANCH, USE_ADDRESS, USE_OPERAND } value_use;

struct fragment_move;
struct matrix_product;

/** @brief Any hook may be NULL. Each gets `self` first. */
typedef struct {
    void *self;
    void (*launch_starting)(void *self, const launch *l);
    void (*launch_ended)(void *self, const launch *l);
    /** A block's regions and warps are used again by later blocks of the launch. */
    void (*block_starting)(void *self, block *b);
    /** Other blocks have run since this one last did. */
    void (*block_resuming)(void *self, block *b);
    /** Every thread of the block has exited. */
    void (*block_ended)(void *self, block *b);
    /** In a block that `is_followed`, before each instruction. Its guard may leave it no lanes. */
    void (*executing)(void *self, const warp *w, const instruction *step, lane_mask lanes);
    /** The observer frees its note. */
    void (*region_ending)(void *self, region *r);

    /** Called before the bytes move. A load's results are already untagged. */
    void (*accessing)(void *self, const memory_access *access);
    void (*transferred)(void *self, const transfer *copy);
    /** Every live thread waits at a barrier for the whole block, and is about to go on. */
    void (*barrier_opening)(void *self, block *b);
    /** Called before the results are written. Their tags are left to the observers. */
    void (*lanes_meeting)(void *self, const meeting *m);
    void (*fenced)(void *self, warp *w, const instruction *fence, lane_mask lanes);
    void (*copies_advancing)(void *self, const copy_event *event);
    void (*diverged)(void *self, const warp *w, const instruction *branch);
    void (*faulted)(void *self, const fault *f);

    /** Arithmetic is about to read a tagged lane. The hook sets or clears its results' tags. */
    void (*computing_tagged)(void *self, warp *w, const instruction *step, lane_mask lanes);
    /** The machine is about to act on these tagged lanes of a slot. */
    void (*using_tagged)(void *self, warp *w, const instruction *step, slot s, lane_mask lanes,
                         value_use use);
    /** These two come before the results are written, and leave their tags to the observers. */
    void (*moving_fragment)(void *self, const struct fragment_move *move);
    void (*multiplying)(void *self, const struct matrix_product *product);

    bool ignores_shared; /**< `accessing` need not hear of shared memory. */
    bool only_follows;   /**< `accessing` need hear only of blocks that are followed. */
} observer;

/** @brief The bits of an access's sort, which decides who hears of it. */
enum { IN_FOLLOWED_BLOCK = 1, IN_SHARED_MEMORY = 2, ACCESS_SORTS = 4 };

/** @brief An observer's `accessing`, which runs too often to be looked for each time. */
typedef struct access_hook {
    void (*accessing)(void *self, const memory_access *access);
    void *self;
} access_hook;

#endif
