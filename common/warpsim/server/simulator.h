/**
 * @file simulator.h
 * @brief What the parts of the server share. Nothing outside server/ includes this.
 */
#ifndef SERVER_SIMULATOR_H
#define SERVER_SIMULATOR_H

#include "warpsim/checks/barriers.h"
#include "warpsim/checks/counters.h"
#include "warpsim/checks/faults.h"
#include "warpsim/checks/overlap.h"
#include "warpsim/checks/products.h"
#include "warpsim/checks/profile/profile.h"
#include "warpsim/checks/race/race.h"
#include "warpsim/checks/unset/unset.h"
#include "warpsim/checks/usage.h"
#include "warpsim/model/forecast.h"
#include "warpsim/sample/sampler.h"
#include "warpsim/warpsim.h"

typedef struct {
    ptx_module *ptx;
    uint64_t *addresses; /**< By variable; 0 until it has memory. */
    uint64_t *kernels;   /**< By function: its handle, or 0. */
    bool is_initialised; /**< Its variables hold their initial values, or what became of them. */
    char *text;
    uint32_t device;        /**< Each has its own copy of the variables. */
    uint32_t max_registers; /**< From `-maxrregcount`, or 0. */
    bool is_assembled;
    char *report; /**< From ptxas; NULL if that failed. */
} loaded_module;

typedef struct {
    size_t module, function;
    char *name;
    program *code; /**< NULL until first needed. */
    uint32_t dynamic_shared_limit;
    bool allows_large_clusters;
    int32_t carveout;
    bool has_run;      /**< Since the device was last reset. */
    size_t counted_as; /**< One more than its place among the launched kernels, or 0. */
} loaded_kernel;

typedef struct {
    bool is_live, is_timed, is_recorded;
    uint32_t device;
    uint64_t nanoseconds;
    vector_clock finished;
} event;

struct warpsim {
    warpsim_options options;
    machine machine;
    stream_set streams;
    LIST(struct queued_work *) queue; /**< Host functions, and the work that waits for them. */
    uint64_t last_ticket, queued_bytes;
    /** By pool, then by the device that runs a kernel: a bit for each device that it may reach. */
    uint8_t peers[POOL_COUNT][MAX_DEVICES];
    struct {
        uint64_t bytes, peak_bytes;
    } pools[POOL_COUNT][MAX_DEVICES];
    LIST(event) events;
    LIST(loaded_module) modules;
    table module_by_text[MAX_DEVICES];
    uint64_t loaded_bytes;
    LIST(loaded_kernel) kernels;
    LIST(warpsim_kernel) launched;
    host_sites sites;

    forecast forecast;
    cuda_status failure;   /**< How a kernel failed. */
    bool failure_is_known; /**< The host has waited since, and every call now gives `failure`. */
    bool output_is_due;    /**< The host has waited in the request in hand. */
    site *last_printed_by, *last_host_function;
    char *crash_place;

    finding_log log;
    size_t announced;
    fault_reporter faults;
    barrier_checker barriers;
    product_checker products;
    counter counter;
    race_checker *races;
    unset_checker *unset;
    footprint_tracker footprints;
    overlap_checker overlaps;
    profiler *profile; /**< NULL until it is first asked for. */

    lazy_memory lazy; /**< These two are for an unchecked simulator. */
    sampler *sampler;

    bool in_trial;
    uint64_t skipped_threads; /**< If not 0, no launch of this many runs. */
    uint64_t trial_budget_left, held_bytes, widest_launch;
    usage_tracker usage;
};

/** @brief One request, and its reply in the making. */
typedef struct {
    warpsim *sim;
    int socket;
    request request;
    const char *payload; /**< Followed by a zero byte. */
    site *where;
    reply reply;
    const void *reply_payload;
    int reply_file; /**< A descriptor to pass, or -1. */
    bool has_replied, is_closed;
    bool is_belated;  /**< It has waited for a host function. */
    bool brings_rows; /**< Such an upload has its bytes in `payload`. */
    union {
        kernel_facts facts;
        memory_facts memory;
        warpsim_counts counts;
    } room; /**< For a reply's payload. */
} call;

