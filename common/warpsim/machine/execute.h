/**
 * @file execute.h
 * @brief What the parts of the machine share with each other, and with the handlers in isa/.
 */
#ifndef MACHINE_EXECUTE_H
#define MACHINE_EXECUTE_H

#include "warpsim/machine/machine.h"

// cluster.c
cluster *cluster_create(launch *l);
/** @param number Counts clusters, with x running fastest. */
void cluster_start(cluster *c, uint64_t number);
/** @return False if it stepped aside, and must be run again. */
bool cluster_run(cluster *c);
void cluster_destroy(cluster *c);
void cluster_arrive(warp *w, const instruction *step, lane_mask lanes);
bool cluster_wait(warp *w, const instruction *step);

// block.c
typedef enum { TURN_ENDED_BLOCK, TURN_STEPPED_ASIDE, TURN_HELD_UP } turn_result;

void block_create(block *b, launch *l);
void block_start(block *b, extent index);
turn_result block_run(block *b);
void block_destroy(block *b);

// barriers.c
/** @brief The handler of `bar.sync`, `bar.arrive` and `bar.red`. */
bool come_to_barrier(warp *w, const instruction *step);
/** @brief The handler of `wgmma.wait_group`. It holds a warp until its warpgroup has come. */
bool await_matrices(warp *w, const instruction *step);
/** @pre Some threads are live, and all of those wait at a barrier. */
void barrier_open_for_all(block *b);
/** @brief Counts the warps that have come to barriers. Returns whether any may go on. */
bool barriers_settle(block *b);
/** @brief The number of the barrier at which a path waits. */
uint32_t barrier_number(const warp *w, const path *p);

// deadlock.c
/** @brief Stops the launch, because no thread of the cluster can go on. */
void stop_at_deadlock(const cluster *c);

// presets.c
void preset_launch(launch *l);
/** @brief Sets the values that stay the same from block to block. */
void preset_warp(warp *w);
void preset_block(block *b);

// shortcuts.c
typedef struct {
    lane_mask has_threads; /**< Not 0 unless all have exited. */
    bool stepped_aside;
} round_result;

/** @brief Runs each warp until every lane has exited, waits at a barrier or has stepped aside. */
round_result warps_run(block *b);

// warp.c
/** @brief Stops the launch if its budget is spent, and returns whether it did. */
bool stop_if_out_of_budget(warp *w, const instruction *step);

// paths.c
void path_park(warp *w, path p);
/** @brief Makes the path that should go next the running one. False if none is ready. */
bool path_pick(warp *w);
/** @brief Makes the paths in one state ready. */
void paths_wake(warp *w, path_state state);
void paths_wake_at_ended_phases(warp *w);

INLINE bool paths_any(const warp *w, path_state state)
{
    for (uint32_t i = 0; i < w->waiting_count; i++)
        if (w->waiting[i].state == state) return true;
    return false;
}

// call.c: both park the running path, and return false.
bool call_function(warp *w, const instruction *step);
bool return_from_function(warp *w, const instruction *step);
/** @brief The end of one lane's innermost frame. */
uint32_t stack_top(const warp *w, unsigned lane);
void stack_reserve(warp *w, uint32_t bytes);
/** @brief The handler of `alloca`, `stacksave` and `stackrestore`. */
void move_stack_top(warp *w, const instruction *step, lane_mask lanes);

// meeting.c
/** @return False if the running path has been parked, to wait for other lanes. */
bool meet(warp *w, const instruction *step);
/** @brief Lets lanes that wait for each other go on, now that no others can. False if none wait. */
bool meet_at_last(warp *w);

// access.c
/** @brief An access through one of an instruction's addresses. */
typedef struct {
    unsigned input;
    access_kind kind;
    uint32_t size;
    /** Gets the lanes whose places are good, an array at a time, after the observers. */
    void (*move)(const memory_access *access, void *context);
    void *context;
    const uint64_t *addresses; /**< Each lane's, in place of the input's own; or NULL. */
} access_request;

void list_shared_windows(launch *l);
/** @brief The block whose shared memory a generic address is in; NULL if there is none. */
block *block_at(const warp *w, uint64_t address);
/** @brief The shared address of the same place in the block of some rank. */
uint32_t address_in_block(const warp *w, uint32_t address, uint32_t rank);
/** @brief Every lane's address in one input, as a generic one. */
void operand_addresses(const warp *w, const instruction *step, unsigned input, uint64_t *addresses);
void access_operand(warp *w, const instruction *step, lane_mask lanes, access_request request);
/** @brief The handler of plain loads, stores and atomics, whose address is the first input. */
void access_memory(warp *w, const instruction *step, lane_mask lanes);
/** @brief One byte at a generic address as a lane sees it, unobserved; NULL if there is none. */
const uint8_t *peek_byte(warp *w, unsigned lane, uint64_t address);

