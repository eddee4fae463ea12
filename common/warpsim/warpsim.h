/**
 * @file warpsim.h
 * @brief A simulated GPU that serves one program in another process.
 *
 * The program is nvcc's object linked with the stand-in runtime. It inherits one end of a
 * SOCK_STREAM socket pair, whose number it reads from the variable WARPSIM_SOCKET_VARIABLE.
 * Whoever holds the other end calls warpsim_serve() each time it is readable. Nothing that
 * the program sends is trusted.
 *
 * Work runs when it is requested, so between two calls of warpsim_serve() the device is idle.
 * The same requests give the same results, findings and counts.
 */
#ifndef WARPSIM_H
#define WARPSIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "warpsim/counts.h"
#include "warpsim/model/prediction.h"
#include "warpsim/protocol.h"
#include "warpsim/report/source.h"
#include "warpsim/sample/plan.h"
#include "warpsim/server/assembler.h"

typedef struct warpsim warpsim;

/** @brief Zero in any field gives its default. Strings must outlive the simulator. */
typedef struct {
    const char *program;       /**< The executable, read with addr2line for host lines. */
    uint64_t device_bytes;     /**< The device's memory; 2 GiB by default. */
    uint64_t launch_budget;    /**< Warp instructions for one launch; 500 million by default. */
    const char *budget_advice; /**< The help of a `no-progress` finding: how to raise it. */
    /** Called now and then during a launch, and at its end with all blocks done; may be NULL. */
    void (*on_progress)(void *context, const char *kernel, uint64_t blocks_done, uint64_t blocks);
    /** Called for each new finding, before the request that caused it is answered. */
    void (*on_finding)(void *context, const finding *found);
    void *context;
    source_reader sources; /**< Tells an early `return` from a barrier inside an `if`. */
    uint32_t devices;      /**< From 1, the default, to MAX_DEVICES. They share `device_bytes`. */
    assembler ptxas;       /**< Tells how many registers each kernel needs. */
    /** For large runs: it finds only bad accesses and bad calls, counts nothing, and makes memory
     * when it is first touched. New memory then holds zeros. */
    bool is_unchecked;
} warpsim_options;

warpsim *warpsim_create(const warpsim_options *options);

/** @brief Frees the simulator and its findings. Accepts NULL. */
void warpsim_destroy(warpsim *sim);

typedef enum {
    WARPSIM_SERVED,   /**< One request was answered. */
    WARPSIM_CLOSED,   /**< The program has gone, or a timeout set on the socket has passed. */
    WARPSIM_REJECTED, /**< The bytes were no request; stop serving this program. */
} warpsim_service;

/** @brief Reads one request from @p socket, carries it out and answers it. Blocks. */
warpsim_service warpsim_serve(warpsim *sim, int socket);

/** @brief The line at which the program last crashed, as "file:line"; NULL if it has not, or a
 * finding already explains it. Lasts until the next request or trial. */
const char *warpsim_crash_place(const warpsim *sim);

/** @brief Adds a `leak` warning for each line whose allocations the program has not freed. */
void warpsim_check_leaks(warpsim *sim);

/** @brief The findings in the order found, so that the first error is the cause. */
size_t warpsim_finding_count(const warpsim *sim);
const finding *warpsim_finding(const warpsim *sim, size_t index);

typedef struct {
    char *name;        /**< As the source spells it, without parameters: `sum<256>`. */
    bool from_library; /**< Defined in the toolkit's headers, as Thrust's and CUB's kernels are. */
    bool votes_at_barrier; /**< Its code has `__syncthreads_count`, `_and` or `_or`. */
    warpsim_counts counts;
    kernel_prediction predicted; /**< Its `blocks` is 0 if no launch was predicted. */
} warpsim_kernel;

/** @brief The kernels in the order of their first launch. */
size_t warpsim_kernel_count(const warpsim *sim);
const warpsim_kernel *warpsim_kernel_at(const warpsim *sim, size_t index);

/** @brief The counts of all kernels, added up. */
warpsim_counts warpsim_totals(const warpsim *sim);

/** @brief While this is on, launches also record what page/page.h draws. It slows them a little. */
void warpsim_profile(warpsim *sim, bool on);

/** @brief While this is on, launches are traced and their time on an H100 is predicted. */
void warpsim_predict(warpsim *sim, bool on);

/** @brief The predicted time of all that the trial has done, as between two events with a cold L2.
 * The trial must end with one wait of the grader's own. */
prediction warpsim_predicted(const warpsim *sim);

