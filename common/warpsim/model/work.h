/**
 * @file work.h
 * @brief A traced block as the card would run it: each warp's operations, in the order of issue.
 */
#ifndef MODEL_WORK_H
#define MODEL_WORK_H

#include "warpsim/model/numbering.h"
#include "warpsim/model/occupancy.h"
#include "warpsim/model/recipe.h"
#include "warpsim/trace/trace.h"

typedef enum {
    OP_COMPUTE,
    OP_SHARED, /**< Shuffles too, since they pass through the same banks. */
    OP_LOAD,   /**< These three are for global and local memory. */
    OP_STORE,
    OP_ATOMIC,
    OP_BARRIER,
} op_kind;

enum { MAX_PRODUCERS = 4, LOCAL_ARRAY = MAX_TRACED_ARRAYS };

typedef struct {
    uint32_t id;                       /**< One more than its position in the warp's trace. */
    uint32_t producers[MAX_PRODUCERS]; /**< The ids that it waits for; the spare ones are 0. */
    uint32_t pc;
    uint32_t first_touch, touch_count; /**< Its part of the block's `touches`. */
    uint32_t request;                  /**< Its first, in the warp's trace. */
    uint32_t link; /**< If it uses a gate: one more than its place in the block's `links`. */
    float weight;
    isa_cost cost;
    float passes;        /**< Cycles in the banks that L1 and shared memory have in common. */
    float atomic_passes; /**< Sectors that L2 must work on, counted once for each lane that repeats.
                          */
    uint16_t episode;    /**< How often the warp's weight has changed so far. */
    uint8_t warp;
    uint8_t kind;    /**< op_kind */
    uint8_t words;   /**< The registers that it holds while it is in flight. */
    bool holds_warp; /**< The warp issues nothing more until this is done. */
    bool skips_l1;
} op;

/** @brief 128 bytes of global or local memory that the block uses. */
typedef struct {
    uint32_t number;       /**< In its array. */
    uint8_t array;         /**< In the trace's `arrays`, or LOCAL_ARRAY. */
    uint8_t read, written; /**< A bit for each sector. */
    bool is_scattered;     /**< The lanes that first came to it were in no order. */
    bool is_early;         /**< That request is among the first things that its warp does. */
    float read_weight, written_weight; /**< The mean of the first requests for its sectors. */
} block_line;

typedef struct {
    uint32_t line; /**< In the block's `lines`. */
    uint8_t sectors;
    bool has_gaps; /**< At most half of those sectors' bytes. */
    bool is_whole; /**< All its bytes. */
} line_touch;

typedef LIST(op) op_list;

/** @brief How an operation is tied to those of other warps. A phase is 0 if it has none. */
typedef struct {
    uint32_t signalled_phase, awaited_phase;
    uint32_t signaller; /**< The id of the warp's operation that must end before the signal goes. */
} gate_link;

/** @brief Weighted sums that explain a time. */
typedef struct {
    double global_bytes, global_sectors, shared_passes, fewest_shared_passes, shared_atomic_passes;
    double local_passes, flops;
} work_totals;

typedef struct {
    const block_trace *trace;
    double stands_for; /**< How many of the grid's blocks. */
    op_list *warps;
    size_t op_count;
    LIST(block_line) lines;
    numbering line_numbers;
    LIST(line_touch) touches;
    LIST(gate_link) links;
    LIST(float) episode_weights; /**< As the first warp that came to each episode found it. */
    double written_bytes[MAX_TRACED_ARRAYS];
    work_totals totals;
} block_work;

/** @brief The blocks that stand for a launch. */
typedef struct {
    const launch_trace *trace;
    const recipe *recipes;
    LIST(block_work) blocks; /**< By rising number. */
    occupancy fit;
    double waves;      /**< How many times the grid fills the card; at least 1. */
    bool is_cut_short; /**< No block ended, so these are the ones that began. */
} launch_work;

/** @brief Chooses and weighs the blocks, and schedules each. There may be none. */
launch_work work_of(const launch_trace *trace, const recipe *recipes);
void work_free(launch_work *work);

/** @brief schedule.c: fills in the operations of one of a block's warps. */
void schedule_warp(const launch_work *work, block_work *b, uint32_t warp_number);

/** @brief requests.c: adds to @p o the cost of one request that it made. */
void price_request(const launch_work *work, block_work *b, uint32_t warp_number,
                   const trace_request *request, op *o);

/** @brief Whether ptxas makes the lanes of an atomic add up their values first, and send one. */
bool is_aggregated(const instruction *step, const recipe *r);

#endif
