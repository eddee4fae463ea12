/**
 * @file bench.h
 * @brief Times a lab's functions and NVIDIA's libraries on a card, and checks every result.
 *
 * A lab's peer.cu, beside its solution, lists the contestants and hands them to bench_main(). The
 * inputs and the answers come from the lab's spec.c, and each call is timed as harness/meter.h
 * describes.
 */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "harness/cuda_check.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "bench/figures.h"
#include "spec/call.h"

/** @brief A function of peer.cu that has the parameters of one of the exercises. */
typedef struct {
    void *function;
    const char *like;  /**< That exercise, whose answer it must give. */
    int lab;           /**< The exercise's lab; 0 for this one. */
    bool is_unchecked; /**< It only does as much work as the exercise, and gives another answer. */
} stand_in;

typedef struct {
    const char *name; /**< An exercise, or any name for a stand-in. */
    bench_role role;
    stand_in peer;       /**< Empty for an exercise. */
    size_t most_timed;   /**< It is too slow to time past this size; 0 for no limit. */
    size_t most_checked; /**< Likewise for one run that is only checked. */
} contestant;

typedef struct {
    size_t n;
    pattern values; /**< The chart shows RANDOM ones. */
    /** For a lab whose calls differ in more than their size. The spec gets the number as
     * `call->variant`. Tables and charts show the label, which must not hold a comma. */
    int variant;
    const char *label;
} bench_case;

enum { MAX_CONTESTANTS = 8, MAX_CASES = 16 };

/** @brief A `peak_operations`: an H100's tensor cores, on halves. */
enum { HOPPER_TENSOR_OPERATIONS = 4096 };

typedef struct {
    int lab;
    contestant contestants[MAX_CONTESTANTS];
    bench_case cases[MAX_CASES]; /**< If there are none: 2^20, 2^24 and 2^28 random elements. */
    /** What a multiprocessor can do each tick, for a lab that is not bound by its FP32 lanes. */
    int peak_operations;
} benchmark;

/**
 * @brief The whole of a benchmark's main().
 *
 * With a folder as its argument it times every case, prints a table, and writes labN.csv and
 * labN.svg there. With `--huge` it checks each exercise once at 2^31 + 5 elements.
 *
 * @return Non-zero if any result was wrong.
 */
int bench_main(const benchmark *contest, int argc, char **argv);

/** @brief Temporary storage on the device for a library's call, which is there before the timing
 * starts. It is larger than the call's inputs. */
extern void *bench_storage;
extern size_t bench_storage_bytes;

/** @brief Whether two arrays on the device are equal. */
bool same_bytes(const void *a, const void *b, size_t bytes);

#ifdef __cplusplus
}
#endif

#endif
