/**
 * @file speeds.h
 * @brief How fast the card's parts are. Each comment names rows of tests/h100/microbenchmarks.tsv.
 */
#ifndef MODEL_SPEEDS_H
#define MODEL_SPEEDS_H

#include "warpsim/card.h"

enum { LINE_BYTES = 128, SECTORS_IN_LINE = 4 };

/** @brief Times are in cycles, and rates are for each cycle, unless the name gives a unit. */
static const struct {
    // One multiprocessor.
    double branch, predicate;         /**< A jump, and the wait for its test: `a loop's turn`. */
    double barrier, barrier_per_warp; /**< `statement` */
    double integer_issues;            /**< ptxas adds moves, and loads parameters again. Fitted. */
    double block_fence, device_fence;
    double block_interval, block_gap; /**< Between starts; from an end to a start: `block_start`. */
    double block_warm_up;             /**< Before its first instruction has its inputs: `wave`. */
    double l1_latency, pass_latency;  /**< `latency`, and `l1_load` for each further pass. */
    double pass_cycles;               /**< Mixed requests do not quite fill the banks. Fitted. */
    double idle_passes;               /**< Of a request whose predicate leaves it no lanes. */
    double clash_passes; /**< A store's, for each line that a load is still using: `walk`. */
    double clash_passes_per_sector; /**< And for what is still on its way to L1: `move_out`. */
    double constant_latency, constant_repeat, constant_busy;    /**< `constant` */
    double retry_latency, retry_passes, retry_passes_per_rival; /**< `shared_atomic`, of floats. */
    double sectors_in, sectors_out;                             /**< Its link to L2: `sms`. */

    // L2 and DRAM.
    double l2_latency, l2_spread, dram_latency, dram_spread; /**< `latency`, `in_flight` */
    double read_queueing, mixed_queueing; /**< What load adds to DRAM's latency: `in_flight`. */
    double l2_sectors, l2_lines, l2_written_sectors; /**< `stride` */
    double partial_write; /**< What a sector with gaps adds, in a cold cache. Fitted. */
    double common_saving; /**< Where many multiprocessors read the same: `common_reads`. */
    double dram_bytes, mixed_slowdown; /**< `size` */
    double dram_piece, dram_chunk;     /**< What 64 bytes cost, and a new 256 on top: `scatter`. */
    double l2_keeps_bytes,
        l2_loses_bytes;         /**< All of so much stays, and none of so much: `l2_reuse`. */
    double l2_dirty_bytes;      /**< Written, and not yet in DRAM: `size`. */
    double l2_gathers_bytes;    /**< Stores at random within so much meet in L2: `scatter`. */
    double dram_scattered_part; /**< What part of a sector costs, over a whole one: `scatter`. */

    // Atomics in L2, and signals between blocks: `global_atomic`, `signal`.
    double atomic_pass, atomic_slices, integer_repeat, real_repeat, swap_repeat, swap_per_rival;
    double slice_load; /**< The share of a slice's time that data at DRAM's full speed takes. */
    double signal;
    double slowest_neighbour; /**< What waiting for all earlier blocks adds to a block's life.
                                 Fitted. */

    // The runtime: `call_by_events`, `call_on_host`, `call_queued`.
    double event_us, launch_us, graph_launch_us, fill_us, tiny_fill_bytes, device_copy_us,
        host_copy_us;
    double launch_call_us, light_call_us, wait_us, start_us;
    double map_us, map_us_per_mib, unmap_us, unmap_us_per_mib, pooled_us;
    double unmap_managed_us; /**< It stands for the faults on its pages too. Fitted. */
    double pinned_bytes_per_us, pageable_bytes_per_us;
} SPEEDS = {
    .branch = 12,
    .predicate = 13,
    .barrier = 12.5,
    .barrier_per_warp = 2,
    .integer_issues = 1.15,
    .block_fence = 12,
    .device_fence = 640,
    .block_interval = 158,
    .block_gap = 290,
    .block_warm_up = 60,
    .l1_latency = 32,
    .pass_latency = 2,
    .pass_cycles = 1.04,
    .idle_passes = 1,
    .clash_passes = 19,
    .clash_passes_per_sector = 30,
    .constant_latency = 28,
    .constant_repeat = 11,
    .constant_busy = 8,
    .retry_latency = 95,
    .retry_passes = 3.45,
    .retry_passes_per_rival = 1.35,
    .sectors_in = 3.7,
    .sectors_out = 1,

    .l2_latency = 262,
    .l2_spread = 18,
    .dram_latency = 590,
    .dram_spread = 130,
    .read_queueing = 55,
    .mixed_queueing = 230,
    .l2_sectors = 126,
    .l2_lines = 66,
    .l2_written_sectors = 64,
    .partial_write = 0.25,
    .common_saving = 0.25,
    .dram_bytes = 1638,
    .mixed_slowdown = 0.06,
    .dram_piece = 51.2,
    .dram_chunk = 51.2,
    .l2_keeps_bytes = 30 << 20,
    .l2_loses_bytes = 41 << 20,
    .l2_dirty_bytes = 14 << 20,
    .l2_gathers_bytes = 24 << 20,
    .dram_scattered_part = 2.3,

    .atomic_pass = 1.19,
    .atomic_slices = 46,
    .integer_repeat = 1.45,
    .real_repeat = 3.48,
    .swap_repeat = 535,
    .swap_per_rival = 0.4,
    .slice_load = 0.7,
    .signal = 465,
    .slowest_neighbour = 0.12,

    .event_us = 1.25,
    .launch_us = 1.45,
    .graph_launch_us = 1,
    .fill_us = 0.8,
    .tiny_fill_bytes = 4096,
    .device_copy_us = 2.3,
    .host_copy_us = 4.3,
    .launch_call_us = 3.8,
    .light_call_us = 1.3,
    .wait_us = 2.5,
    .start_us = 1.2,
    .map_us = 36,
    .map_us_per_mib = 0.1,
    // Giving memory back took 28 us in the microbenchmark, and up to 2,400 in timed answers.
    .unmap_us = 38,
    .unmap_managed_us = 100,
    .unmap_us_per_mib = 0.52,
    .pooled_us = 1.9,
    .pinned_bytes_per_us = 54000,
    .pageable_bytes_per_us = 12500,
};

static inline double cycles_to_us(double cycles)
{
    return cycles * 1000 / CARD.clock_khz;
}

#endif