/** @brief The findings and kernels as the report of `warpsim --report`. */
json_t *warpsim_report(const warpsim *sim);

/**
 * @name For a grader
 * A grader keeps inputs and outputs on the trusted side, and runs many trials on one program.
 * @{
 */

/**
 * @brief Starts a trial: forgets findings, counts, usage and any sticky error, and takes all
 * earlier work as finished. Memory and loaded code stay, but what the program holds now is no
 * longer reported as a leak.
 * @param budget Warp instructions for all the launches of the trial together.
 */
void warpsim_begin_trial(warpsim *sim, uint64_t budget);

/**
 * @brief Makes the trial that has just begun a sampled one: see docs/sampling.md. Its plan's budget
 * replaces the trial's. What it leaves in memory, and its findings, prove nothing.
 * @pre The simulator is unchecked.
 */
void warpsim_sample(warpsim *sim, const sample_plan *plan);

/** @brief From now on, even an unchecked simulator finds races in launches of a few blocks. */
void warpsim_watch_small_steps(warpsim *sim);

/** @brief All zero unless the trial is sampled. */
sample_report warpsim_sample_report(const warpsim *sim);

/** @brief From now on, launches of @p least_threads or more succeed but run nothing; with 0, all
 * run. An answer that is right with none was computed on the host. */
void warpsim_skip_launches(warpsim *sim, uint64_t least_threads);

/** @brief From now on the last block of a launch starts first, and so do the last warp of a block
 * and the last lane of an atomic. A card promises no order, so a right answer stays right. */
void warpsim_run_backwards(warpsim *sim);

/** @brief The host will not see what the device writes to managed or pinned allocations of @p size
 * bytes or more that are made from now on. An answer that is right even so did not look. */
void warpsim_hide_from_host(warpsim *sim, uint64_t size);

/** @brief The threads of this trial's largest launch, skipped or not. */
uint64_t warpsim_widest_launch(const warpsim *sim);

/**
 * @brief Allocates unset device memory that is the caller's: it is no leak, is left out of
 * warpsim_usage, and a cudaFree() of it is `bad-free`.
 * @param name What findings call it, such as "out".
 * @return Its device address, or 0 if the device is full. Zero bytes also get an address.
 */
uint64_t warpsim_allocate(warpsim *sim, const char *name, size_t size);
void warpsim_release(warpsim *sim, uint64_t address);

/** @brief Says what a whole allocation holds. @pre The simulator is unchecked. */
void warpsim_set_contents(warpsim *sim, uint64_t address, array_contents rule);

/** @brief Copies to or from device memory. False if the range is not inside one allocation. */
bool warpsim_write(warpsim *sim, uint64_t address, const void *bytes, size_t size);
bool warpsim_read(warpsim *sim, uint64_t address, void *bytes, size_t size);

/** @brief What was done in this trial to some device memory. Each byte counts once. */
typedef struct {
    uint64_t kernel_read_bytes; /**< Loaded by a kernel, or read by its atomics. */
    uint64_t downloaded_bytes;  /**< Copied to the host. */
    uint64_t copied_bytes;      /**< Copied to other device memory. */
    /** The most that one block of one launch loaded from the whole allocation, repeats included. */
    uint64_t busiest_block_bytes;
} warpsim_footprint;

/** @brief The footprint of a range inside one live allocation. */
warpsim_footprint warpsim_footprint_of(const warpsim *sim, uint64_t address, size_t size);

/** @brief What the program did in this trial with memory of its own. */
typedef struct {
    uint64_t peak_bytes;       /**< Most device and managed memory held at once, as requested. */
    uint64_t variable_bytes;   /**< The sizes of the file-scope variables that it used. */
    uint64_t stack_bytes;      /**< The most that one thread had for its local arrays. */
    uint64_t downloaded_bytes; /**< All copies to the host, from any allocation. */
    /** What each kernel and copy left in managed or pinned memory, where the host could read it. */
    uint64_t host_visible_bytes;
    uint64_t piecemeal_bytes;  /**< Copied within the device, in rows of less than a sector. */
    uint64_t finished_threads; /**< Of all launches. */
    /** Summed over the program's allocations, freed ones too; the busiest block is the largest. */
    warpsim_footprint footprint;
    /** Work in a stream that neither the host nor the default stream has waited for. */
    bool work_left_in_side_stream;
} warpsim_usage;

warpsim_usage warpsim_usage_so_far(const warpsim *sim);

/** @} */

#endif