typedef cuda_status request_handler(call *c);

static inline bool only_checks(const call *c)
{
    return c->request.manner & MANNER_ONLY_CHECK;
}

// serve.c
/** @brief Gives the request to its handler. */
request_handler carry_out;
/** @brief Sends the reply now, for a request with more to do afterwards. */
void send_reply(call *c, cuda_status status);

// simulator.c
void announce_findings(warpsim *sim, site *where);
finding *open_host_error(const call *c, finding_kind kind);

// modules.c
request_handler load_module, find_kernel, find_variable;
/** @return The kernel, decoded and with its variables in place; NULL if there is none, or no room.
 */
loaded_kernel *ready_kernel(warpsim *sim, uint64_t handle);
/** @brief The handle of a function, which is a kernel, in a module that is loaded. */
uint64_t kernel_handle(warpsim *sim, size_t module, size_t function);
void modules_free(warpsim *sim);

// launch.c
request_handler launch_kernel, describe_kernel;

// children.c
/** @brief launch_kernel(), and then each launch that follows from that kernel. */
request_handler launch_with_children;

// limits.c
request_handler change_limit;

// allocation.c
request_handler allocate_memory, free_memory, locate_memory, reset_device;
/** @return The live region that starts at @p address, or NULL. */
region *region_at(const warpsim *sim, uint64_t address);

// copy.c
request_handler copy_memory, fill_memory;
/** @brief Whether a copy's end is ordinary host memory, which only the program can reach. */
bool is_pageable(const call *c, const copy_end *end);

// blas.c
request_handler run_blas;

// host_functions.c
request_handler queue_function, start_function, finish_function;
/** @brief carry_out(), unless the request has to wait for a host function. */
request_handler carry_out_in_turn;
bool waits_for_function(const warpsim *sim, const vector_clock *clock);
void report_unrun_function(warpsim *sim);
void forget_queue(warpsim *sim);

// reach.c
request_handler change_peer_access;
/** @brief Reports memory that finished work had no right to: a peer's, or a graph's freed one. */
void check_reach(const call *c, const work *by, const touch *t);

// refusals.c
request_handler explain_refusal;

// trial.c
/** @brief Where a range of a region is, ready to be read or written. */
uint8_t *bytes_at(warpsim *sim, region *r, uint64_t offset, uint64_t size, bool to_write);

// upload.c
/** @brief Marks as unset what the host never set, in one row that a copy has just written. */
void mark_unset_upload(const call *c, region *to, uint64_t offset, uint64_t host_address);
void report_early_upload(const call *c);

// order.c
request_handler order_work;
/** @brief The number of the request's stream. False if the handle is no stream. */
bool stream_of(const call *c, uint32_t *number);
/** @return NULL if the handle is no event. */
event *event_of(const warpsim *sim, uint64_t handle);
/** @brief Adds a piece of work to a stream. @p kernel may be NULL. */
work enqueue_work(const call *c, uint32_t stream_number, const loaded_kernel *kernel);
/** @brief Ends a piece of work: checks its footprint against other streams', and counts it. */
work_id finish_work(call *c, uint32_t stream_number, const loaded_kernel *kernel);
/** @brief The host waits. Returns how the kernels that it waited for went. */
cuda_status wait_for_stream(warpsim *sim, uint32_t number);
cuda_status wait_for_clock(warpsim *sim, const vector_clock *clock);
cuda_status wait_for_device(warpsim *sim, uint32_t device);

// timing.c
copy_place place_of(const region *r, uint64_t address);
void time_allocation(warpsim *sim, const region *r, bool is_async, bool frees);
/** @brief Adds the prediction's keys to a kernel's entry in the report. */
void describe_prediction(const kernel_prediction *p, json_t *kernel);
/** @brief Empties `launched`. */
void forget_launched(warpsim *sim);

// descriptors.c
request_handler check_tensor_map, make_texture, end_texture, refuse_array;

// host_access.c
request_handler judge_host_fault;
/** @return How many it wrote, at most MAX_GUARDS. */
uint32_t list_guards(const warpsim *sim, guard *guards);

#endif
