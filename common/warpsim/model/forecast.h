/**
 * @file forecast.h
 * @brief The predicted time of a whole program: its launches, copies, allocations and waits.
 *
 * The server tells it of each as it happens. Work has been enqueued by then.
 */
#ifndef MODEL_FORECAST_H
#define MODEL_FORECAST_H

#include "warpsim/model/l2.h"
#include "warpsim/model/prediction.h"
#include "warpsim/model/recipe.h"
#include "warpsim/model/timeline.h"
#include "warpsim/trace/trace.h"

typedef struct {
    const program *code;
    recipe *recipes;
    kernel_prediction last; /**< Its latest launch that ran any block; `blocks` is 0 if none did. */
} known_kernel;

/** @brief What has happened since the stopwatch was started. */
typedef struct {
    double start, idle_before;
    double launching_us, copying_us, host_copying_us, allocating_us;
    double before_last_wait; /**< Where the host was. */
    unsigned launches, waits, earlier_waits;
    bool is_lower_bound, is_unknown;
} stopwatch;

/** @brief All zero but for `streams` is a new one, which predicts no kernel until it has a tracer.
 */
typedef struct {
    const stream_set *streams;
    tracer *tracer;
    bool is_on;
    bool is_in_graph; /**< The work in hand comes from a graph, so the host does nothing for it. */
    timeline timeline;
    l2_cache l2;
    LIST(known_kernel) kernels;
    stopwatch watch;
} forecast;

/** @brief One end of a copy. A fill's source has the address 0. */
typedef struct {
    uint64_t address;
    enum { ON_DEVICE, IN_PINNED, IN_PAGEABLE } memory;
} copy_place;

/** @brief Adds the launch that has just run to @p sum, whose `lines` the caller frees. */
void forecast_launch(forecast *f, work_id id, kernel_prediction *sum);
void forecast_copy(forecast *f, work_id id, copy_place to, copy_place from, uint64_t bytes);

/** @return The event's time in microseconds. */
double forecast_event(forecast *f, work_id id);

/** @brief The host has waited for all that its clock now includes. */
void forecast_wait(forecast *f);

typedef enum {
    FROM_DRIVER,
    FROM_POOL, /**< The runtime had memory at hand, or keeps this, and need not ask the driver. */
    FROM_MANAGED_PAGES
} memory_source;

void forecast_allocation(forecast *f, uint64_t bytes, memory_source source, bool frees);

/** @brief Starts as a benchmark does: a kernel has just emptied L2, and the host is ahead of it. */
void forecast_start_stopwatch(forecast *f);

/**
 * @brief The time until an event just before the last wait, which is taken to be the timer's own.
 * @param longest The kernel that took most of it, or NULL.
 */
prediction forecast_read_stopwatch(const forecast *f, const kernel_prediction *longest);

void forecast_free(forecast *f);

#endif