// fast_access.c
/** @brief A quicker handler that does what access_memory() would, or NULL. */
access_function *fast_access_for(const instruction *step);

// move.c
void move_bytes(const memory_access *access, void *unused);

// isa/mbarrier.c
/** @brief PTX leaves the layout open. In this one, a new mbarrier holds just its count. */
typedef struct {
    uint64_t expected : 20, arrived : 20;
    int64_t bytes : 21; /**< Expected, and yet to come. */
    uint64_t phase : 1;
} mbarrier;

/** @brief Tells the mbarrier at a generic address that one lane's copy has brought its bytes. */
void mbarrier_count_bytes(warp *w, const instruction *step, unsigned lane, uint64_t address,
                          uint32_t bytes);
/** @brief The lanes, of those at a wait, whose phase has not ended. */
lane_mask mbarrier_holds(warp *w, const instruction *wait, lane_mask lanes);
/** @brief The mbarrier that a lane waits for, unobserved. False if its address is bad. */
bool mbarrier_peek(warp *w, const instruction *wait, unsigned lane, mbarrier *state);

// misuse.c
/** @brief raise_fault() for a fault that brings its own words. The format gives its facts. */
__attribute__((format(printf, 6, 7))) void raise_misuse(const warp *w, const instruction *step,
                                                        unsigned lane, const misuse *rule,
                                                        launch_outcome outcome, const char *format,
                                                        ...);

// device_printf.c
/** @return How many arguments the format used, as on a card. */
int device_printf(warp *w, unsigned lane, uint64_t format, uint64_t arguments);
/** @brief Copies a string out of device memory, up to a limit. free() it. */
char *device_string(warp *w, unsigned lane, uint64_t address);

/** @brief Tells the observers of a fault on the running path; stops the launch unless OUTCOME_OK.
 */
static inline void raise_fault(const warp *w, fault f, launch_outcome outcome)
{
    f.warp = w;
    if (!f.where) f.where = site_on_path(&w->running, f.step);
    NOTIFY(w->launch->machine, faulted, &f);
    if (!w->launch->outcome) w->launch->outcome = outcome;
}

static inline void announce(const launch *l, copy_event event)
{
    NOTIFY(l->machine, copies_advancing, &event);
}

static inline void copies_commit(warp *w, copy_queue queue, lane_mask lanes)
{
    announce(w->launch, (copy_event){COPIES_GROUPED, w, lanes, .queue = queue});
}

/** @brief Takes from the budget for work that is more than an instruction's worth. */
static inline void charge(launch *l, uint64_t cost)
{
    l->budget -= MIN(cost, l->budget);
    l->next_pause = MIN(l->next_pause, l->budget);
}

INLINE void use_value(warp *w, const instruction *step, slot s, lane_mask lanes, value_use use)
{
    const lane_mask tagged = w->may_have_tags ? *warp_tags(w, s) & lanes : 0;
    if (__builtin_expect(tagged, 0))
        NOTIFY(w->launch->machine, using_tagged, w, step, s, tagged, use);
}

INLINE void untag_results(warp *w, const instruction *step, lane_mask lanes)
{
    if (!w->may_have_tags) return;
    for (unsigned i = 0; i < step->out_count; i++) *warp_tags(w, step->out[i]) &= ~lanes;
}

/** @brief Call it before writing results that are computed from the inputs. */
INLINE void follow_tags(warp *w, const instruction *step, lane_mask lanes)
{
    if (!w->may_have_tags) return;
    lane_mask tagged = 0;
    for (unsigned i = 0; i < step->in_count; i++) tagged |= *warp_tags(w, step->in[i]);
    if (__builtin_expect(tagged & lanes, 0)) {
        NOTIFY(w->launch->machine, computing_tagged, w, step, lanes);
    } else {
        untag_results(w, step, lanes);
    }
}

/** @brief Parks a copy of the running path, with some of its lanes. */
INLINE void park_lanes(warp *w, lane_mask lanes, uint32_t pc, path_state state)
{
    const path *from = &w->running;
    if (w->waiting_count) {
        path_park(w, (path){pc, from->depth, lanes, state, from->call_place, from->caller});
        return;
    }
    w->waiting[0] = (path){pc, from->depth, lanes, state, from->call_place, from->caller};
    w->waiting_count = 1;
}

INLINE void park_running(warp *w, uint32_t pc, path_state state)
{
    park_lanes(w, w->running.lanes, pc, state);
}

/** @brief Parks the running path until the phase that its instruction waits for has ended. */
INLINE void wait_for_phase(warp *w)
{
    w->block->has_gates = true;
    park_running(w, w->running.pc, PATH_AT_PHASE);
}

/** @brief Notes that the running loop has looked at something that another thread may change. */
INLINE void note_poll(warp *w, uint64_t what)
{
    w->polled = (w->polled * 0x9e3779b97f4a7c15 + what) * 2 + 1;
}

#endif
